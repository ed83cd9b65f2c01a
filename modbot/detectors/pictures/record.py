"""A picture in a message. Its pixels are never kept."""

import re
from collections.abc import Iterable

from msgspec import Struct

MEDIA_HOSTS = ("cdn.discordapp.com", "media.discordapp.net")
MAX_BYTES = 25 << 20
TOO_HEAVY = f"is over {MAX_BYTES >> 20} MB"

_NAME = re.compile(r"[^?]*\.(png|jpe?g|jfif|webp|gif|avif)(\?|$)", re.IGNORECASE)


class Picture(Struct, gc=False, omit_defaults=True):
    # A link to it or, in a scan, its path.
    source: str
    # The rest is filled in by reading it. Its words have a line for each line of print.
    words: str = ""
    # What its QR codes hold.
    codes: tuple[str, ...] = ()
    # For `likeness.same_picture`. None until it has been read.
    hash: bytes | None = None
    # Why it could not be read, in words that follow "it".
    unread: str | None = None

    @property
    def is_read(self) -> bool:
        return bool(self.hash or self.words or self.codes)


def pictures_among(sources: Iterable[str]) -> list[Picture]:
    """The links or paths that are named as pictures, each once."""
    return [Picture(source) for source in dict.fromkeys(sources) if _NAME.match(source)]


def is_discord_picture(link: str) -> bool:
    uploads = tuple(f"https://{host}/attachments/" for host in MEDIA_HOSTS)
    return link.lower().startswith(uploads) and bool(_NAME.match(link))
