"""The pictures in a Discord message, and fetching them into memory."""

import asyncio
import logging
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import aiohttp
import discord
from yarl import URL

from modbot.desk.core import Desk
from modbot.desk.intake.messages import community_of
from modbot.desk.intake.pictures import PictureReader
from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.pictures.record import MAX_BYTES, MEDIA_HOSTS, Picture, pictures_among
from modbot.platforms.discord.connection import is_overridden

log = logging.getLogger(__name__)

MAX_PICTURES = 10
FETCH_SECONDS = 10
# Discord is asked to shrink larger pictures to this.
FETCHED_PIXELS = 2_000_000
GONE = "had been deleted"

_UPLOAD = re.compile(r"https?://[\w.:-]+/attachments/[^\s<>()|]+", re.IGNORECASE)
# These hold Discord's own copies of the pictures that members link to elsewhere.
_COPY_HOSTS = ("images-ext-1.discordapp.net", "images-ext-2.discordapp.net")


def pictures_in(parts: Iterable[discord.Message | discord.MessageSnapshot]) -> list[Picture]:
    """A preview comes before the link that it shows, since only its address is surely signed."""
    by_path: dict[str, str] = {}
    for link in (link for part in parts for link in _links(part)):
        by_path.setdefault(link.partition("?")[0].split("/", 3)[-1], link)
    return [Picture(link) for link in by_path.values()][:MAX_PICTURES]


def _links(part: discord.Message | discord.MessageSnapshot) -> Iterator[str]:
    for file in part.attachments:
        if (file.content_type or "").startswith("image/") or pictures_among([file.filename]):
            yield _shrunk(file.proxy_url, file.width, file.height) or file.url
    for embed in part.embeds:
        # The other pictures in a preview are the linked site's.
        shown = embed.thumbnail if embed.type == "image" else embed.image
        is_own = embed.type == "image" or not embed.url
        if is_own and (link := shown.proxy_url or shown.url):
            yield _shrunk(link, shown.width, shown.height) or link
    yield from (picture.source for picture in pictures_among(_UPLOAD.findall(part.content)))


def _shrunk(link: str, width: int | None, height: int | None) -> str | None:
    if not (width and height) or (scale := (FETCHED_PIXELS / (width * height)) ** 0.5) >= 1:
        return None
    size = f"width={max(1, int(width * scale))}&height={max(1, int(height * scale))}"
    return f"{link}{'&' if '?' in link else '?'}{size}"


class Media:
    """Pictures are read one at a time, on a thread of their own."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._proxy = URL(desk.config.endpoints["discord"]) if is_overridden(desk.config) else None
        self._thread = ThreadPoolExecutor(1, "pictures")
        desk.closing.callback(self._thread.shutdown, wait=False, cancel_futures=True)

    def prepare(self) -> None:
        """Starts loading the models, so that the first scam does not wait for them."""
        self._thread.submit(lambda: import_module("modbot.files.ocr").models())

    async def read_all(self, message: ChatMessage) -> ChatMessage:
        """For a moderator who has asked, so it does not queue."""
        message.pictures = [await self.read(each) for each in message.pictures]
        return message

    async def read(self, picture: Picture) -> Picture:
        try:
            if (url := self._allowed(URL(picture.source))) is None:
                return Picture(picture.source, unread="is not on Discord's own hosts")
            data = await self._fetch(url)
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            is_gone = getattr(error, "status", 0) == 404
            return Picture(picture.source, unread=GONE if is_gone else "could not be fetched")
        own = await self._desk.read(community_of, "discord")
        read = self._desk.shared(PictureReader).read
        try:
            return await asyncio.wrap_future(self._thread.submit(read, picture.source, data, own))
        except Exception:
            log.exception("Reading a picture failed; the rest go on.")
            return Picture(picture.source, unread="the reader failed on; the log says why")

    def _allowed(self, url: URL) -> URL | None:
        """Where `endpoints.discord` is set, it is asked in place of Discord's hosts."""
        is_discord = url.scheme == "https" and url.host in (*MEDIA_HOSTS, *_COPY_HOSTS)
        home = self._proxy.origin() if self._proxy else URL(f"https://{url.host}")
        if is_discord or (self._proxy and url.origin() == home):
            return home.with_path(url.raw_path, encoded=True).with_query(url.query)
        return None

    async def _fetch(self, url: URL) -> bytes:
        """A byte over the limit at most. A redirect could lead anywhere, so none is followed."""
        async with (
            asyncio.timeout(FETCH_SECONDS),
            self._desk.http.get(url, allow_redirects=False) as reply,
        ):
            if reply.status != 200:
                raise aiohttp.ClientResponseError(reply.request_info, (), status=reply.status)
            try:
                return await reply.content.readexactly(MAX_BYTES + 1)
            except asyncio.IncompleteReadError as whole:
                return whole.partial
