"""Turning what has changed about a member into evidence, so that it alerts as any case does."""

from collections.abc import Sequence

from modbot.desk.cases.reconciling import reconcile_cases
from modbot.desk.core import Transaction
from modbot.desk.league.account import Account
from modbot.desk.league.rules import findings_of
from modbot.desk.reports.matches import link_to
from modbot.detectors.players.confirmation import NEEDS_MATCHES
from modbot.detectors.players.finding import BEHAVIOUR, Finding
from modbot.store import evidence, league
from modbot.store.evidence import CERTAIN, Evidence
from modbot.store.league import PlayerRecord
from modbot.targets import Target
from modbot.units import DAY

# These hold for a while and then pass; a finding about behaviour is told once.
_STATES = ("private", "over_rank", "rank_mismatch")
# New games can move the date of one event by this much.
_DRIFT = 45 * DAY


def notice(account: Account, record: PlayerRecord, told: list[Finding] | None) -> list[Finding]:
    """Returns what moderators have now been told. Vetting tells them too, without an alert."""
    tx, found = account.tx, findings_of(account, record, account.sign_up)
    found = [it for it in found if it.kind in (*BEHAVIOUR, *_STATES) and it.strength != "weak"]
    new = [finding for finding in found if not any(_same(finding, old) for old in told or ())]
    if told is None:
        new = [finding for finding in new if finding.kind != "private"]
    cased = {finding.kind for finding in account.decided} & set(NEEDS_MATCHES)
    # Its matches have made a case that says the same.
    new = [finding for finding in new if finding.kind not in cased]
    if account.watch:
        passed = set(_STATES) - {finding.kind for finding in found}
        if sum(league.withdraw_evidence(tx.db, account.id, kind) for kind in passed) or new:
            add_findings(tx, account.id, new)
    past = [old for old in told or () if old.kind not in _STATES]
    return found + [old for old in past if not any(_same(finding, old) for finding in found)]


def add_findings(tx: Transaction, subject_id: int, findings: Sequence[Finding]) -> None:
    for finding in findings:
        links = [link for id_ in finding.matches for link in link_to(Target("match", str(id_)))]
        # A ref of its own, since accounts that share refs become a ring.
        ref = f"{finding.kind}:{subject_id}:{tx.now:.0f}"
        detail = evidence.detail([finding.reason], links, rules=finding.rules)
        evidence.add(tx.db, Evidence(subject_id, ref, finding.kind, tx.now, CERTAIN, detail=detail))
    reconcile_cases(tx, [subject_id], [subject_id] if findings else [])


def _same(finding: Finding, old: Finding) -> bool:
    if finding.kind != old.kind or finding.kind in (*_STATES, "smurf"):
        return finding.kind == old.kind
    since, earlier = finding.since or 0, old.since or 0
    drift = _DRIFT if finding.kind in ("changed_hands", "boosted") else 0
    return since <= (old.until or earlier) + drift and earlier <= (finding.until or since) + drift
