"""A picture in a message. Its pixels are never kept."""

from msgspec import Struct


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
