"""A message in a community's chat. None means unknown."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from modbot.detectors.pictures.record import Picture


class ChatMessage(Struct, gc=False, omit_defaults=True):
    platform: str
    id: str
    # All that a reader sees: with what it forwards, the sender's embeds, a poll, a forum title.
    text: str
    label: Literal["scam", "ordinary"] | None = None
    # Ids where the source has them; any steady name will do.
    author: str | None = None
    channel: str | None = None
    # The channel or forum that its thread is in.
    parent_channel: str | None = None
    server: str | None = None
    created_at: datetime | None = None
    edited_at: datetime | None = None
    author_created_at: datetime | None = None
    author_joined_at: datetime | None = None
    attachments: Annotated[int, Meta(ge=0)] = 0
    # Each attachment's size in bytes, which tells one upload from another without fetching it.
    attachment_sizes: list[int] = []
    file_names: list[str] = []
    # Attached, forwarded or linked. The message is judged again once they have been read.
    pictures: list[Picture] = []
    # It passes another message on, which one tap sends to several channels at once.
    forwarded: bool = False
    # The names that people see.
    author_name: str | None = None
    channel_name: str | None = None
    # Written by an app or a webhook that the community installed. Such messages are not judged.
    by_app: bool = False

    @property
    def has_files(self) -> bool:
        return bool(self.attachments or self.pictures)
