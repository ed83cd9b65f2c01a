"""Text as it looks, whatever letters it is spelled with."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

# Chinese and Japanese are written without spaces. This is a range for a regular expression.
UNSPACED = r"\u3040-\u9fff"

_ACCENT = re.compile(r"[\u0300-\u036f\u0483-\u0489\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff]")
# Besides Unicode's formatting characters: fillers and variation selectors.
_BLANK = re.compile(
    r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
_DECORATED = re.compile(r"LATIN (?:SMALL |CAPITAL )?LETTER (?:SMALL CAPITAL |DOTLESS )?([A-Z])\b")
_RUSSIAN = re.compile(r"[а-яА-Я]")
_LATIN = re.compile(r"[a-zA-Z]")
_OTHER_ALPHABET = re.compile(rf"[^\W\x00-\x7f{UNSPACED}]")
_LETTERS = re.compile(rf"[^\W\d_{UNSPACED}]+")
_SAME_SHAPE = str.maketrans("01i35", "olles", "-_. ")
_SAME_SHAPE_PAIRS = (("rn", "m"), ("nn", "m"), ("vv", "w"), ("cl", "d"))
_MOST_REMEMBERED = 20_000


class _Spelling(dict[int, str]):
    """A table for `str.translate` that works out each character when it first meets it."""

    def __init__(self, spell: Callable[[str], str]) -> None:
        self._spell = spell

    def __missing__(self, point: int) -> str:
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        return self.setdefault(point, self._spell(chr(point)))


def seen(text: str) -> str:
    """Without invisible characters. Accents stay, since they make a domain another one."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text.translate(_SEEN))


def visible(text: str) -> str:
    """Without accents, invisible characters and decorated alphabets."""
    return text if text.isascii() else text.translate(_VISIBLE)


def folded(text: str) -> str:
    """In lower case, with each word that mixes alphabets spelled in the text's main one."""
    if text.isascii() or not _OTHER_ALPHABET.search(text := visible(text)):
        return text.lower()
    in_russian = len(_RUSSIAN.findall(text)) > len(_LATIN.findall(text))

    def unmixed(found: re.Match[str]) -> str:
        word = found[0]
        if word.isascii() or not _RUSSIAN.sub("", word):
            return word
        if in_russian and _RUSSIAN.search(word):
            return word.translate(_IN_RUSSIAN)
        return latin(word) if _LATIN.search(word) else word

    return _LETTERS.sub(unmixed, text).lower()


def latin(text: str) -> str:
    """With every letter that looks like a Latin one spelled as that."""
    return text if text.isascii() else text.translate(_IN_LATIN)


@lru_cache(maxsize=256)
def shape(name: str) -> str:
    """One spelling for names that a hurried reader takes for each other."""
    name = latin(visible(name)).lower().translate(_SAME_SHAPE)
    for pair, letter in _SAME_SHAPE_PAIRS:
        name = name.replace(pair, letter)
    return name


def _seen(character: str) -> str:
    return "" if unicodedata.category(character) == "Cf" or _BLANK.match(character) else character


def _visible(character: str) -> str:
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", _seen(character)))
    if len(plain) == 1 and not plain.isascii():
        found = _DECORATED.search(unicodedata.name(plain, ""))
        return found[1].lower() if found else plain.replace("’", "'")
    return plain


def _in_latin(letter: str) -> str:
    for form in () if letter.isascii() else (letter, letter.upper()):
        for twin in _confusables().get(form, ()):
            if twin["c"].isascii() and twin["c"].isalpha():
                # Unicode files every upright stroke under "l". A capital one stands for "I".
                return "i" if twin["c"] == "l" and form.isupper() else twin["c"]
    return letter


def _in_russian(letter: str) -> str:
    look = latin(letter).lower()
    twins = (twin for twin in "авгекмнорстух" if latin(twin).lower() == look)
    return letter if _RUSSIAN.match(letter) else next(twins, letter)


@cache
def _confusables() -> dict[str, list[dict[str, str]]]:
    from confusable_homoglyphs.confusables import confusables_data

    return dict(confusables_data)


_SEEN, _VISIBLE, _IN_LATIN, _IN_RUSSIAN = map(_Spelling, (_seen, _visible, _in_latin, _in_russian))
