"""Text as it looks, whatever letters it is spelled with."""

import re
import unicodedata
from functools import cache, lru_cache

_UNSEEN = re.compile(
    r"[\u0300-\u036f\u00ad\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]"
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
# A word that mixes alphabets is in disguise. One written wholly in another alphabet is not.
_MIXED_WORD = re.compile(r"\b(?=\w*[A-Za-z])\w*[^\W\x00-\x7f]\w*")
_SAME_SHAPE = str.maketrans("01i35", "olles", "-_. ")
_SAME_SHAPE_PAIRS = (("rn", "m"), ("nn", "m"), ("vv", "w"), ("cl", "d"))


def visible(text: str) -> str:
    """Without accents, invisible characters and decorated alphabets."""
    return text if text.isascii() else _UNSEEN.sub("", unicodedata.normalize("NFKD", text))


def folded(text: str) -> str:
    """In lower case, with disguised words spelled in the letters that they look like."""
    if not text.isascii():
        text = _MIXED_WORD.sub(lambda word: latin(word[0]), visible(text))
    return text.lower()


def latin(text: str) -> str:
    return _NOT_ASCII.sub(lambda letter: _latin_letter(letter[0]), text)


def shape(name: str) -> str:
    """One spelling for names that a hurried reader takes for each other."""
    name = latin(visible(name)).lower().translate(_SAME_SHAPE)
    for pair, letter in _SAME_SHAPE_PAIRS:
        name = name.replace(pair, letter)
    return name


@lru_cache(maxsize=4096)
def _latin_letter(letter: str) -> str:
    for form in (letter, letter.upper()):
        for twin in _confusables().get(form, ()):
            if twin["c"].isascii() and twin["c"].isalpha():
                # Unicode files every upright stroke under "l". A capital one stands for "I".
                return "i" if twin["c"] == "l" and form.isupper() else twin["c"]
    return letter


@cache
def _confusables() -> dict[str, list[dict[str, str]]]:
    from confusable_homoglyphs.confusables import confusables_data

    return dict(confusables_data)
