"""Scanning a chat's history: its messages are replayed in the order of their times."""

from collections import defaultdict
from collections.abc import Sequence

from modbot.desk.core import EVIDENCE_LIFE, Desk
from modbot.desk.intake import messages as intake
from modbot.desk.intake.scanning import Saved
from modbot.detectors.messages.detector import Finding, moment_of
from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.messages.result import MessageResult
from modbot.errors import ModbotError
from modbot.platforms import registry
from modbot.platforms.capabilities import Chat


async def scan_messages(
    desk: Desk, messages: Sequence[ChatMessage], save: bool
) -> Saved[MessageResult]:
    """A result for each message, in input order."""
    by_source = defaultdict(list)
    for message in messages:
        by_source[message.platform].append(message)
    chats = {platform.name: platform for platform in registry.having(Chat)}
    if save and (others := by_source.keys() - chats):
        raise ModbotError(f"Messages from {min(others)[:40]!r} can be scanned, but not saved.")
    flagged: dict[int, MessageResult] = {}
    too_old, horizon = set(), desk.clock() - EVIDENCE_LIFE
    for source, own in by_source.items():
        detector, found = await desk.read(intake.new_detector, source), []
        for message in sorted(own, key=moment_of):
            found += detector.judge(
                chats[source].completed(message) if source in chats else message
            )
        for finding in found:
            flagged[id(finding.message)] = _merged(flagged.get(id(finding.message)), finding)
            if finding.result.flagged and 0 < finding.at <= horizon:
                too_old.add(id(finding.message))
        for first in range(0, len(found) if save else 0, intake.BATCH):
            batch = found[first : first + intake.BATCH]
            await desk.write(intake.take_findings, source, batch, intake.waves_of(detector, batch))
    results = [flagged.get(id(m)) or MessageResult(m.platform, m.id) for m in messages]
    return Saved(results, len(too_old))


def _merged(earlier: MessageResult | None, finding: Finding) -> MessageResult:
    """A message that is flagged by itself keeps its kind when it joins a campaign."""
    if earlier is None or (finding.result.flagged and not earlier.flagged):
        return finding.result
    earlier.reasons = tuple(dict.fromkeys((*earlier.reasons, *finding.result.reasons)))
    earlier.rules = tuple(dict.fromkeys((*earlier.rules, *finding.result.rules)))
    return earlier
