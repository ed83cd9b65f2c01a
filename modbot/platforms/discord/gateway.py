"""Keeping the gateway open, for commands and buttons."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING

from discord.app_commands import Cooldown

from modbot.desk.core import Desk
from modbot.desk.operations import gaps
from modbot.errors import ModbotError, ServiceError
from modbot.platforms.discord.access import diverted_commands
from modbot.platforms.discord.client import CommandClient
from modbot.platforms.discord.connection import IntentRefusedError, find_gateway, plain_failures
from modbot.platforms.discord.failures import TIMEOUT_SECONDS
from modbot.platforms.discord.settings import DiscordSettings
from modbot.units import HOUR

if TYPE_CHECKING:
    from modbot.platforms.discord.protection.reading import Reader

_FIX = "Run `modbot doctor`."
_DIVERTED = "discord commands"
_WATCH_SECONDS = 15.0
# Discord resets the token of a bot that starts 1,000 sessions in a day.
_SESSIONS_AN_HOUR = 30


class Gateway:
    """discord.py resumes a session by itself. Any other failure is the supervisor's to retry."""

    def __init__(self, desk: Desk, reader: "Reader | None" = None) -> None:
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
            try:
                ended.result()
            except IntentRefusedError:
                # Commands and buttons go on without it.
                assert self._reader
                self._reader.guard.refused = True
                return 0
            raise ServiceError("Discord closed the connection for commands.")
        if self._client:
            async with plain_failures(_FIX, TIMEOUT_SECONDS):
                await self._client.register_commands()
        return 0

    async def close(self) -> None:
        if self._client:
            await self._client.close()
        if self._listening:
            self._listening.cancel()
            with suppress(asyncio.CancelledError, ModbotError, IntentRefusedError):
                await self._listening
        self._client = self._listening = None

    async def _open(self) -> None:
        await self.close()
        reader = None if self._reader and self._reader.guard.refused else self._reader
        if reader:
            # Its own job reports a damaged model, which must not take the commands down.
            with suppress(ModbotError):
                await reader.guard.prepare()
        client = self._client = CommandClient(self._desk, reader)
        async with plain_failures(_FIX, TIMEOUT_SECONDS):
            await client.login(self._desk.config.of(DiscordSettings).token)
            await find_gateway(client)
        if cause := diverted_commands(client):
            await self._desk.write(gaps.note, _DIVERTED, cause, announce=True)
        else:
            await self._desk.write(gaps.clear, _DIVERTED)
        if wait := self._sessions.update_rate_limit():
            raise ServiceError("Discord keeps closing the connection for commands.", wait)
        self._listening = asyncio.create_task(self._listen(client))
        connected = asyncio.create_task(client.wait_for("connect"))
        try:
            done, _ = await asyncio.wait(
                [self._listening, connected],
                timeout=TIMEOUT_SECONDS,
                return_when=asyncio.FIRST_COMPLETED,
            )
        finally:
            connected.cancel()
        if not done:
            await self.close()
            raise ServiceError("Discord did not open the connection for commands.")

    async def _listen(self, client: CommandClient) -> None:
        async with plain_failures(_FIX, None):
            await client.connect(reconnect=False)
