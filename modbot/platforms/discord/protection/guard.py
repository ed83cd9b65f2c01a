"""Judging each message as it arrives, and handing what is flagged to the desk."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime

from modbot.desk.core import Desk, Transaction
from modbot.desk.intake import messages as intake
from modbot.desk.moderation import containing, protecting
from modbot.desk.moderation.containing import Sure
from modbot.desk.operations.pausing import paused_sources
from modbot.detectors.campaigns.marks import Mark
from modbot.detectors.campaigns.tracker import Wave
from modbot.detectors.messages.detector import Finding, MessageDetector, moment_of
from modbot.detectors.messages.record import ChatMessage
from modbot.errors import CredentialError
from modbot.platforms.discord.failures import NO_INTENT
from modbot.platforms.discord.protection.media import Media
from modbot.platforms.discord.protection.pictures import PictureQueue
from modbot.platforms.discord.settings import DiscordSettings
from modbot.platforms.setbacks import take_page
from modbot.store import usage
from modbot.store.scams import incidents
from modbot.store.scams.incidents import Posted
from modbot.units import DAY, MINUTE, utc_day

log = logging.getLogger(__name__)

_IDLE_SECONDS = 2.0
# Between these, commands get their turn.
_JUDGED_AT_ONCE = 100
# A raid's first messages are stored together, so that its alert already shows a ring.
_GATHER_SECONDS = 0.2
# Each store goes over the whole ring, so a large one is stored less often.
_WAIT_PER_SECOND_STORING, _LONGEST_GATHER = 20, 1.5
# While the database cannot be written, this many are held.
_MOST_HELD = 20_000
_MOST_IN_TRAIL = 50_000


def trail(_: Desk) -> deque[Posted]:
    """Who has lately posted where, in memory only, in case it turns out to be an incident."""
    return deque(maxlen=_MOST_IN_TRAIL)


class Guard:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._trail = desk.shared(trail)
        self._detector: MessageDetector | None = None
        self._guidance: intake.Guidance | None = None
        # Each with the ids of its channel and its author's roles, or None for a moderator's.
        self._unjudged: deque[tuple[ChatMessage, set[int] | None]] = deque(maxlen=_MOST_HELD)
        self._found: deque[Finding] = deque(maxlen=_MOST_HELD)
        # Members in an incident who have posted again.
        self._followed: set[str] = set()
        self._arrived = asyncio.Event()
        self.pictures = PictureQueue(desk, self._judge_again)
        self._gather = _GATHER_SECONDS
        self._read, self._counted_at, self._judged_at = 0, 0.0, 0.0
        # Set by the gateway when Discord will not send the text of messages.
        self.refused = False

    @property
    def is_idle(self) -> bool:
        """Whether all that it has seen is judged and stored."""
        return not (self._unjudged or self._found or self._followed)

    async def prepare(self) -> MessageDetector:
        """Before the first message, so that none waits for the model or a library to load."""
        if self._detector is None:
            detector = await self._desk.read(intake.new_detector, "discord")
            await asyncio.to_thread(detector.community.read, "https://a.example aа")
            self._detector = self._detector or detector
            self._desk.shared(Media).prepare()
        return self._detector

    def see(self, chat: ChatMessage, places_and_roles: set[int] | None) -> None:
        if abs((now := self._desk.clock()) - moment_of(chat)) > DAY:
            # Nothing so old is handed over, so a clock is wrong. Evidence expires by this one.
            chat.edited_at = datetime.fromtimestamp(now, UTC)
        self._trail.append(Posted(chat.author or "", chat.id, chat.channel or "", moment_of(chat)))
        self._unjudged.append((chat, places_and_roles))
        self._arrived.set()

    async def step(self) -> float:
        if self.refused:
            raise CredentialError(NO_INTENT)
        detector = await self.prepare()
        if self.is_idle:
            self._arrived.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._arrived.wait(), _IDLE_SECONDS)
            self._gather = self._gather if self._arrived.is_set() else _GATHER_SECONDS
        await self._judge(detector)
        if 0 < len(self._found) < intake.BATCH:
            await asyncio.sleep(self._gather)
            await self._judge(detector)
        if not self._unjudged and self._desk.clock() - self._judged_at > MINUTE:
            detector.expire(self._desk.clock())
        await self._store(detector)
        return 0

    async def _judge(self, detector: MessageDetector) -> None:
        authors = [message.author or "" for message, _ in self._unjudged]
        if not authors:
            return
        # Asked afresh, since verdicts, lists, tuning and a pause may come from another process.
        self._guidance, exempt, followed = await self._desk.read(self._ask_desk, set(authors))
        self._guidance.apply(detector)
        self._followed |= followed
        self._judged_at = self._desk.clock()
        for number in range(1, len(authors) + 1):
            message, ids = self._unjudged.popleft()
            if exempt is None or ids is None or ids & exempt:
                continue
            self._read += 1
            try:
                self._found += detector.judge(message)
                if message.pictures:
                    self.pictures.offer(message)
            except Exception:
                log.exception("Judging a message failed; the rest go on.")
            if number % _JUDGED_AT_ONCE == 0:
                await asyncio.sleep(0)

    def _judge_again(self, message: ChatMessage) -> None:
        """Once a picture of it has been read."""
        assert self._detector
        self._found += self._detector.judge(message)
        self._arrived.set()

    async def _store(self, detector: MessageDetector) -> None:
        batch = [self._found[n] for n in range(min(len(self._found), intake.BATCH))]

        async def take(findings: Sequence[Finding], _: bool) -> None:
            authors = self._followed.union(found.message.author or "" for found in findings)
            posts = [post for post in self._trail if post.author in authors]
            await self._desk.write(_take, findings, intake.waves_of(detector, findings), posts)

        if batch or self._followed:
            began = time.monotonic()
            await take_page(self._desk, "discord", batch, take)
            wait = _WAIT_PER_SECOND_STORING * (time.monotonic() - began) * (len(batch) > 1)
            self._gather = min(max(wait, _GATHER_SECONDS), _LONGEST_GATHER)
            self._followed.clear()
            for _ in batch:
                self._found.popleft()
        if self._read and time.monotonic() - self._counted_at >= _IDLE_SECONDS:
            read, self._read, self._counted_at = self._read, 0, time.monotonic()
            meter, speakers = "discord messages read", detector.speakers.take_changes()
            await self._desk.write(intake.save_speakers, "discord", speakers)
            await self._desk.write(lambda tx: usage.add(tx.db, utc_day(tx.now), meter, read))

    def _ask_desk(
        self, tx: Transaction, authors: Collection[str]
    ) -> tuple[intake.Guidance, set[int] | None, set[str]]:
        """Also the exempt channels and roles, or None in a pause, and who is in an incident."""
        guidance = intake.guidance(tx, "discord", self._guidance)
        if "discord" in paused_sources(tx):
            return guidance, None, set()
        now = protecting.config(tx).of(DiscordSettings)
        exempt = {*now.exempt_channels, *now.exempt_roles, *now.label_roles, *now.tune_roles}
        followed = incidents.under_way(tx.db, "discord", authors, tx.now)
        return guidance, exempt, set(followed)


def _take(
    tx: Transaction, findings: Sequence[Finding], waves: Mapping[Mark, Wave], posts: list[Posted]
) -> None:
    """Evidence and orders commit together, so that a crash leaves both or neither."""
    settings, sure = tx.config.of(DiscordSettings), {}
    for subject_id, found in intake.take_findings(tx, "discord", findings, waves):
        joined = found.message.author_joined_at
        if found.result.response == "contain":
            sure[subject_id] = Sure("contain", joined)
        elif found.result.sure and settings.auto_timeout:
            sure.setdefault(subject_id, Sure("auto_timeout", joined))
    containing.respond(tx, "discord", sure, settings.timeout_minutes * MINUTE)
    containing.follow(tx, "discord", posts)
