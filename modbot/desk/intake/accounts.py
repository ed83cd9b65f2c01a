"""Taking in accounts: judge them, and count the sighting."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache

from modbot.desk.cases.reconciling import reconcile_cases, verdict_on
from modbot.desk.core import Transaction
from modbot.desk.intake.copying import take_posts
from modbot.desk.intake.identity import identify
from modbot.desk.intake.judging import judge_accounts
from modbot.desk.reports.building import forgotten_report, subject_report
from modbot.desk.reports.report import Report
from modbot.detectors.accounts.record import Account, Post
from modbot.detectors.accounts.result import AccountResult
from modbot.platforms import registry
from modbot.platforms.capabilities import Accounts
from modbot.store import accounts, cases, evidence, subjects, usage
from modbot.store.evidence import Evidence
from modbot.store.subjects import Subject
from modbot.targets import Target
from modbot.units import DAY, HOUR, utc_day


def take_accounts(
    tx: Transaction,
    batch: Sequence[Account],
    *,
    sighted: bool = True,
    live: bool = True,
    noticed: Post | None = None,
) -> list[AccountResult]:
    """Judge and store. Only a sighting is evidence: a moderator's check accuses nobody.

    Records that are not `live` date from when they were observed. `noticed` is the post that
    brought a single account to notice.
    """
    results = judge_accounts(tx, batch, keep_features=True)
    # A live source leaves the trusted out before it fetches them, but a file holds everybody.
    trusted_on = cache(tx.trusted)
    stored: set[int] = set()
    reoffended: set[int] = set()
    with_posts: list[tuple[Subject, Account]] = []
    for account, result in zip(batch, results, strict=True):
        at = tx.now if live else observed_at(account, tx.now)
        subject = identify(tx, account, None if live else at)
        if subject is None:
            continue
        if sighted and account.posts and at > tx.horizon:
            with_posts.append((subject, account))
        earlier = None if live else accounts.get(tx.db, subject.id)
        # A time in the future came from a wrong clock.
        if earlier and at < earlier.scored_at <= tx.now + HOUR:
            continue
        links = post_links(account.platform, result.examples)
        accounts.put(tx.db, subject.id, account, result, at, tx.now, links)
        usage.add(tx.db, utc_day(tx.now), f"{account.platform} accounts scored", 1)
        stored.add(subject.id)
        if not sighted and result.weight is not None:
            rescore_sighting(tx, subject.id, result.weight, may_accuse=False)
        elif sighted and at > tx.horizon and (live or not trusted_on(subject.source)(subject.key)):
            is_new = _note_sighting(tx, subject, at, noticed) or _is_back(tx, subject, account)
            reoffended.update([subject.id] if is_new and tx.is_news(at) else [])
    # A later record of the batch may have merged or erased an earlier one's subject.
    remaining = {subject.id for subject in subjects.with_ids(tx.db, (s.id for s, _ in with_posts))}
    found = take_posts(tx, [pair for pair in with_posts if pair[0].id in remaining])
    reconcile_cases(tx, found.changed | stored, found.reoffended | reoffended)
    return results


def post_links(source: str, posts: Sequence[tuple[str, Post]]) -> list[tuple[str, str]]:
    platform = registry.of(source, Accounts)
    return [(label, url) for label, post in posts if (url := platform.post_url(post))]


def observed_at(account: Account, now: float) -> float:
    """A file that does not say dates from its newest post, and else from now."""
    moment = account.observed_at or _newest_post(account)
    return min(moment.timestamp(), now) if moment else now


def check_account(tx: Transaction, account: Account) -> Report:
    """Judge and store an account that a moderator asked about."""
    take_accounts(tx, [account], sighted=False)
    if subject := identify(tx, account):
        return subject_report(tx, subject)
    return forgotten_report(Target(account.platform, account.handle))


def sight_again(tx: Transaction, subject: Subject, noticed: Post | None = None) -> None:
    """Count a new post by an account on its stored judgement."""
    is_new = _note_sighting(tx, subject, tx.now, noticed) or verdict_on(tx, subject) == "confirmed"
    reconcile_cases(tx, [subject.id], [subject.id] if is_new else [])


def rescore_sighting(
    tx: Transaction, subject_id: int, weight: float, may_accuse: bool = True
) -> None:
    """Put a new weight on the latest sighting. What only a check has seen can clear, not accuse."""
    sighting, judgement = evidence.latest(tx.db, subject_id, "bot"), accounts.get(tx.db, subject_id)
    if sighting is None or judgement is None:
        return
    may_accuse = may_accuse and judgement.scored_at <= sighting.at
    is_flagged = sighting.score < tx.tuning.limit(subjects.get(tx.db, subject_id).source)
    if may_accuse or is_flagged or -weight > sighting.score:
        evidence.rescore_latest(tx.db, subject_id, "bot", -weight)


def _newest_post(account: Account) -> datetime | None:
    return max(filter(None, (post.created_at for post in account.posts)), default=None)


def _is_back(tx: Transaction, subject: Subject, account: Account) -> bool:
    """A confirmed account counts whatever the model says, but only if it has been active."""
    if account.unavailable or verdict_on(tx, subject) != "confirmed":
        return False
    case, newest = cases.of_subject(tx.db, subject.id), _newest_post(account)
    since = max(tx.now - DAY, ((case and case.decided_at) or 0) - HOUR)
    return newest is None or newest.timestamp() > since


def _note_sighting(tx: Transaction, subject: Subject, at: float, noticed: Post | None) -> bool:
    """Whether it is the day's first as a bot. Humans are noted too, for tuning previews."""
    judgement = accounts.get(tx.db, subject.id)
    if judgement is None or judgement.weight is None:
        return False
    limit = tx.tuning.limit(subject.source)
    score = -judgement.weight
    ref = f"seen:{subject.id}:{utc_day(at)}"
    earlier = evidence.of_event(tx.db, ref)
    links = post_links(
        subject.source, [("Post that brought it to notice", noticed)] if noticed else []
    )
    detail = evidence.detail([], links) if links else None
    evidence.put_sighting(tx.db, Evidence(subject.id, ref, "bot", at, score, detail=detail))
    return score < limit and not any(item.score < limit for item in earlier)
