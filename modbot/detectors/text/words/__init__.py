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
    entries, idioms = _patterns(kind)
    text = f" {' '.join(words)} "
    return bool(entries.search(text) and entries.search(idioms.sub("", text)))


@cache
def listed(kind: str) -> frozenset[str]:
    """A list's entries in every language."""
    return frozenset(folded(entry) for lists in _languages() for entry in lists.get(kind, ()))


@cache
def _patterns(kind: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Of a list's entries, and of its idioms."""
    # "(?!)" matches nothing, as an empty list must.
    entries, idioms = ["(?!)"], ["(?!)"]
    for entry in sorted(listed(kind)):
        sought = re.escape(" ".join(WORD.findall(entry))) + "(?= )" * (not entry.endswith("*"))
        (idioms if entry.startswith("-") else entries).append(sought)
    return re.compile(f" (?:{'|'.join(entries)})"), re.compile(f" (?:{'|'.join(idioms)})")


@cache
def _languages() -> list[dict[str, list[str]]]:
    paths = [path for path in files(__package__).iterdir() if path.name.endswith(".toml")]
    return [tomllib.loads(path.read_text("utf-8")) for path in paths]
