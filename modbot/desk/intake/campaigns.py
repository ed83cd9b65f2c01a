"""Turning campaigns into evidence, on any platform."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from zlib import crc32

from modbot.desk.cases.reconciling import is_exempt, verdict_on
from modbot.desk.core import EVIDENCE_LIFE, Transaction
from modbot.desk.moderation import scam_lists
from modbot.detectors.accounts.placeholders import own_words
from modbot.detectors.accounts.record import Account, Post, Profile
from modbot.detectors.campaigns.push import FRESH_ACCOUNT, Push, kind_of, push_of
from modbot.detectors.campaigns.tracker import LULL, WAITING_PER_MARK, CampaignTracker, Verdicts
from modbot.detectors.campaigns.wave import ACCOUNTS, SCAM_BURST, Wave
from modbot.detectors.copying.words import unquoted, written_at
from modbot.detectors.messages.content import ContentJudge
from modbot.detectors.messages.signals.impostor import Impostors
from modbot.detectors.text.sites import known_sites
from modbot.platforms import registry
from modbot.platforms.capabilities import Accounts
from modbot.store import evidence, subjects
from modbot.store.evidence import CERTAIN, Evidence
from modbot.store.scams import pushes
from modbot.store.scams.cited import Cite
from modbot.store.subjects import Subject
from modbot.units import DAY

# A site that members shared this long before a burst is no stranger's.
FAMILIAR_AFTER = 2 * DAY
FEW_POSTS = 5

_judge = lru_cache(maxsize=4)(lambda model, rules: ContentJudge(model, known_sites(), rules))


def content_judge(tx: Transaction, source: str) -> ContentJudge:
    judge: ContentJudge = _judge(tx.models.wording_model(), scam_lists.rules(tx, source))
    return judge


def take_pushes(
    tx: Transaction, seen: Sequence[tuple[Subject, Account]], profiles: bool
) -> list[Evidence]:
    """Returns the new evidence. Without `profiles`, the accounts are still to be fetched."""
    by_source = defaultdict(list)
    for subject, account in seen:
        by_source[subject.source].append((subject, account))
    items: list[Evidence] = []
    for source, authors in by_source.items():
        judge, is_trusted = content_judge(tx, source), tx.trusted(source)
        impostors = Impostors(judge.rules.own_names)
        new = []
        for subject, account in authors:
            if is_trusted(subject.key) or impostors.is_own(account.handle):
                continue
            found = list(_pushes(tx, judge, subject, account, profiles))
            impostor = impostors(account.handle)
            if (found or impostor) and is_exempt(tx, subject):
                continue
            if impostor:
                items += note_impostor(tx, subject.id, account.handle, impostor.reason, tx.now)
            new += [push for push in found if pushes.put(tx.db, push.origin, push, _expiry(push))]
        items += _follow(tx, source, new)
    return items


def note_impostor(
    tx: Transaction, subject_id: int, name: str, reason: str, at: float
) -> list[Evidence]:
    """Returns the evidence if it is new. A name that moderators have dismissed stays dismissed."""
    ref = f"impostor:{subject_id}:{crc32(name.encode(errors='replace'))}"
    item = Evidence(subject_id, ref, "impostor", at, CERTAIN, detail=evidence.detail([reason]))
    return [item] * evidence.add(tx.db, item)


def note_member(
    tx: Transaction, post: Cite, at: float, campaign: str, reasons: Sequence[str]
) -> list[Evidence]:
    """Returns the evidence if it is new."""
    subject = subjects.get(tx.db, post.subject_id)
    # A confirmed account must not draw others into a ring that is already decided.
    alone = verdict_on(tx, subject) == "confirmed"
    ref = f"campaign:{campaign}" + f":{subject.id}" * alone
    pushes.cite(tx.db, post, campaign, None, at + EVIDENCE_LIFE)
    detail = evidence.detail(reasons, [("Post", post.url)] if post.url else [])
    item = Evidence(subject.id, ref, "campaign", min(at, tx.now), CERTAIN, detail=detail)
    return [item] * evidence.add(tx.db, item)


def verdicts(tx: Transaction, source: str, marks: Collection[str] | None = None) -> Verdicts:
    found = Verdicts()
    for post in pushes.decided(tx.db, source, marks):
        push = post.push
        own_marks = [mark for mark in push.marks if kind_of(mark) != "raid"]
        if post.campaign and (post.is_rings or post.verdict == "confirmed"):
            found.decided.add(post.campaign)
        if post.verdict != "confirmed":
            found.cleared.update(own_marks if post.campaign and post.is_rings else ())
        elif (scam := post.cited or push.scam) or push.linked:
            wave = Wave("", push.at, push.words, push.linked, scam, confirmed=True)
            for mark in own_marks:
                found.confirmed.setdefault(mark, wave)
    found.cleared -= found.confirmed.keys()
    return found


def _pushes(
    tx: Transaction, judge: ContentJudge, subject: Subject, account: Account, profiles: bool
) -> Iterator[Push[Cite]]:
    platform = registry.of(subject.source, Accounts)
    timed = ((post, written_at(post) or 0) for post in account.posts)
    # Posts from the future would all seem to come at once.
    recent = [(post, at) for post, at in timed if tx.horizon < at < tx.now + DAY]
    known = (tx.fetched_account(subject.id) if recent and not profiles else None) or account
    for post, at in recent:
        reading = judge.read(unquoted(own_words(post.text or "")) if _is_own(post) else "")
        if post.urls and _is_own(post):
            # These are where the text's wrapped links lead.
            own = [link for link in reading.links if link.shown or link.standing != "host"]
            reading.links = own + judge.read(" ".join(post.urls)).links
        signals = judge.signals(reading) if reading.leads_away else []
        if post.kind == "submission" and post.urls:
            # Everyone who submits an article repeats its headline.
            reading.words = []
        cite = Cite(subject.id, post.id or f"{at:.0f}", url=platform.post_url(post))
        fresh = _is_fresh(known, at, whole=profiles)
        if push := push_of(cite, str(subject.id), min(at, tx.now), reading, signals, fresh):
            yield push


def _is_fresh(account: Account, at: float, whole: bool) -> bool | None:
    """None for one with next to no posts. Unless it is `whole`, its posts are still to be read."""
    profile = account.profile or Profile()
    if profile.created_at and at - profile.created_at.timestamp() < FRESH_ACCOUNT:
        return True
    written = profile.statuses_count
    if written is None and not whole:
        return False
    return None if max(written or 0, len(account.posts)) < FEW_POSTS else False


def _is_own(post: Post) -> bool:
    return not (post.is_repost or (post.text or "").startswith("RT @"))


def _expiry(push: Push[Cite]) -> float:
    return push.at + (EVIDENCE_LIFE if push.linked or push.scam else SCAM_BURST)


def _follow(tx: Transaction, source: str, new: list[Push[Cite]]) -> list[Evidence]:
    """Runs the tracker over the new posts, with what is stored about their marks."""
    new.sort(key=lambda push: push.at)
    spans: dict[str, tuple[float, float]] = {}
    for push in new:
        spans |= {mark: (spans.get(mark, (push.at,))[0], push.at) for mark in push.marks}
    if not spans:
        return []
    tracker: CampaignTracker[Cite] = CampaignTracker(most_marks=None)
    tracker.verdicts = verdicts(tx, source, spans)
    posts = {push.origin: push for push in new}
    suspect = {m for p in new if p.linked or p.scam or p.fresh for m in p.marks}
    for mark in suspect:
        first, last = spans[mark]
        most = WAITING_PER_MARK + len(new)
        for push in pushes.waiting(
            tx.db, source, mark, first - SCAM_BURST, last + SCAM_BURST, most
        ):
            posts.setdefault(push.origin, push)
        if kind_of(mark) != "text" and (
            pushes.honest_sharers(tx.db, mark, first - FAMILIAR_AFTER, 50) >= ACCOUNTS
        ):
            tracker.familiar.add(mark)
    marks = {mark for push in posts.values() for mark in push.marks}
    tracker.waves.update(pushes.waves(tx.db, source, new[0].at - LULL, marks))
    items = []
    # The stored ones are played again in their order, since a post can arrive after later ones.
    for push in sorted(posts.values(), key=lambda push: push.at):
        for join in tracker.add(push):
            post = join.push
            items += note_member(tx, post.origin, post.at, join.wave.campaign, join.reasons)
    pushes.save_waves(tx.db, source, tracker.waves)
    return items
