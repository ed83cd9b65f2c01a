"""Keeping the gateway open, for commands and buttons."""

import asyncio
from contextlib import suppress

import discord
from discord.app_commands import Cooldown
from discord.gateway import DiscordWebSocket
from yarl import URL

from modbot.desk.core import Desk
from modbot.desk.operations import gaps
from modbot.errors import ModbotError, ServiceError
from modbot.platforms.discord.access import diverted_commands
from modbot.platforms.discord.client import CommandClient
from modbot.platforms.discord.connection import plain_failures
from modbot.platforms.discord.failures import TIMEOUT_SECONDS
from modbot.platforms.discord.protection.reading import Reader
from modbot.units import HOUR

_DIVERTED = "discord commands"
_WATCH_SECONDS = 15.0
# Discord resets the token of a bot that starts 1,000 sessions in a day.
_SESSIONS_AN_HOUR = 30
_INTENT_REFUSED = 4014


class Gateway:
    """discord.py resumes a session by itself. Any other failure is the supervisor's to retry."""

    def __init__(self, desk: Desk, reader: Reader | None = None) -> None:
        self._desk = desk
        self._reader = reader
        self._client: CommandClient | None = None
        self._listening: asyncio.Task[None] | None = None
        self._sessions = Cooldown(_SESSIONS_AN_HOUR, HOUR)

    async def step(self) -> float:
        if self._listening is None:
            await self._open()
        else:
            await asyncio.wait([self._listening], timeout=_WATCH_SECONDS)
        if self._listening and self._listening.done():
            ended, self._listening = self._listening, None
            ended.result()
        elif self._client:
            async with plain_failures(timeout=TIMEOUT_SECONDS):
                await self._client.register_commands()
        return 0

    async def close(self) -> None:
        if self._client:
            await self._client.close()
        if self._listening:
            self._listening.cancel()
            with suppress(asyncio.CancelledError, ModbotError):
                await self._listening
        self._client = self._listening = None

    async def _open(self) -> None:
        await self.close()
        if self._reader:
            # Its own job reports a damaged model, which must not take the commands down.
            with suppress(ModbotError):
                await self._reader.guard.prepare()
        client = self._client = CommandClient(self._desk, self._reader)
        async with plain_failures(timeout=TIMEOUT_SECONDS):
            await client.login(client.settings.token)
            # Left alone, discord.py goes to Discord's own gateway whatever the endpoint.
            DiscordWebSocket.DEFAULT_GATEWAY = URL((await client.http.get_bot_gateway())[1])
        if cause := diverted_commands(client):
            await self._desk.write(gaps.note, _DIVERTED, cause, announce=True)
        else:
            await self._desk.write(gaps.clear, _DIVERTED)
        if wait := self._sessions.update_rate_limit():
            raise ServiceError("Discord keeps closing the connection for commands.", wait)
        self._listening = asyncio.create_task(self._listen(client))
        connected = asyncio.create_task(client.wait_for("connect"))
        self._listening.add_done_callback(lambda _: connected.cancel())
        if not (await asyncio.wait([connected], timeout=TIMEOUT_SECONDS))[0]:
            await self.close()
            raise ServiceError("Discord did not open the connection for commands.")

    async def _listen(self, client: CommandClient) -> None:
        async with plain_failures():
            try:
                await client.connect(reconnect=False)
            except discord.ConnectionClosed as error:
                if not (self._reader and error.code == _INTENT_REFUSED):
                    raise
                # Commands and buttons go on without the messages.
                self._reader.guard.refused, self._reader = True, None
            else:
                raise ServiceError("Discord closed the connection for commands.")
