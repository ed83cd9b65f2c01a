"""What moderators have decided about an account: bars, standing cases and dismissals."""

from typing import NamedTuple

from modbot.desk.core import Transaction
from modbot.detectors.players.finding import BEHAVIOUR, Finding, Kind, day
from modbot.store import cases, history, league, subjects
from modbot.store.league import Bar
from modbot.store.subjects import Subject
from modbot.targets import Target

# The finding that says the same as each kind of case.
_AS_FINDING: dict[str, Kind] = {
    "feeder": "feeding",
    **dict.fromkeys(("stomp", "funnel", "idle"), "bot_levelled"),
    **{kind: kind for kind in BEHAVIOUR},
}


class Dismissal(NamedTuple):
    at: float = 0
    # The kinds of finding that it was about.
    kinds: frozenset[str] = frozenset()

    def clears(self, finding: Finding) -> bool:
        return finding.kind in self.kinds and (finding.until or finding.since or 0) <= self.at


def dismissal_of(tx: Transaction, subject: Subject | None) -> Dismissal:
    """Clearing a player of feeding does not clear them of a finding that nobody had seen."""
    for subject_id in filter(None, (subject.id, subject.ring_id) if subject else ()):
        entry = history.standing(tx.db, "label", subject_id)
        if subject and entry and entry.verdict == "dismissed":
            cleared = league.kinds_cleared_by(tx.db, entry.id, subject.id)
            kinds = {_AS_FINDING.get(kind, kind) for kind in cleared} or {*BEHAVIOUR, "duplicate"}
            return Dismissal(entry.at, frozenset(kinds))
    return Dismissal()


def decided_findings(tx: Transaction, subject: Subject | None) -> list[Finding]:
    """Its bar, and what a standing case says."""
    if subject is None:
        return []
    bars = league.bars(tx.db, tx.now, subject.id)
    found = [Finding("barred", bar_sentence(bar), bar.barred_at) for bar in bars]
    for subject_id in (subject.id, subject.ring_id):
        case = cases.of_subject(tx.db, subject_id)
        if case and case.status in ("open", "confirmed") and case.kind in _AS_FINDING:
            state = f"Confirmed by {case.decided_by}" if case.verdict else "Has an open case"
            why = f"{state} ({day(case.decided_at or case.opened_at)}): {case.summary}."
            found.append(Finding(_AS_FINDING[case.kind], why))
        elif case and case.verdict == "confirmed":
            why = f"Confirmed as abuse by {case.decided_by} on {day(case.decided_at or tx.now)}."
            found.append(Finding("confirmed", why))
    return found


def disputes(tx: Transaction, subject: Subject) -> list[Finding]:
    """Second claims to the account. A verdict settles them, as does watching it afresh."""
    claims = history.of_action(tx.db, "conflict", subject.id, 3)
    settled = (history.standing(tx.db, action, subject.id) for action in ("label", "unwatch"))
    settled_by = max((entry.id for entry in settled if entry), default=0) if claims else 0
    open_ = (entry for entry in claims if entry.id > settled_by)
    return [Finding("duplicate", f"The account was {entry.detail}.") for entry in open_]


def bar_on(tx: Transaction, target: Target) -> Bar | None:
    subject = subjects.find(tx.db, target)
    return next(iter(league.bars(tx.db, tx.now, subject.id)), None) if subject else None


def is_confirmed(tx: Transaction, target: Target) -> bool:
    subject = subjects.find(tx.db, target)
    return subject is not None and cases.verdict_of(tx.db, subject.id) == "confirmed"


def bar_sentence(bar: Bar, with_reason: bool = True) -> str:
    end = f", until {day(bar.until)}" if bar.until else ""
    reason = f": {bar.reason.rstrip('.')}" if with_reason else ""
    return f"Barred by {bar.barred_by} on {day(bar.barred_at)}{end}{reason}."
