"""Judging the posts of a subreddit or an X feed as a chat's messages are, alone and together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from modbot.desk.cases.reconciling import is_exempt
from modbot.desk.core import Transaction
from modbot.desk.intake import citing
from modbot.desk.intake.messages import community_of, memory_of
from modbot.desk.reports.report import Basis, Link, Report
from modbot.detectors.accounts.placeholders import own_words
from modbot.detectors.accounts.record import Account, Post, Profile
from modbot.detectors.campaigns.marks import Mark
from modbot.detectors.campaigns.memory import Memory
from modbot.detectors.campaigns.push import Push
from modbot.detectors.campaigns.tracker import HELD, HELD_PER_MARK, LULL, CampaignTracker
from modbot.detectors.copying.words import unquoted, written_at
from modbot.detectors.messages.context import Community, Context
from modbot.detectors.messages.detector import as_member, weigh
from modbot.detectors.messages.pushing import push_of
from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.messages.signals.impostor import Impostors
from modbot.detectors.messages.signals.listed import without_allowed
from modbot.platforms import registry
from modbot.platforms.capabilities import Accounts
from modbot.store import subjects
from modbot.store.evidence import CERTAIN, Evidence
from modbot.store.scams import cited, pushes
from modbot.store.scams.cited import Cite
from modbot.store.subjects import Subject
from modbot.targets import target_of
from modbot.units import DAY, count


def take_pushes(
    tx: Transaction, seen: Sequence[tuple[Subject, Account]], profiles: bool
) -> list[Evidence]:
    """Returns the new evidence. Without `profiles`, the accounts are still to be fetched."""
    by_source = defaultdict(list)
    for subject, account in seen:
        by_source[subject.source].append((subject, account))
    items: list[Evidence] = []
    for source, authors in by_source.items():
        community, is_trusted = community_of(tx, source), tx.trusted(source)
        impostors, posts = community.prepared(Impostors), []
        for subject, account in authors:
            if is_trusted(subject.key) or impostors.is_own(account.handle):
                continue
            found = list(_posts(tx, community, subject, account, profiles))
            impostor = impostors(account.handle)
            if (found or impostor) and is_exempt(tx, subject):
                continue
            if impostor:
                name = account.handle
                items += citing.cite_impostor(tx, subject.id, name, impostor.reason, tx.now)
            posts += found
        items += _judge(tx, source, posts) if posts else []
    return items


def add_scams(tx: Transaction, report: Report) -> None:
    """To a check of an account: which of its stored posts would be flagged. It opens no case."""
    subject = subjects.find(tx.db, target_of(report.subject))
    account = subject and tx.fetched_account(subject.id)
    is_accused = report.status in ("open", "confirmed") or report.accused_in_ring
    if not (subject and account) or is_accused or tx.trusted(subject.source)(subject.key):
        return
    posts = _posts(tx, community_of(tx, subject.source), subject, account, profiles=True)
    if found := [(cite, result) for cite, post in posts if (result := weigh(post)).flagged]:
        worst = max((result for _, result in found), key=lambda result: result.points)
        report.offer(Basis.MODEL, worst.category or "scam", count(len(found), "flagged post"))
        report.reasons[:0], report.rules[:0] = worst.reasons, worst.rules
        report.links += [Link("Flagged post", cite.url) for cite, _ in found[:3] if cite.url]


def _posts(
    tx: Transaction, community: Community, subject: Subject, account: Account, profiles: bool
) -> Iterator[tuple[Cite, Context]]:
    platform = registry.of(subject.source, Accounts)
    # Posts from the future would all seem to come at once.
    recent = [post for post in account.posts if tx.horizon < (written_at(post) or 0) < tx.now + DAY]
    known = (tx.fetched_account(subject.id) if recent and not profiles else None) or account
    for post in recent:
        if found := context_of(post, community):
            found.at = min(written_at(post) or 0, tx.now)
            found.message.author_created_at = (known.profile or Profile()).created_at
            found.is_in_timeline = profiles and len(account.posts) > 1
            yield Cite(subject.id, post.id or f"{found.at:.0f}", url=platform.post_url(post)), found


def context_of(post: Post, community: Community) -> Context | None:
    """None unless the author's own words lead a reader away, as a scam among strangers has to."""
    if post.is_repost or (post.text or "").startswith("RT @"):
        return None
    text = unquoted(own_words(post.text or ""))
    reading = community.read(text)
    if post.urls:
        # These are where the text's wrapped links lead.
        own = [link for link in reading.links if link.shown or link.standing != "host"]
        reading.links = own + community.read(" ".join(post.urls)).links
    if not without_allowed(reading, community).leads_away:
        return None
    return Context(ChatMessage("", "", text), reading, 0, community)


def _judge(tx: Transaction, source: str, posts: list[tuple[Cite, Context]]) -> list[Evidence]:
    memory = memory_of(tx, source, {mark for _, post in posts for mark in post.marks})
    items, new = [], []
    for cite, post in sorted(posts, key=lambda each: each[1].at):
        post.memory, post.posted = memory, partial(_posted_by_others, tx, source, cite, post.at)
        result = weigh(post)
        push = push_of(cite, str(cite.subject_id), post, result)
        if push and pushes.put(tx.db, cite, push, push.at + HELD):
            new.append(push)
        if push and result.flagged and not cited.is_decided(tx.db, cite):
            citing.keep(tx, cite, push, post.reading)
            # The limit that is tuned here is about bots, so it has no say.
            items += citing.cite_post(tx, cite, push.at, result, CERTAIN)
    return items + (_follow(tx, source, new, memory) if new else [])


def _posted_by_others(
    tx: Transaction, source: str, own: Cite, at: float, mark: Mark
) -> list[Push[Cite]]:
    """Nobody's, if the author has been flagged for it too: they are then no reporter."""
    found = pushes.with_mark(tx.db, source, mark, at - HELD, at, HELD_PER_MARK)
    is_own = any(push.flagged and push.origin.subject_id == own.subject_id for push in found)
    return [] if is_own else found


def _follow(tx: Transaction, source: str, new: list[Push[Cite]], memory: Memory) -> list[Evidence]:
    """Runs the tracker over the new posts, with what is stored about their marks."""
    new.sort(key=lambda push: push.at)
    spans: dict[Mark, tuple[float, float]] = {}
    for push in new:
        if push.flagged or push.pitches or push.is_new:
            spans |= {mark: (spans.get(mark, (push.at,))[0], push.at) for mark in push.marks}
    posts = {push.origin: push for push in new}
    for mark, (first, last) in spans.items():
        most = HELD_PER_MARK + len(new)
        for push in pushes.with_mark(tx.db, source, mark, first - HELD, last + HELD, most):
            posts.setdefault(push.origin, push)
    tracker: CampaignTracker[Cite] = CampaignTracker(most_marks=float("inf"))
    tracker.memory = memory
    marks = {mark for push in posts.values() for mark in push.marks}
    tracker.waves.update(pushes.waves(tx.db, source, new[0].at - LULL, marks))
    community, items = community_of(tx, source), []
    # The stored ones are played again in their order, since a post can arrive after later ones.
    for push in sorted(posts.values(), key=lambda push: push.at):
        for join in tracker.add(push):
            cite, at = join.push.origin, join.push.at
            result = as_member(join, ChatMessage(source, cite.post, ""), community)
            if result.flagged:
                items += citing.cite_member(tx, cite, at, result, join.campaign)
    pushes.save_waves(tx.db, source, tracker.waves)
    return items
