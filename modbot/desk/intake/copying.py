"""Turning what several accounts post alike into evidence."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, partial
from itertools import chain

from modbot.desk.cases.reconciling import reconcile_cases
from modbot.desk.core import Transaction
from modbot.desk.intake.amplification import take_reposters
from modbot.desk.intake.campaigns import take_pushes
from modbot.detectors.accounts.record import Account
from modbot.detectors.copying import sharing
from modbot.detectors.copying.sharing import Copy, SharedText
from modbot.platforms import naming, registry
from modbot.platforms.capabilities import Accounts
from modbot.platforms.naming import key_of
from modbot.store import cases, evidence, outbox, posts, subjects
from modbot.store.evidence import CERTAIN, Evidence
from modbot.store.subjects import Subject
from modbot.units import duration

_Partners = Callable[[int], dict[int, list[Copy]]]


class Findings:
    """The accounts whose cases need reconciling, and those of them that have new evidence."""

    def __init__(self) -> None:
        self.changed: set[int] = set()
        self.reoffended: set[int] = set()

    def add(self, tx: Transaction, new: Iterable[Evidence]) -> None:
        for item in new:
            self.changed.add(item.subject_id)
            if tx.is_news(item.at):
                self.reoffended.add(item.subject_id)


def take_posts(
    tx: Transaction, seen: Sequence[tuple[Subject, Account]], profiles: bool = True
) -> Findings:
    """Index the posts, and bring the evidence of everyone they concern up to date."""
    authors, families, reposters = set(), set(), []
    for subject, account in seen:
        if known := posts.add(
            tx.db, subject.id, account, tx.now, registry.of(subject.source, Accounts).post_url
        ):
            authors.add(subject.id)
            families |= known
        has_reposts = registry.of(subject.source, Accounts).has_reposts
        if has_reposts and posts.add_reposts(tx.db, subject.id, account, tx.now):
            reposters.append(subject.id)
    # A post can turn an original into a copy, or a copy into a copypasta.
    for family in families:
        authors.update(use.author for use in posts.first_uses(tx.db, family))
    findings = Findings()
    _weigh_texts(tx, authors, findings)
    findings.add(tx, take_reposters(tx, reposters))
    findings.add(tx, take_pushes(tx, seen, profiles))
    return findings


def sight_posts(tx: Transaction, seen: Sequence[tuple[Subject, Account]]) -> None:
    """For posts whose authors are not being judged just now."""
    findings = take_posts(tx, seen, profiles=False)
    reconcile_cases(tx, findings.changed, findings.reoffended)


def forget_posts(tx: Transaction, subject: Subject) -> set[int]:
    """Also takes the account's links out of others' evidence. Returns whom to reconcile."""
    others = posts.sharing_with(tx.db, subject.id)
    families = {text.family for text in posts.shared_texts(tx.db, subject.id)}
    posts.remove(tx.db, subject.id, [subject.key, key_of(subject.target)])
    findings = Findings()
    _weigh_texts(tx, others, findings, families)
    for other in findings.changed:
        for subject_id in (other, subjects.get(tx.db, other).ring_id):
            if case := cases.of_subject(tx.db, subject_id):
                outbox.add(tx.db, tx.now, "edit", case.id)
    return findings.changed


def _weigh_texts(
    tx: Transaction, authors: Collection[int], findings: Findings, forgotten: Collection[int] = ()
) -> None:
    """`forgotten` are texts that a forgotten account posted."""
    if not authors:
        return
    trusted_on = cache(tx.trusted)
    texts_of = cache(partial(posts.shared_texts, tx.db))
    partners_of = cache(lambda author: sharing.partners(texts_of(author)))
    queue, queued = sorted(authors), set(authors)
    for author in queue:
        subject = subjects.get(tx.db, author)
        if registry.of(subject.source, Accounts).shared_text == "copier":
            is_trusted = trusted_on(subject.source)(subject.key)
            items = [] if is_trusted else _copies(tx, author, texts_of(author))
        elif items := _shared_posts(tx, author, partners_of):
            queue += sorted(partners_of(author).keys() - queued)
            queued.update(partners_of(author))
        # Evidence outlives the index: a copy does not become innocent when its original drops out.
        indexed = {text.family for text in texts_of(author)}
        for ref in _record(tx, author, "copy", items, findings):
            family = int(ref.split(":")[1])
            if family in indexed or family in forgotten:
                posts.withdraw_evidence(tx.db, author, ref, even_kept=family in forgotten)
                findings.changed.add(author)


def _copies(tx: Transaction, author: int, texts: list[SharedText]) -> list[Evidence]:
    items = []
    for pair in sharing.repeated_copies(texts, posts.texts_written(tx.db, author)):
        lag = duration((pair.copy.posted_at or 0) - (pair.original.posted_at or 0))
        reason = f"Posted someone else's text, the same or lightly reworded, {lag} after them."
        # A ref of its own: two accounts that copy the same comments need not know each other.
        ref = f"copy:{pair.family}:{author}"
        items.append(_copy_evidence(tx, ref, pair, reason, ("Copy", "Original")))
    return items


def _shared_posts(tx: Transaction, author: int, partners_of: _Partners) -> list[Evidence]:
    partners = partners_of(author)
    # Two accounts alone are more often one person's, or two colleagues'.
    if len(partners) == 1 and len(partners_of(min(partners))) < sharing.RING_ACCOUNTS - 1:
        return []
    if sharing.is_source(chain.from_iterable(partners.values())):
        return []
    by_text = {pair.family: pair for pairs in reversed(partners.values()) for pair in pairs}
    reason = "Several accounts keep posting the same or lightly reworded texts."
    return [
        _copy_evidence(tx, f"copy:{family}", pair, reason, ("Post", "Same text"))
        for family, pair in by_text.items()
    ]


def _copy_evidence(
    tx: Transaction, ref: str, pair: Copy, reason: str, labels: tuple[str, str]
) -> Evidence:
    links = [
        (label, use.url) if use.url else (f"{label} (author)", _page_of(tx, use.author))
        for label, use in zip(labels, (pair.copy, pair.original), strict=True)
    ]
    detail = evidence.detail([reason], [(label, url) for label, url in links if url])
    at = min(pair.copy.posted_at or tx.now, tx.now)
    return Evidence(pair.copy.author, ref, "copy", at, CERTAIN, detail=detail)


def _page_of(tx: Transaction, subject_id: int) -> str | None:
    return naming.page_of(subjects.get(tx.db, subject_id).target)


def _record(
    tx: Transaction, author: int, kind: str, items: list[Evidence], findings: Findings
) -> set[str]:
    """Returns the refs of the account's other evidence of this kind."""
    stored = posts.evidence_details(tx.db, author, kind)
    for item in items:
        if item.ref not in stored:
            if item.at > tx.horizon and evidence.add(tx.db, item):
                findings.add(tx, [item])
        elif stored[item.ref] != item.detail:
            posts.reword_evidence(tx.db, item)
            findings.changed.add(author)
    return stored.keys() - {item.ref for item in items}
