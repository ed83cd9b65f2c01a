"""What a post can have in common with another."""

from typing import Literal, NamedTuple
from zlib import crc32

from modbot.detectors.copying.fingerprint import fingerprint_words
from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.pictures.likeness import same_picture
from modbot.detectors.text.links import Link, defanged
from modbot.detectors.text.reading import Reading

TEXT_MARKS = 5
LINK_MARKS = 6
FILES = 10
MIN_WORDS = 3

# A "page" is on a host where anyone can have one. An "address" is a short link, or one page of an
# unfamiliar site. Texts with one mark may be the same, and still have to be compared.
# All who have just turned up in a chat share its "server" mark.
Kind = Literal["site", "address", "invite", "page", "file", "picture", "text", "server"]
_KINDS: dict[str, Kind] = {
    "unknown": "site",
    "shortener": "address",
    "invite": "invite",
    "host": "page",
}


class Mark(NamedTuple):
    kind: Kind
    # A site, an invite, the sizes of files, or a hash.
    value: str
    # Tells one site's addresses apart.
    page: str = ""

    def matches(self, other: "Mark") -> bool:
        if self.kind == other.kind == "picture":
            return same_picture(bytes.fromhex(self.value), bytes.fromhex(other.value))
        return self == other

    def described(self, word_for_word: bool) -> str:
        if self.kind == "text":
            return "the same text" if word_for_word else "nearly the same text"
        place = defanged(self.value)
        plain = {
            "file": "the same attachment",
            "picture": "the same picture",
            "invite": "the same invite",
            "site": f"a link to the same site, {place},",
        }
        return plain.get(self.kind, f"the same link, {place},")


def marks_in(reading: Reading, message: ChatMessage) -> tuple[Mark, ...]:
    """The more particular first."""
    links = dict.fromkeys(mark for link in reading.links for mark in _link_marks(link))
    marks = list(links)[:LINK_MARKS]
    hashes = [picture.hash for picture in message.pictures if picture.hash]
    marks += [Mark("picture", each.hex()) for each in hashes[:FILES]]
    if any(file_sizes := message.attachment_sizes):
        marks.append(Mark("file", "+".join(map(str, sorted(file_sizes)[:FILES]))))
    if text := fingerprint_words(reading.words, MIN_WORDS, even_stock=True):
        marks += [Mark("text", str(key)) for key in text.keys[:TEXT_MARKS]]
    return tuple(marks)


def _link_marks(link: Link) -> list[Mark]:
    if link.standing == "known":
        return []
    marks = [Mark(_KINDS[link.standing], link.target)]
    if link.standing == "unknown":
        address = link.host + link.path.partition("?")[0].rstrip("/")
        marks.insert(0, Mark("address", link.site, str(crc32(address.encode(errors="replace")))))
    return marks
