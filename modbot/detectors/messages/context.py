"""All that a signal may look at."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar

from modbot.detectors.campaigns.marks import Mark, marks_in
from modbot.detectors.campaigns.memory import Memory
from modbot.detectors.campaigns.push import Push
from modbot.detectors.messages.model import HARMFUL, Question, WordingModel, grams_of
from modbot.detectors.messages.recent import Sent
from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.messages.result import Excuse, Fact
from modbot.detectors.messages.settings import Settings
from modbot.detectors.messages.speakers import Speaker
from modbot.detectors.pictures.model import PictureModel
from modbot.detectors.text.likeness import marks_of
from modbot.detectors.text.links import host_of
from modbot.detectors.text.reading import Reading, read
from modbot.detectors.text.sites import known_sites
from modbot.detectors.text.words import holds

Tool = TypeVar("Tool")


class Community:
    """What stays the same from one message to the next."""

    def __init__(
        self, model: WordingModel, settings: Settings, picture_model: PictureModel | None = None
    ) -> None:
        self.model, self.settings, self.picture_model = model, settings, picture_model
        self.sites = known_sites().with_own(map(host_of, settings.own_domains))
        self._prepared: dict[object, Any] = {}

    def read(self, text: str) -> Reading:
        return read(text, self.sites)

    def prepared(self, make: Callable[["Community"], Tool]) -> Tool:
        """What `make` builds from this community, built once."""
        if make not in self._prepared:
            self._prepared[make] = make(self)
        tool: Tool = self._prepared[make]
        return tool


@dataclass
class Context:
    message: ChatMessage
    reading: Reading
    # In seconds. An edited message dates from its edit. 0 where the time is unknown.
    at: float
    community: Community
    # What the moderators' verdicts have taught.
    memory: Memory = field(default_factory=Memory)
    # The author's earlier messages, and for how many seconds those have been counted.
    speaker: Speaker = field(default_factory=Speaker)
    counted_for: float = -math.inf
    # The author's other messages of the last two minutes, oldest first.
    recent: Sequence[Sent] = ()
    # The chat's posts of about this time that have a mark.
    posted: Callable[[Mark], Sequence[Push[Any]]] = lambda _: ()
    # Whether it is one of an account's many past posts, and not news in the community.
    is_in_timeline: bool = False
    # What the signals before this one have found.
    facts: list[Fact] = field(default_factory=list)
    excuses: list[Excuse] = field(default_factory=list)

    @property
    def points(self) -> float:
        """So far, for a scam."""
        return sum([fact.points for fact in self.facts if fact.category in ("scam", None)])

    @property
    def warns(self) -> bool:
        return any(excuse.warns for excuse in self.excuses)

    @property
    def is_cleared(self) -> bool:
        return any(excuse.most == 0 for excuse in self.excuses)

    @property
    def account_age(self) -> float:
        return self._since(self.message.author_created_at)

    @property
    def member_for(self) -> float:
        return self._since(self.message.author_joined_at)

    def _since(self, moment: datetime | None) -> float:
        """In seconds. Infinite where it is unknown, or where they left and came back later."""
        seconds = self.at - moment.timestamp() if moment else -1
        return seconds if seconds >= 0 else math.inf

    @cached_property
    def words(self) -> bytes:
        """As `same_text` compares them."""
        return marks_of(self.reading.words)

    @cached_property
    def odds(self) -> dict[Question, float]:
        return self.community.model.odds(grams_of(self.reading))

    @property
    def urges(self) -> bool:
        """Whether it calls everyone, asks for contact or is worded as a scam."""
        reading = self.reading
        return bool(
            reading.pings_everyone or reading.asks_for_contact or self.odds["harm"] >= HARMFUL
        )

    @property
    def lures(self) -> bool:
        """By its own words, without those in an address."""
        return holds("offers", self.reading.words) or self.urges

    @cached_property
    def marks(self) -> tuple[Mark, ...]:
        return marks_in(self.reading, self.message)
