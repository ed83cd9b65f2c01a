"""Reading a chat's pictures, each only once."""

from collections import deque
from hashlib import blake2b
from pathlib import Path

from msgspec.structs import replace

from modbot.desk.core import Desk
from modbot.detectors.messages.context import Community
from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.messages.signals.picture import is_suspect
from modbot.detectors.pictures.likeness import same_picture
from modbot.detectors.pictures.record import MAX_BYTES, Picture

REMEMBERED = 500


class PictureReader:
    """Slow, so the bot calls it on a thread of its own."""

    def __init__(self, desk: Desk) -> None:
        self._recent: deque[tuple[bytes, Picture]] = deque(maxlen=REMEMBERED)

    def read(self, source: str, data: bytes, community: Community) -> Picture:
        """Near copies get the hash of the first, so that repeats are simply equal."""
        # Imported late, because its libraries take half a second.
        from modbot.files.pictures import read_picture

        digest, recent = blake2b(data).digest(), dict(self._recent.copy())
        if digest in recent:
            return replace(recent[digest], source=source)
        picture = read_picture(source, data, lambda words: is_suspect(words, community))
        if own := picture.hash:
            hashes = (each.hash for each in recent.values() if each.hash)
            picture.hash = next((each for each in hashes if same_picture(each, own)), own)
        self._recent.append((digest, picture))
        return picture

    def read_file(self, picture: Picture, community: Community) -> Picture:
        """A scan fetches nothing."""
        if picture.is_read:
            return picture
        try:
            if "://" not in picture.source and (path := Path(picture.source)).is_file():
                with path.open("rb") as file:
                    return self.read(picture.source, file.read(MAX_BYTES + 1), community)
        except OSError as error:
            return Picture(picture.source, unread=f"cannot be opened: {error.strerror}")
        return Picture(picture.source, unread="was not saved with the export")


def not_covered(message: ChatMessage) -> tuple[str, ...]:
    causes = dict.fromkeys(picture.unread for picture in message.pictures if picture.unread)
    return tuple(f"Not covered: a picture that {cause}." for cause in causes)
