"""A text reduced to what is needed to find its copies: a byte a word, and a few index keys."""

from zlib import crc32

from msgspec import Struct

from modbot.detectors.accounts.record import Post
from modbot.detectors.copying.words import words_of
from modbot.detectors.text.likeness import MAX_WORDS, MIN_OWN_WORDS, marks_of
from modbot.detectors.text.words import holds, listed

MIN_WORDS = 6
KEYS = 10
# Phrases are measured in letters because short words are the common ones, in any language.
PHRASE_LETTERS = 9


class Fingerprint(Struct, frozen=True, gc=False):
    # The marks that `same_text` compares.
    words: bytes
    # Texts that share no key are never compared.
    keys: list[int]
    # How many different words are not everyday ones.
    own_words: int


def fingerprint(post: Post) -> Fingerprint | None:
    """None for a post that could not count as a copy, or as an original."""
    return fingerprint_words(words_of(post))


def fingerprint_words(
    words: list[str], fewest: int = MIN_WORDS, even_stock: bool = False
) -> Fingerprint | None:
    """`even_stock` takes everyday and well-known texts too."""
    if len(words) < fewest:
        return None
    words = words[:MAX_WORDS]
    own_words = len(set(words) - listed("everyday"))
    if not even_stock and (own_words < MIN_OWN_WORDS or holds("stock", words)):
        return None
    marks = marks_of(words)
    # A rewording keeps most phrases, so it keeps some of the lowest hashes. The key of the whole
    # text finds verbatim copies even where every phrase is too common to be indexed.
    keys = {*sorted(_phrase_hashes(words))[:KEYS], crc32(marks)}
    return Fingerprint(marks, sorted(keys), own_words)


def _phrase_hashes(words: list[str]) -> set[int]:
    hashes = set()
    for start in range(len(words) - 1):
        phrase, end = words[start] + words[start + 1], start + 2
        while len(phrase) < PHRASE_LETTERS and end < len(words):
            phrase += words[end]
            end += 1
        if len(phrase) >= PHRASE_LETTERS:
            hashes.add(crc32(phrase.encode()))
    return hashes
