"""Judging a chat's messages one at a time, with a few minutes' memory."""

from collections.abc import Sequence

from msgspec import Struct

from modbot.detectors.campaigns.push import FRESH_ACCOUNT, SHORT_TEXT, Push, push_of
from modbot.detectors.campaigns.tracker import CampaignTracker
from modbot.detectors.messages.content import ContentJudge
from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.messages.result import ENOUGH, SURE, MessageResult, Signal
from modbot.detectors.messages.signals.burst import Bursts, Sent, burst
from modbot.detectors.messages.signals.impostor import Impostors
from modbot.detectors.messages.signals.many_mentions import many_mentions
from modbot.detectors.messages.signals.newcomer import newcomer
from modbot.detectors.messages.signals.trap import trap
from modbot.detectors.text.reading import Reading
from modbot.units import HOUR, MINUTE

HELD_SECONDS = 15 * MINUTE
# The same scam after a longer pause is a new raid, which the moderators must hear of.
LULL_SECONDS = 30 * MINUTE
# Raiders use old accounts too, but they all have just joined.
JUST_JOINED = HOUR
# Less than this is not evidence for a newcomer's points to strengthen.
SOME_EVIDENCE = ENOUGH / 2
# The signals that may time an author out unasked.
SUREST = ("trap", "burst", "masked_link", "lookalike", "blocked_domain")


class Finding(Struct):
    """A message that is flagged, and why."""

    message: ChatMessage
    at: float
    signals: Sequence[Signal]
    push: Push[ChatMessage] | None = None
    campaign: str | None = None

    @property
    def result(self) -> MessageResult:
        return result_of(self.message, self.signals, flagged=True)


class MessageDetector:
    def __init__(self, content: ContentJudge) -> None:
        self.campaigns: CampaignTracker[ChatMessage] = CampaignTracker(HELD_SECONDS, LULL_SECONDS)
        self._bursts = Bursts()
        self.use(content)

    def use(self, content: ContentJudge) -> None:
        """Change the model or the rules, and keep what is remembered."""
        self.content = content
        self._impostors = Impostors(content.rules.own_names)

    def judge(self, message: ChatMessage) -> list[Finding]:
        """Nothing for an ordinary message. One that completes a pattern brings in earlier ones."""
        if message.by_app:
            return []
        at = moment_of(message)
        reading = self.content.read(message.text)
        copies = self._bursts.copies(message, reading, at) if at else []
        signals = self.signals(message, reading, at, copies)
        flagged = bool(signals) and points_of(signals) >= self.content.rules.points_needed
        push = self._push(message, reading, at, signals, flagged) if at else None
        findings = []
        if flagged:
            findings = [Finding(s.message, s.at, signals) for s in copies[:-1] if not s.cited]
            findings.append(Finding(message, at, signals, push))
            for sent in copies:
                sent.cited = True
        for join in self.campaigns.add(push) if push else ():
            kind = "repost" if join.wave.confirmed else "campaign"
            joined = [Signal(kind, SURE, join.reason), *(signals if join.push is push else ())]
            findings.append(
                Finding(join.push.origin, join.push.at, joined, join.push, join.wave.campaign)
            )
        return findings

    def signals(
        self, message: ChatMessage, reading: Reading, at: float, copies: Sequence[Sent] = ()
    ) -> list[Signal]:
        found = self.content.signals(reading, bool(message.attachments))
        others = (
            burst(copies, reading, found) if len(copies) > 1 else None,
            many_mentions(message, reading, at),
            trap(message, self.content.rules),
            self._impostors(message.author_name),
        )
        found += filter(None, others)
        if found and points_of(found) >= SOME_EVIDENCE and (new := newcomer(message, at)):
            found.append(new)
        return found

    def expire(self, now: float) -> None:
        """Let go of old messages, where no new one comes to displace them."""
        self._bursts.expire(now)
        self.campaigns.expire(now)

    def _push(
        self, message: ChatMessage, reading: Reading, at: float, found: list[Signal], flagged: bool
    ) -> Push[ChatMessage] | None:
        if message.author is None:
            return None
        sizes = sorted(message.attachment_sizes)[:10]
        marks = [f"file:{'+'.join(map(str, sizes))}"] if any(sizes) else []
        if flagged:
            marks.append(f"raid:{message.server}")
        created, joined = message.author_created_at, message.author_joined_at
        fresh = at - created.timestamp() < FRESH_ACCOUNT if created else None
        if joined and 0 <= at - joined.timestamp() < JUST_JOINED:
            fresh = True
        return push_of(
            *(message, message.author, at, reading, found, fresh),
            flagged=flagged,
            other_marks=marks,
            fewest_words=SHORT_TEXT,
        )


def moment_of(message: ChatMessage) -> float:
    """An edited message dates from its edit. 0 where the time is unknown."""
    moment = message.edited_at or message.created_at
    return moment.timestamp() if moment else 0.0


def points_of(signals: Sequence[Signal]) -> float:
    return sum([signal.points for signal in signals])


def result_of(message: ChatMessage, signals: Sequence[Signal], flagged: bool) -> MessageResult:
    ordered = sorted(signals, key=lambda signal: -signal.points)
    return MessageResult(
        message.platform,
        message.id,
        "flagged" if flagged else "normal",
        ordered[0].kind if flagged else None,
        tuple(signal.reason for signal in ordered),
        round(points_of(signals), 2),
        flagged and any(s.points >= SURE and s.kind in SUREST and not s.doubtful for s in signals),
    )
