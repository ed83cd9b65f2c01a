"""Alerts from the bot, with buttons."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import discord

from modbot.desk.core import Desk
from modbot.desk.moderation import protecting
from modbot.desk.reports.report import Report
from modbot.errors import NotFoundError
from modbot.platforms.channel import Channel
from modbot.platforms.discord import rendering
from modbot.platforms.discord.access import NEEDED, TO_POST, usable_channel
from modbot.platforms.discord.case_buttons import case_buttons
from modbot.platforms.discord.connection import Rest
from modbot.platforms.discord.replies import arguments
from modbot.platforms.discord.settings import DiscordSettings, Route

_PINGED = ("scam", "campaign", "raid")


class BotChannel(Channel):
    """A `ref` is "<channel id>/<message id>", so that edits outlive a change of channel."""

    def __init__(self, rest: Rest, desk: Desk, route: Route) -> None:
        self.name = route.name
        self.takes_notices = route.takes_notices
        self._rest = rest
        self._desk = desk
        self._settings = desk.config.of(DiscordSettings)
        self._route = route
        self._fix = f"The bot needs {', '.join(NEEDED.values())} in channel {route.channel_id}."

    def accepts(self, report: Report) -> bool:
        return report.source in self._route.sources and self._settings.wants(
            report.source, report.watched
        )

    def leaves_to_digest(self, report: Report) -> bool:
        is_routed = any(report.source in route.sources for route in self._settings.routes)
        has_a_place = is_routed or bool(self._settings.webhook)
        return self.takes_notices and not (
            has_a_place and self._settings.wants(report.source, report.watched)
        )

    async def post(self, report: Report, nonce: str) -> str:
        sent = arguments(rendering.alert(report), case_buttons(report))
        return await self._send(await self._with_ping(sent, report), nonce)

    async def edit(self, ref: str, report: Report) -> None:
        async with self._message(ref) as message:
            await message.edit(**arguments(rendering.alert(report), case_buttons(report)))

    async def reply(self, ref: str, report: Report, text: str, nonce: str) -> str:
        sent = arguments(rendering.follow_up(report, text))
        channel_id, message_id = map(int, ref.split("/"))
        if channel_id == self._route.channel_id:
            sent["reference"] = discord.MessageReference(
                message_id=message_id, channel_id=channel_id, fail_if_not_exists=False
            )
        return await self._send(await self._with_ping(sent, report), nonce)

    async def notice(self, title: str, text: str, nonce: str) -> str:
        return await self._send(arguments(rendering.notice(title, text)), nonce)

    async def amend(self, ref: str, title: str, text: str) -> None:
        async with self._message(ref) as message:
            await message.edit(**arguments(rendering.notice(title, text)), attachments=[])

    async def retract(self, ref: str) -> None:
        async with self._message(ref) as message:
            await message.delete()

    async def describe(self) -> str:
        async with self._rest.client(self._fix) as client:
            channel, _ = await usable_channel(client, self._route.channel_id)
        return f"#{channel.name} in {channel.guild.name} has every permission needed"

    async def _with_ping(self, sent: dict[str, Any], report: Report) -> dict[str, Any]:
        if report.source == "discord" and report.kind in _PINGED:
            config = await self._desk.read(protecting.config)
            if role := config.of(DiscordSettings).ping_role:
                sent["content"] += f" <@&{role}>"
                sent["allowed_mentions"].roles = [discord.Object(role)]
        return sent

    async def _send(self, sent: dict[str, Any], nonce: str) -> str:
        async with self._rest.client(self._fix) as client:
            # Asked first because Discord may drop an embed in silence, and names no permission.
            channel, granted = await usable_channel(client, self._route.channel_id, TO_POST)
            if not granted.read_message_history:
                sent.pop("reference", None)
            return f"{channel.id}/{(await channel.send(**sent, nonce=nonce)).id}"

    @asynccontextmanager
    async def _message(self, ref: str) -> AsyncIterator[discord.PartialMessage]:
        channel_id, message_id = map(int, ref.split("/"))
        async with self._rest.client(self._fix) as client:
            try:
                yield client.get_partial_messageable(channel_id).get_partial_message(message_id)
            except (discord.NotFound, discord.Forbidden):
                if channel_id != self._route.channel_id:
                    raise NotFoundError("The message's channel is no longer in use.") from None
                await usable_channel(client, channel_id)
                raise
