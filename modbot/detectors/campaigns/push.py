"""A post reduced to what it pushes."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from msgspec import Struct

from modbot.detectors.campaigns.marks import Mark
from modbot.detectors.messages.result import Excuse, Fact
from modbot.detectors.text.likeness import same_text

Origin = TypeVar("Origin")


class Push(Struct, Generic[Origin], eq=False):
    # Whatever the caller needs to cite the post.
    origin: Origin
    author: str
    at: float
    marks: tuple[Mark, ...] = ()
    # A byte for each word, as `same_text` compares them.
    words: bytes = b""
    # Whether it has an unfamiliar link.
    linked: bool = False
    # Whether it leads away with some sign of a scam or a sale.
    pitches: bool = False
    is_new: bool = False
    # Whether it is a case by itself.
    flagged: bool = False
    campaigns: tuple[str, ...] = ()
    # The rest is not stored. A stranger is new to the chat, and has not spoken in it before.
    is_stranger: bool = False
    mentions: int = 0
    post: str = ""
    # Its own signs, which add to its campaign's.
    facts: Sequence[Fact] = ()
    excuses: Sequence[Excuse] = ()

    def has(self, mark: Mark) -> bool:
        return any(map(mark.matches, self.marks))

    def says(self, words: bytes) -> bool:
        return bool(words) and same_text(self.words, words)
