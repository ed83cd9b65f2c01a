"""Taking in a chat's messages that got a category. The ordinary ones never reach the desk."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from msgspec import Struct, structs

from modbot.desk.cases.reconciling import reconcile_cases
from modbot.desk.core import Actor, Transaction
from modbot.desk.intake import citing
from modbot.desk.moderation import scam_lists
from modbot.detectors.campaigns.marks import Mark
from modbot.detectors.campaigns.memory import Memory
from modbot.detectors.campaigns.push import Push
from modbot.detectors.campaigns.tracker import Wave
from modbot.detectors.messages.context import Community
from modbot.detectors.messages.detector import LULL_SECONDS, Finding, MessageDetector, context_of
from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.messages.result import MessageResult
from modbot.detectors.messages.speakers import MAX_SPEAKERS, Speaker, Speakers, speaker_key
from modbot.errors import ModbotError
from modbot.platforms import registry
from modbot.platforms.capabilities import Chat
from modbot.platforms.naming import key_of
from modbot.store import cases, forgotten, history, subjects
from modbot.store.evidence import CERTAIN
from modbot.store.scams import cited, noted, pushes, speakers
from modbot.store.scams.cited import Cite
from modbot.targets import Target, typeable
from modbot.text import plain

# Findings to a transaction, so that a raid keeps no other writer waiting.
BATCH = 400

_community = lru_cache(maxsize=4)(Community)


class Guidance(Struct):
    """All that a detector takes from the desk."""

    community: Community
    memory: Memory
    # The latest entry of the history, which any change to the verdicts would move.
    as_of: int

    def apply(self, detector: MessageDetector) -> None:
        detector.community, detector.campaigns.memory = self.community, self.memory


def community_of(tx: Transaction, source: str) -> Community:
    settings = scam_lists.rules(tx, source)
    return _community(tx.models.wording_model(), settings, tx.models.in_use("pictures"))


def memory_of(tx: Transaction, source: str, marks: Collection[Mark] | None = None) -> Memory:
    """With `marks`, only what bears on them."""
    memory = Memory()
    for post in pushes.decided(tx.db, source, marks):
        memory.learn(post.push, post.is_confirmed, post.of_ring)
        memory.settled.add(post.push.origin.post)
    return memory


def guidance(tx: Transaction, source: str, known: Guidance | None = None) -> Guidance:
    as_of = next((entry.id for entry in history.latest(tx.db, 1)), 0)
    if known and known.as_of == as_of:
        return known
    return Guidance(community_of(tx, source), memory_of(tx, source), as_of)


def new_detector(tx: Transaction, source: str) -> MessageDetector:
    """It carries on the campaigns that were under way."""
    found = guidance(tx, source)
    detector = MessageDetector(found.community)
    found.apply(detector)
    detector.campaigns.waves.update(pushes.waves(tx.db, source, tx.now - LULL_SECONDS))
    known = speakers.latest(tx.db, MAX_SPEAKERS)
    detector.speakers = Speakers({row[0]: Speaker(*row[1:]) for row in known})
    return detector


def save_speakers(tx: Transaction, source: str, changed: Mapping[str, Speaker]) -> None:
    kept = (author for author in changed if not forgotten.holds(tx.db, source, author))
    speakers.put(tx.db, ((speaker_key(source, author), *changed[author]) for author in kept))


def waves_of(detector: MessageDetector, findings: Sequence[Finding]) -> dict[Mark, Wave]:
    """Copies, since the detector goes on while they are stored."""
    running = detector.campaigns.waves
    marks = {mark for found in findings if found.push for mark in found.push.marks}
    return {mark: structs.replace(running[mark]) for mark in marks if mark in running}


def take_findings(
    tx: Transaction, source: str, findings: Sequence[Finding], waves: Mapping[Mark, Wave]
) -> list[tuple[int, Finding]]:
    """Returns the findings that are new evidence, each with its author's subject."""
    community, taken, news = community_of(tx, source), [], set()
    for found in findings:
        at = min(found.at or tx.now, tx.now)
        is_urgent = found.result.flagged and tx.is_news(at)
        if at <= tx.horizon or not (post := _cite(tx, found.message, is_urgent)):
            continue
        noted.put(tx.db, post, at, found.result)
        if found.result.flagged and _record(tx, community, post, found, at):
            taken.append((post.subject_id, found))
            news.update([post.subject_id] if tx.is_news(at) else [])
    pushes.save_waves(tx.db, source, waves)
    reconcile_cases(tx, [subject_id for subject_id, _ in taken], news)
    return taken


def report_missed(tx: Transaction, actor: Actor, message: ChatMessage) -> int:
    """Open a case for a scam that was not flagged. Returns the case's id."""
    if message.by_app or not (post := _cite(tx, message, is_urgent=True)):
        raise ModbotError("That message has no member behind it, so no case can be opened.")
    own = new_detector(tx, message.platform).weigh(message)
    reasons = ("A moderator said that this is a scam.", *(own.reasons if own.flagged else ()))
    result = MessageResult(message.platform, message.id, "scam", "alert", None, reasons)
    result.points = -CERTAIN
    # It dates from now, so that an old message does not expire at once.
    found, community = Finding(message, tx.now, result), community_of(tx, message.platform)
    if _record(tx, community, post, found, tx.now):
        history.add(tx.db, tx.now, actor, "report", post.subject_id, "a scam that was missed")
        reconcile_cases(tx, [post.subject_id], [post.subject_id])
    subject = subjects.get(tx.db, post.subject_id)
    for case in (cases.of_subject(tx.db, id_) for id_ in (subject.id, subject.ring_id)):
        if case and case.status in ("open", "confirmed"):
            return case.id
    raise ModbotError("Moderators have already decided about that message. Undo that first.")


def _cite(tx: Transaction, message: ChatMessage, is_urgent: bool) -> Cite | None:
    if message.author is None:
        return None
    target = Target(message.platform, typeable(message.author, message.author))
    # A forgotten member is not collected again, but a new scam of theirs is still stopped.
    if not is_urgent and forgotten.holds(tx.db, target.prefix, key_of(target)):
        return None
    return Cite(
        subjects.ensure(tx.db, target).id,
        plain(message.id, 100),
        plain(message.channel or "", 100),
        registry.of(message.platform, Chat).message_url(message),
        message.author_name and plain(message.author_name, 80),
    )


def _record(tx: Transaction, community: Community, post: Cite, found: Finding, at: float) -> bool:
    """Whether there is new evidence."""
    result = found.result
    if cited.is_decided(tx.db, post):
        return False
    is_impostor, name = result.kind == "impostor", found.message.author_name or ""
    if is_impostor and not citing.cite_impostor(tx, post.subject_id, name, result.reasons[0], at):
        return False
    read = context_of(found.message, community, Memory())
    push = found.push or Push(found.message, "", at, read.marks, read.words, flagged=True)
    citing.keep(tx, post, structs.replace(push, at=at), read.reading)
    if found.campaign:
        return bool(citing.cite_member(tx, post, at, result, found.campaign, found.message))
    return is_impostor or bool(
        citing.cite_post(tx, post, at, result, -result.points, found.message)
    )
