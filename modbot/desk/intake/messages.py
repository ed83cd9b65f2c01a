"""Taking in a chat's flagged messages. The ordinary ones never reach the desk."""

from collections.abc import Mapping, Sequence

from msgspec import Struct, structs

from modbot.desk.cases.reconciling import reconcile_cases
from modbot.desk.core import EVIDENCE_LIFE, Transaction
from modbot.desk.intake import campaigns
from modbot.desk.moderation import acting
from modbot.detectors.campaigns.push import Push
from modbot.detectors.campaigns.tracker import Verdicts
from modbot.detectors.campaigns.wave import Wave
from modbot.detectors.messages.content import ContentJudge
from modbot.detectors.messages.detector import LULL_SECONDS, Finding, MessageDetector
from modbot.detectors.messages.model import grams_of
from modbot.detectors.messages.signals.wording import MIN_WORDS
from modbot.platforms import registry
from modbot.platforms.capabilities import Chat
from modbot.platforms.naming import key_of
from modbot.store import evidence, forgotten, history, subjects
from modbot.store.evidence import Evidence
from modbot.store.scams import cited, pushes
from modbot.store.scams.cited import Cite
from modbot.targets import Target, typeable
from modbot.text import plain

# Findings to a transaction, so that a raid keeps no other writer waiting.
BATCH = 400


class Guidance(Struct):
    """All that a detector takes from the desk."""

    content: ContentJudge
    verdicts: Verdicts
    # The latest entry of the history, which any change to the verdicts would move.
    as_of: int

    def apply(self, detector: MessageDetector) -> None:
        if detector.content is not self.content:
            detector.use(self.content)
        detector.campaigns.verdicts = self.verdicts


def guidance(tx: Transaction, source: str, known: Guidance | None = None) -> Guidance:
    as_of = next((entry.id for entry in history.latest(tx.db, 1)), 0)
    if known and known.as_of == as_of:
        return known
    return Guidance(campaigns.content_judge(tx, source), campaigns.verdicts(tx, source), as_of)


def new_detector(tx: Transaction, source: str) -> MessageDetector:
    """It carries on the campaigns that were under way."""
    found = guidance(tx, source)
    detector = MessageDetector(found.content)
    found.apply(detector)
    detector.campaigns.waves.update(pushes.waves(tx.db, source, tx.now - LULL_SECONDS))
    return detector


def waves_of(detector: MessageDetector, findings: Sequence[Finding]) -> dict[str, Wave]:
    """Copies, since the detector goes on while they are stored."""
    running = detector.campaigns.waves
    marks = {mark for found in findings if found.push for mark in found.push.marks}
    return {mark: structs.replace(running[mark]) for mark in marks if mark in running}


def take_findings(
    tx: Transaction,
    source: str,
    findings: Sequence[Finding],
    waves: Mapping[str, Wave],
    time_out: float = 0,
) -> None:
    """`time_out` is the seconds for which the surest signals time their author out."""
    judge, accused, news, surest = campaigns.content_judge(tx, source), set(), set(), set()
    for found in findings:
        at = min(found.at or tx.now, tx.now)
        if at > tx.horizon and (post := _cite(tx, found)) and _record(tx, judge, post, found, at):
            accused.add(post.subject_id)
            if tx.is_news(at):
                news.add(post.subject_id)
            if time_out and found.result.sure:
                surest.add(post.subject_id)
    pushes.save_waves(tx.db, source, waves)
    reconcile_cases(tx, accused, news)
    for subject_id in sorted(surest):
        acting.time_out_unasked(tx, subjects.get(tx.db, subject_id), time_out)


def _cite(tx: Transaction, found: Finding) -> Cite | None:
    message = found.message
    if message.author is None:
        return None
    target = Target(message.platform, typeable(message.author, message.author))
    if forgotten.holds(tx.db, target.prefix, key_of(target)):
        return None
    return Cite(
        subjects.ensure(tx.db, target).id,
        plain(message.id, 100),
        plain(message.channel or "", 100),
        registry.of(message.platform, Chat).message_url(message),
        message.author_name and plain(message.author_name, 80),
    )


def _record(tx: Transaction, judge: ContentJudge, post: Cite, found: Finding, at: float) -> bool:
    """Whether there is new evidence."""
    result = found.result
    if cited.is_decided(tx.db, post):
        return False
    if result.kind == "impostor" and not found.campaign:
        name = found.message.author_name or ""
        if not campaigns.note_impostor(tx, post.subject_id, name, result.reasons[0], at):
            return False
    push = found.push or Push(found.message, "", at, (), b"", False, True, None)
    pushes.put(tx.db, post, push, at + EVIDENCE_LIFE)
    reading = judge.read(found.message.text)
    teaches = len(reading.words) >= (2 if reading.leads_away else MIN_WORDS)
    grams = grams_of(reading).astype("<u4").tobytes() if teaches else None
    pushes.cite(tx.db, post, None, grams, at + EVIDENCE_LIFE)
    if found.campaign:
        return bool(campaigns.note_member(tx, post, at, found.campaign, result.reasons))
    if result.kind == "impostor":
        return True
    detail = evidence.detail(result.reasons, [("Message", post.url)] if post.url else [])
    ref = f"message:{post.channel}/{post.post}"
    item = Evidence(post.subject_id, ref, "scam", at, -result.points, detail=detail)
    return evidence.add(tx.db, item)
