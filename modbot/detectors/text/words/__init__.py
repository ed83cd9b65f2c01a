"""A text's words, and the lists that they are looked up in: a file here for each language.

An entry is a word or a phrase. One that ends in "*" takes any ending, and one that starts with "-"
is an idiom whose words do not count.
"""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from modbot.detectors.text.letters import UNSPACED, folded

# Where there are no spaces, each character is a word.
WORD = re.compile(rf"[^\W\d_{UNSPACED}]+(?:'[a-z]+)?|\d+|[$€£₽%+@{UNSPACED}]")


def holds(kind: str, words: Sequence[str]) -> bool:
    """Whether the words, in lower case as `read` gives them, hold an entry of a list."""
    openings, stems, entries, idioms = _index(kind)
    if openings.isdisjoint(words) and not (stems and any(w.startswith(stems) for w in words)):
        return False
    text = f" {' '.join(words)} "
    for idiom in idioms:
        text = text.replace(idiom, " ")
    return any(entry in text for entry in entries)


@cache
def listed(kind: str) -> frozenset[str]:
    """A list's entries in every language."""
    return frozenset(folded(entry) for lists in _languages() for entry in lists.get(kind, ()))


@cache
def _index(kind: str) -> tuple[frozenset[str], tuple[str, ...], list[str], list[str]]:
    """The words and stems that open an entry, then the entries and idioms as they are sought."""
    entries: list[str] = []
    idioms: list[str] = []
    for entry in sorted(listed(kind)):
        sought = f" {' '.join(WORD.findall(entry))}{'' if entry.endswith('*') else ' '}"
        (idioms if entry.startswith("-") else entries).append(sought)
    stems = tuple(entry[1:] for entry in entries if entry.count(" ") == 1)
    return frozenset(entry.split()[0] for entry in entries), stems, entries, idioms


@cache
def _languages() -> list[dict[str, list[str]]]:
    paths = [path for path in files(__package__).iterdir() if path.name.endswith(".toml")]
    return [tomllib.loads(path.read_text("utf-8")) for path in paths]
