"""Bringing the server's messages to the guard: as they arrive, and read back after a gap."""

import asyncio
from contextlib import suppress

import discord

from modbot.desk.core import Desk
from modbot.desk.operations import gaps
from modbot.errors import ModbotError
from modbot.platforms.discord.access import places_of
from modbot.platforms.discord.connection import plain_failures
from modbot.platforms.discord.description import made_at
from modbot.platforms.discord.protection.guard import Guard, trail
from modbot.platforms.discord.protection.messages import Sender, chat_message, sender_of
from modbot.platforms.discord.rights import STAFF
from modbot.store import settings
from modbot.store.scams.incidents import LEAD, READ_UNTIL, Posted
from modbot.units import DAY, MINUTE, count, utc_minute

Readable = discord.TextChannel | discord.VoiceChannel | discord.StageChannel | discord.Thread

# How much of a gap is read back.
OLDEST, MOST_A_CHANNEL, MOST_IN_ALL = DAY, 1000, 10_000
# Pins and link previews come as updates too, with the time of the last edit.
_FRESH = 5 * MINUTE
_SAVE_SECONDS = 5
# The other types are Discord's own notices. A new thread's notice holds its name.
_WRITTEN = ("default", "reply", "thread_created", "chat_input_command", "context_menu_command")


class Reader:
    def __init__(self, desk: Desk) -> None:
        self.guard = Guard(desk)
        self._desk = desk
        # The server, from when a session begins until what it missed has been read.
        self._behind: discord.Guild | None = None
        self._connected = asyncio.Event()
        self._newest = self._saved = 0.0
        self._members: dict[int, Sender] = {}

    def begin_session(self, server: discord.Guild) -> None:
        self._behind = server
        self._connected.set()

    async def arrived(self, message: discord.Message) -> None:
        self._newest = max(self._newest, message.created_at.timestamp())
        if sender := _writer(message):
            with suppress(ModbotError):
                sender = await self._as_member(message, sender)
            self._hand_over(message, sender)

    def is_fresh_edit(self, message: discord.Message) -> bool:
        # An app's answer and a linked picture are filled in by updates that are no edits.
        is_filled = message.author.bot or any(embed.type == "image" for embed in message.embeds)
        changed = message.edited_at or (message.created_at if is_filled else None)
        return changed is not None and self._desk.clock() - changed.timestamp() < _FRESH

    async def step(self) -> float:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._connected.wait(), _SAVE_SECONDS)
        self._connected.clear()
        self._members.clear()
        if server := self._behind:
            now = self._desk.clock()
            if read_until := await self._desk.read(lambda tx: settings.get(tx.db, READ_UNTIL)):
                await self._read_back(server, read_until)
            else:
                await self._save(now)
            self._newest = max(self._newest, now)
            self._behind = None if self._behind is server else self._behind
        elif self.guard.is_idle and self.guard.pictures.is_idle and self._newest > self._saved:
            await self._save(self._newest)
        return 0

    async def _save(self, read_until: float) -> None:
        await self._desk.write(lambda tx: settings.put(tx.db, READ_UNTIL, read_until))
        self._saved = read_until

    async def _read_back(self, server: discord.Guild, read_until: float) -> None:
        """It starts a little early, for the first messages of a burst that the gap cut in two."""
        now, unread = self._desk.clock(), 0
        found: list[discord.Message] = []
        for channel in (*server.channels, *server.threads):
            if not isinstance(channel, Readable) or _last_spoken(channel) < read_until - LEAD:
                continue
            room = min(MOST_A_CHANNEL, MOST_IN_ALL - len(found))
            is_whole = await _fetch(channel, read_until, now - OLDEST, room, found)
            unread += not is_whole and _last_spoken(channel) > read_until
        times = [message.created_at.timestamp() for message in found]
        start = min([now, *(at for at in times if at > read_until)]) - LEAD
        for message in sorted(found, key=lambda message: message.id):
            if message.created_at.timestamp() >= start and (sender := _writer(message)):
                self._hand_over(message, await self._as_member(message, sender))
        if unread:
            text = (
                f"The bot was away from Discord from {utc_minute(read_until)} to {utc_minute(now)} "
                f"UTC, and messages in {count(unread, 'channel')} were not read. It reads back one "
                f"day and {MOST_A_CHANNEL:,} messages a channel, where it has Read Message History."
            )
            await self._desk.write(gaps.note, "discord messages", text)

    async def _as_member(self, message: discord.Message, sender: Sender) -> Sender:
        """History and apps' messages say nothing of the sender's roles, or of when they joined."""
        if isinstance(sender, discord.Member) or message.guild is None:
            return sender
        if (known := self._members.get(sender.id)) is None:
            known = sender
            async with plain_failures():
                with suppress(discord.NotFound):
                    known = await message.guild.fetch_member(sender.id)
            self._members[sender.id] = known
        return known

    def _hand_over(self, message: discord.Message, sender: Sender) -> None:
        assert message.guild
        exempting = places_of(message.channel) | set(getattr(sender, "_roles", ()))
        is_staff = isinstance(sender, discord.Member) and sender.guild_permissions & STAFF
        chat = chat_message(message, message.guild.id, sender)
        if message.type.name == "thread_created" and message.reference:
            # The thread's name outlasts this notice, as a forum post's does its first message.
            thread, at = str(message.reference.channel_id), message.created_at.timestamp()
            self._desk.shared(trail).append(Posted(str(sender.id), thread, thread, at))
        self.guard.see(chat, None if is_staff else exempting)


def _writer(message: discord.Message) -> Sender | None:
    return sender_of(message) if message.type.name in _WRITTEN else None


def _last_spoken(channel: Readable) -> float:
    return made_at(str(channel.last_message_id)) or 0


async def _fetch(
    channel: Readable, read_until: float, oldest: float, room: int, found: list[discord.Message]
) -> bool:
    """Adds its latest messages to `found`. Returns whether they are all that the bot missed."""
    own = channel.guild.me
    if own and not (may := channel.permissions_for(own)).read_message_history:
        # It is not meant to read a channel that it cannot see.
        return not may.view_channel
    async with plain_failures():
        try:
            async for message in channel.history(limit=None):
                at = message.created_at.timestamp()
                if at < max(read_until - LEAD, oldest) or not room:
                    return at <= read_until
                found.append(message)
                room -= 1
        except discord.HTTPException as error:
            if error.status not in (400, 403, 404):
                raise
            return False
    return True
