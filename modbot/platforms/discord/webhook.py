"""Alerts through a webhook URL, which needs no bot and offers no buttons.

discord.py's webhooks are not used: they accept only Discord's own host.
"""

import asyncio
import time
from contextlib import suppress
from typing import Any

import aiohttp
import msgspec
from yarl import URL

from modbot.desk.core import Desk
from modbot.desk.reports.report import Report
from modbot.errors import CredentialError, ModbotError, NotFoundError, RejectedError, ServiceError
from modbot.platforms.channel import Channel
from modbot.platforms.discord import failures, rendering
from modbot.platforms.discord.rendering import Message
from modbot.platforms.discord.sample_alert import sample_probes
from modbot.platforms.discord.settings import DiscordSettings
from modbot.platforms.discord.user_agent import USER_AGENT
from modbot.platforms.http import LostReplyError, exchange
from modbot.platforms.retry_after import seconds_to_wait
from modbot.platforms.service import Probe, Service
from modbot.text import plain

_FIX = (
    "Copy the URL of a webhook (the channel's settings, Integrations) into discord.webhook or "
    "MODBOT_DISCORD_WEBHOOK, and restart. A ?thread_id=<id> must name an open thread."
)
_MALFORMED = f"The webhook's URL is malformed. {_FIX}"
_LONGEST_PAUSE = 60.0
_MOST_COPIES = 3
_HEADERS = {"User-Agent": USER_AGENT}


class _Reply(msgspec.Struct):
    id: Any = None
    name: Any = None
    channel_id: Any = None
    code: int = 0
    retry_after: float | None = None


class WebhookChannel(Channel):
    name = "discord webhook"
    takes_notices = True

    def __init__(self, session: aiohttp.ClientSession, settings: DiscordSettings) -> None:
        self.timeout = failures.TIMEOUT_SECONDS
        self._session = session
        self._settings = settings
        self._free_at = 0.0
        self._deleted = False
        # The nonces of the latest sends whose replies were lost.
        self._unanswered: list[str] = []

    def accepts(self, report: Report) -> bool:
        return self._settings.wants(report.source, report.watched)

    def leaves_to_digest(self, report: Report) -> bool:
        return True

    async def post(self, report: Report, nonce: str) -> str:
        return await self._send(rendering.alert(report), nonce)

    async def edit(self, ref: str, report: Report) -> None:
        await self._change(ref, rendering.alert(report))

    async def reply(self, ref: str, report: Report, text: str, nonce: str) -> str:
        return await self._send(rendering.follow_up(report, text), nonce)

    async def notice(self, title: str, text: str, nonce: str) -> str:
        return await self._send(rendering.notice(title, text), nonce)

    async def amend(self, ref: str, title: str, text: str) -> None:
        await self._change(ref, rendering.notice(title, text))

    async def retract(self, ref: str) -> None:
        await self._request("DELETE", ref)

    async def describe(self) -> str:
        """Posts nothing."""
        found = await self._request("GET")
        # Only a post shows that a forum needs a thread, and Discord refuses an empty one.
        # Something else behind the URL may not.
        with suppress(RejectedError):
            if taken := (await self._request("POST", message=Message(""))).id:
                await self.retract(str(taken))
        return plain(f'"{found.name}" posts to channel {found.channel_id}', 150)

    async def _send(self, message: Message, nonce: str) -> str:
        """Without an id the message cannot be edited, but it has been posted."""
        if copies := self._unanswered.count(nonce):
            # A webhook cannot drop a repeat, so it gets none while replies are still being lost.
            await self._require_sound_url()
            if copies >= _MOST_COPIES:
                raise RejectedError(f"Discord left one message unanswered {copies} times.")
        try:
            posted = str((await self._request("POST", message=message)).id)
        except LostReplyError:
            self._unanswered = [nonce] * (copies + 1)
            raise
        except RejectedError:
            await self._require_sound_url()
            raise
        return posted if posted.isalnum() and posted != "None" else ""

    async def _change(self, ref: str, message: Message) -> None:
        try:
            await self._request("PATCH", ref, message)
        except failures.ArchivedError:
            # Discord archives a quiet thread by itself, and only a new message opens it again.
            if opener := await self._send(Message("Updating an earlier report."), ref):
                await self.retract(opener)
            await self._request("PATCH", ref, message)

    async def _require_sound_url(self) -> None:
        """A mistyped URL gets the same HTTP 400 as a bad message, but must not cost an alert."""
        try:
            await self._request("GET")
        except RejectedError:
            raise CredentialError(_MALFORMED) from None
        except CredentialError:
            # A proxy may pass nothing but messages.
            return

    def _url(self, method: str, ref: str) -> URL:
        try:
            url = URL(self._settings.webhook)
            int(url.query.get("thread_id", "0"))
        except ValueError:
            raise CredentialError(_MALFORMED) from None
        if ref:
            url = (url / "messages" / ref).with_query(url.query)
        return url.update_query(wait="true") if method == "POST" else url

    async def _request(self, method: str, ref: str = "", message: Message | None = None) -> _Reply:
        # Discord blocks addresses that keep calling a deleted webhook.
        if self._deleted:
            raise self._refusal(404, _Reply(code=failures.UNKNOWN_WEBHOOK), ref)
        await asyncio.sleep(self._free_at - time.monotonic())
        payload = {**message._asdict(), "allowed_mentions": {"parse": []}} if message else None
        url = self._url(method, ref)
        response = await exchange(
            self._session, "Discord", method, url, self.timeout, json=payload, headers=_HEADERS
        )
        if response.headers.get("X-RateLimit-Remaining") == "0":
            pause = seconds_to_wait(response.headers, "X-RateLimit-Reset-After") or 0
            self._free_at = time.monotonic() + min(pause, _LONGEST_PAUSE)
        try:
            reply = msgspec.json.decode(response.body or b"{}", type=_Reply)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            if response.status < 300:
                raise ServiceError(failures.UNREADABLE) from None
            reply = _Reply()
        if response.status < 300:
            return reply
        reply.retry_after = reply.retry_after or seconds_to_wait(response.headers)
        self._deleted = reply.code == failures.UNKNOWN_WEBHOOK
        raise self._refusal(response.status, reply, ref)

    def _refusal(self, status: int, reply: _Reply, ref: str) -> ModbotError:
        if ref and status == 404 and not reply.code:
            return NotFoundError("The Discord message has been deleted.")
        return failures.failure(status, reply.code, _FIX, reply.retry_after)


def webhook_service(desk: Desk) -> Service:
    channel = WebhookChannel(desk.http, desk.config.of(DiscordSettings))
    probe = Probe("Discord webhook", channel.describe)
    return Service([], [channel], [probe], sample_probes(desk, [channel]))
