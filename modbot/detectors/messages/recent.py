"""Each author's last two minutes."""

from collections import OrderedDict

from msgspec import Struct

from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.messages.result import Response
from modbot.detectors.text.likeness import same_text
from modbot.detectors.text.reading import Reading

HELD_SECONDS = 120
HELD_PER_AUTHOR = 50
MAX_AUTHORS = 20_000


class Sent(Struct, gc=False):
    message: ChatMessage
    at: float
    reading: Reading
    # None until it gets a category.
    response: Response | None = None
    points: float = 0.0

    def says_the_same(self, other: "Sent") -> bool:
        return same_text(self.reading.words, other.reading.words)

    def has_the_links(self, other: "Sent") -> bool:
        ours, theirs = ({link.target for link in sent.reading.links} for sent in (self, other))
        return ours == theirs

    def has_the_files(self, other: "Sent") -> bool:
        ours, theirs = self.message, other.message
        sizes = sorted(ours.attachment_sizes) == sorted(theirs.attachment_sizes)
        return sizes and ours.attachments == theirs.attachments

    def is_copy_of(self, other: "Sent") -> bool:
        """The same attachments, links or words. Scripts vary the rest."""
        ours, theirs = self.reading, other.reading
        if self.message.attachment_sizes and other.message.attachment_sizes:
            return self.has_the_files(other)
        if ours.links and self.has_the_links(other):
            return True
        is_alike = bool(ours.links) == bool(theirs.links) and self.has_the_files(other)
        is_empty = not (ours.words or self.message.attachments)
        return is_alike and not is_empty and self.says_the_same(other)


class Recent:
    def __init__(self) -> None:
        self._by_author: OrderedDict[tuple[str | None, str | None], list[Sent]] = OrderedDict()

    def beside(self, message: ChatMessage, at: float) -> list[Sent]:
        """The author's other messages. One that is judged again is not its own copy."""
        return [
            sent
            for sent in self._by_author.get((message.server, message.author), ())
            if abs(at - sent.at) <= HELD_SECONDS
            and (sent.message.id != message.id or sent.message.channel != message.channel)
        ]

    def add(self, sent: Sent, others: list[Sent]) -> None:
        message = sent.message
        if sent.at and message.author is not None and message.channel is not None:
            self.expire(sent.at)
            key = (message.server, message.author)
            self._by_author[key] = [*others[1 - HELD_PER_AUTHOR :], sent]
            self._by_author.move_to_end(key)

    def expire(self, now: float) -> None:
        held = self._by_author
        while held and (
            len(held) >= MAX_AUTHORS or now - next(iter(held.values()))[-1].at > HELD_SECONDS
        ):
            held.popitem(last=False)
