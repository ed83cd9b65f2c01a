"""Scanning a chat's history: its messages are replayed in the order of their times."""

import asyncio
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from msgspec import msgpack, structs

from modbot.desk.core import EVIDENCE_LIFE, Desk
from modbot.desk.intake import messages as intake
from modbot.desk.intake.pictures import PictureReader, not_covered
from modbot.desk.intake.scanning import Saved
from modbot.detectors.messages.detector import Finding, MessageDetector, moment_of
from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.messages.result import MessageResult
from modbot.errors import ModbotError
from modbot.files.joining import scratch_database
from modbot.platforms import registry
from modbot.platforms.capabilities import Chat
from modbot.platforms.mending import storable


class _Numbered(ChatMessage):
    # Its place in the input.
    number: int = 0


_MESSAGE, _RESULT = msgpack.Decoder(_Numbered), msgpack.Decoder(MessageResult)


class Replay:
    """An export has a file for each channel and a burst spans them, so all are sorted first."""

    def __init__(self, desk: Desk, save: bool, scratch: sqlite3.Connection) -> None:
        self.sources: Counter[str] = Counter()
        self.too_old = self.unread = 0
        self._desk, self._save, self._db = desk, save, scratch
        scratch.execute("CREATE TABLE chat (source TEXT, at REAL, message BLOB, result BLOB)")

    def add(self, messages: Sequence[ChatMessage]) -> None:
        self.sources.update([message.platform for message in messages])
        rows = ((each.platform, moment_of(each), msgpack.encode(each)) for each in messages)
        self._db.executemany("INSERT INTO chat VALUES (?, ?, ?, NULL)", rows)

    async def judge(self, progress: Callable[[int], None] = lambda done: None) -> None:
        chats = {platform.name: platform for platform in registry.having(Chat)}
        if self._save and (others := self.sources.keys() - chats):
            raise ModbotError(f"Messages from {min(others)[:40]!r} can be scanned, but not saved.")
        for source in self.sources:
            detector, found = await self._desk.read(intake.new_detector, source), []
            query = "SELECT rowid, message FROM chat WHERE source = ? ORDER BY at, rowid"
            for done, (number, stored) in enumerate(self._db.execute(query, (source,)), 1):
                message = _MESSAGE.decode(stored)
                message.number = number
                if message.pictures:
                    self._read_pictures(message, detector)
                found += detector.judge(
                    chats[source].completed(message) if source in chats else message
                )
                if len(found) >= intake.BATCH or done == self.sources[source]:
                    await self._take(source, detector, found)
                    found = []
                if message.pictures or done % intake.BATCH == 0:
                    progress(done)
                    # An interrupt takes effect only at an await.
                    await asyncio.sleep(0)

    def results(self) -> Iterator[tuple[list[ChatMessage], list[MessageResult]]]:
        """In batches, in input order."""
        rows = self._db.execute("SELECT message, result FROM chat ORDER BY rowid")
        horizon = self._desk.clock() - EVIDENCE_LIFE
        while batch := rows.fetchmany(intake.BATCH):
            messages: list[ChatMessage] = [_MESSAGE.decode(message) for message, _ in batch]
            results = [
                _RESULT.decode(result) if result else MessageResult(message.platform, message.id)
                for message, (_, result) in zip(messages, batch, strict=True)
            ]
            for message, result in zip(messages, results, strict=True):
                self.too_old += result.flagged and 0 < moment_of(message) <= horizon
                if message.pictures:
                    result.reasons += not_covered(message)
            yield messages, results

    def _read_pictures(self, message: _Numbered, detector: MessageDetector) -> None:
        reader = self._desk.shared(PictureReader)
        message.pictures = [reader.read_file(each, detector.community) for each in message.pictures]
        if unread := sum(bool(picture.unread) for picture in message.pictures):
            self.unread += unread
            values = msgpack.encode(message), message.number
            self._db.execute("UPDATE chat SET message = ? WHERE rowid = ?", values)

    async def _take(self, source: str, detector: MessageDetector, found: list[Finding]) -> None:
        for finding in found:
            assert isinstance(finding.message, _Numbered)
            row = (finding.message.number,)
            (earlier,) = self._db.execute("SELECT result FROM chat WHERE rowid = ?", row).fetchone()
            result = msgpack.encode(_merged(earlier and _RESULT.decode(earlier), finding))
            self._db.execute("UPDATE chat SET result = ? WHERE rowid = ?", (result, *row))
        if self._save and found:
            waves = intake.waves_of(detector, found)
            await self._desk.write(intake.take_findings, source, found, waves)


async def scan_messages(
    desk: Desk, messages: Sequence[ChatMessage], save: bool
) -> Saved[MessageResult]:
    """A result for each message, in input order."""
    with scratch_database() as scratch:
        replay = Replay(desk, save, scratch)
        replay.add([structs.replace(each, text=storable(each.text)) for each in messages])
        await replay.judge()
        return Saved([each for _, results in replay.results() for each in results], replay.too_old)


def _merged(earlier: MessageResult | None, finding: Finding) -> MessageResult:
    """A message that is flagged by itself keeps its kind when it joins a campaign."""
    if earlier is None or (finding.result.flagged and not earlier.flagged):
        return finding.result
    earlier.reasons = tuple(dict.fromkeys((*earlier.reasons, *finding.result.reasons)))
    earlier.rules = tuple(dict.fromkeys((*earlier.rules, *finding.result.rules)))
    return earlier
