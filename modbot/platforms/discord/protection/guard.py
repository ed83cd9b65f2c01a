"""Judging each message as it arrives, and handing what is flagged to the desk."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime

import discord

from modbot.desk.core import Desk, Transaction
from modbot.desk.intake import messages as intake
from modbot.desk.moderation import acting
from modbot.desk.operations.pausing import paused_sources
from modbot.detectors.campaigns.marks import Mark
from modbot.detectors.campaigns.tracker import Wave
from modbot.detectors.messages.detector import Finding, MessageDetector, moment_of
from modbot.detectors.messages.record import ChatMessage
from modbot.errors import CredentialError
from modbot.platforms.discord.protection.access import INTENT_REFUSED
from modbot.platforms.discord.protection.messages import chat_message, is_exempt
from modbot.platforms.discord.settings import DiscordSettings
from modbot.platforms.setbacks import take_page
from modbot.store import subjects, usage
from modbot.units import DAY, MINUTE, utc_day

log = logging.getLogger(__name__)

_IDLE_SECONDS = 2.0
# Between these, commands get their turn.
_JUDGED_AT_ONCE = 100
# A raid's first messages are stored together, so that its alert already shows a ring.
_GATHER_SECONDS = 0.2
_COUNT_SECONDS = MINUTE
# While the database cannot be written, this many are held.
_MOST_HELD = 20_000


class Guard:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._settings = desk.config.of(DiscordSettings)
        self._detector: MessageDetector | None = None
        self._guidance: intake.Guidance | None = None
        self._unjudged: deque[ChatMessage] = deque(maxlen=_MOST_HELD)
        self._found: deque[Finding] = deque(maxlen=_MOST_HELD)
        self._arrived = asyncio.Event()
        self._read, self._counted_at, self._judged_at = 0, 0.0, 0.0
        # Set by the gateway when Discord will not send the text of messages.
        self.refused = False

    async def prepare(self) -> MessageDetector:
        """Before the first message, so that none waits for the model or a library to load."""
        if self._detector is None:
            detector = await self._desk.read(intake.new_detector, "discord")
            await asyncio.to_thread(detector.community.read, "https://a.example aа")
            self._detector = self._detector or detector
        return self._detector

    def see(self, message: discord.Message, server_id: int | None) -> None:
        guild = message.guild
        if guild is None or guild.id != server_id or is_exempt(message, self._settings):
            return
        chat, now = chat_message(message, guild.id), self._desk.clock()
        if abs(now - moment_of(chat)) > DAY:
            # It has just arrived, so one of the two clocks is wrong. Cases go by this one.
            chat.edited_at = datetime.fromtimestamp(now, UTC)
        self._unjudged.append(chat)
        self._arrived.set()

    async def step(self) -> float:
        if self.refused:
            raise CredentialError(INTENT_REFUSED)
        detector = await self.prepare()
        if not (self._found or self._unjudged):
            self._arrived.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._arrived.wait(), _IDLE_SECONDS)
        await self._judge(detector)
        if 0 < len(self._found) < intake.BATCH:
            await asyncio.sleep(_GATHER_SECONDS)
            await self._judge(detector)
        if not self._unjudged and self._desk.clock() - self._judged_at > MINUTE:
            detector.expire(self._desk.clock())
        await self._store(detector)
        return 0

    async def _judge(self, detector: MessageDetector) -> None:
        waiting = len(self._unjudged)
        if not waiting:
            return
        # Asked afresh, since verdicts, lists, tuning and a pause may come from another process.
        self._guidance, is_paused = await self._desk.read(self._ask_desk)
        self._guidance.apply(detector)
        self._judged_at = self._desk.clock()
        for number in range(1, waiting + 1):
            message = self._unjudged.popleft()
            if is_paused:
                continue
            self._read += 1
            try:
                self._found += detector.judge(message)
            except Exception:
                log.exception("Judging a message failed; the rest go on.")
            if number % _JUDGED_AT_ONCE == 0:
                await asyncio.sleep(0)

    async def _store(self, detector: MessageDetector) -> None:
        batch = [self._found[n] for n in range(min(len(self._found), intake.BATCH))]
        time_out = self._settings.timeout_minutes * MINUTE * self._settings.auto_timeout

        async def take(findings: Sequence[Finding], _: bool) -> None:
            waves = intake.waves_of(detector, findings)
            await self._desk.write(take_and_act, findings, waves)

        def take_and_act(
            tx: Transaction, findings: Sequence[Finding], waves: Mapping[Mark, Wave]
        ) -> None:
            taken = intake.take_findings(tx, "discord", findings, waves)
            for id_ in sorted({id_ for id_, found in taken if time_out and found.result.sure}):
                acting.time_out_unasked(tx, subjects.get(tx.db, id_), time_out)

        if batch:
            await take_page(self._desk, "discord", batch, take)
            for _ in batch:
                self._found.popleft()
        if self._read and time.monotonic() - self._counted_at >= _COUNT_SECONDS:
            read, self._read, self._counted_at = self._read, 0, time.monotonic()
            meter = "discord messages read"
            await self._desk.write(lambda tx: usage.add(tx.db, utc_day(tx.now), meter, read))

    def _ask_desk(self, tx: Transaction) -> tuple[intake.Guidance, bool]:
        return intake.guidance(tx, "discord", self._guidance), "discord" in paused_sources(tx)
