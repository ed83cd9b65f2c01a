"""DiscordChatExporter's files. Its JSON is one object, of any size, with a channel's messages."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.pictures.record import is_discord_picture, pictures_among
from modbot.files.documents import split
from modbot.files.own_formats import in_utc
from modbot.files.stream import BadRecord, Blocks, FileError
from modbot.platforms import mending

# These mark its JSON and its CSV. It writes a file for every channel, even a silent one.
EXPORT_FIELDS = {"messageCount", "Reactions"}

_START = re.compile(rb'\s*(\{\s*"(?:guild|channel)"\s*:.{0,20000}?)"messages"\s*:\s*\[', re.DOTALL)
_END = re.compile(rb'"messageCount"|\}\s*$')
_FOR_PEOPLE = re.compile(rb"\s*(={20,}\s+Guild: |<!doctype html|<html)", re.IGNORECASE)
# As in "Server - Category - general [1234] [part 2].csv".
_FILE_NAME = re.compile(r"(?:.* - )?(.*) \[(\d+)\]")
# The text of these is the exporter's own, such as "Joined the server."
_NOTICES = {
    *("RecipientAdd", "RecipientRemove", "Call", "GuildMemberJoin", "ThreadCreated"),
    *("ChannelNameChange", "ChannelIconChange", "ChannelPinnedMessage"),
}


class _Named(Struct, rename="camel"):
    id: str
    name: str | None = None
    nickname: str | None = None
    is_bot: bool = False


class _Place(Struct):
    guild: _Named
    channel: _Named


class _Attachment(Struct, rename="camel"):
    url: str = ""
    file_name: str = ""
    file_size_bytes: int | None = None


class _Embed(Struct):
    url: str | None = None
    title: str | None = None
    description: str | None = None
    fields: list[dict[str, Any]] = []
    image: _Attachment | None = None
    thumbnail: _Attachment | None = None


class _Content(Struct, rename="camel", kw_only=True):
    content: str = ""
    attachments: list[_Attachment] = []
    embeds: list[_Embed] = []

    def text(self) -> list[str | None]:
        said: list[str | None] = [self.content]
        for embed in filter(self._is_written, self.embeds):
            said += [embed.title, embed.url, embed.description]
            said += [f"{field.get('name')} {field.get('value')}" for field in embed.fields]
        return said

    def shown(self) -> list[str]:
        own = [e for e in self.embeds if self._is_written(e) or is_discord_picture(e.url or "")]
        files = [*self.attachments, *(embed.image or embed.thumbnail for embed in own)]
        return [file.url for file in files if file]

    def _is_written(self, embed: _Embed) -> bool:
        """The others are previews, whose words are the linked page's."""
        return not embed.url or "://" not in self.content


class _Message(_Content):
    id: str
    author: _Named
    type: str | int = "Default"
    timestamp: datetime | None = None
    timestamp_edited: datetime | None = None
    forwarded_message: _Content | None = None


Exported = Iterator[ChatMessage | BadRecord]

_PLACE = msgspec.json.Decoder(_Place)
_MESSAGE = msgspec.json.Decoder(_Message, strict=False)


def exported_messages(path: Path, head: bytes, blocks: Blocks) -> Exported | None:
    """None unless the file, whose first block is `head`, is such an export."""
    if _FOR_PEOPLE.match(head):
        raise FileError(path, "is a page to be read by people; export the chat as JSON")
    if not (start := _START.match(head)):
        return None
    try:
        place = mending.decode(_PLACE, start[1] + b'"messages": []}')
    except msgspec.DecodeError as error:
        raise FileError(path, f"the export's server or channel cannot be read: {error}") from error
    next(blocks)
    return _messages(
        path, place, 1 + start[0].count(b"\n"), chain([b"[" + head[start.end() :]], blocks)
    )


def channel_of(path: Path) -> tuple[str, str]:
    """The name and id of a CSV export's channel, which only the file's name gives."""
    found = _FILE_NAME.match(path.name)
    return (found[1], found[2]) if found else (path.stem, str(path))


def _messages(path: Path, place: _Place, line: int, blocks: Blocks) -> Exported:
    for at, text in split(path, line, blocks):
        if _END.match(text):
            continue
        try:
            message = mending.decode(_MESSAGE, bytes(text))
        except (msgspec.DecodeError, RecursionError) as error:
            yield BadRecord(path, at, str(error))
            continue
        parts = [message, *filter(None, [message.forwarded_message])]
        files = [file for part in parts for file in part.attachments]
        said = "\n".join(text for part in parts for text in part.text() if text)
        yield ChatMessage(
            "discord",
            message.id,
            "" if message.type in _NOTICES else said,
            author=message.author.id,
            channel=place.channel.id,
            server=place.guild.id,
            created_at=in_utc(message.timestamp),
            edited_at=in_utc(message.timestamp_edited),
            attachments=len(files),
            attachment_sizes=[file.file_size_bytes or 0 for file in files],
            file_names=[file.file_name for file in files if file.file_name],
            pictures=pictures_among(source for part in parts for source in part.shown()),
            forwarded=len(parts) > 1,
            author_name=message.author.nickname or message.author.name,
            channel_name=place.channel.name,
            by_app=message.author.is_bot,
        )
