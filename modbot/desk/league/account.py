"""What is stored about one account, and what moderators have decided about it."""

from typing import NamedTuple

from modbot.desk.core import Transaction
from modbot.detectors.players.finding import BEHAVIOUR, Finding, Kind, day
from modbot.store import cases, history, league, sign_ups, subjects, watches
from modbot.store.sign_ups import SignedUp
from modbot.targets import Target

BARRED_ELSEWHERE = "Another account of the same player is barred."
# The finding that says the same as each kind of case.
_AS_FINDING: dict[str, Kind] = {
    "feeder": "feeding",
    **dict.fromkeys(("stomp", "funnel", "idle"), "bot_levelled"),
    **{kind: kind for kind in BEHAVIOUR},
}
# The id of what is not stored, under which every query finds nothing.
_NOBODY = -1


class Dismissal(NamedTuple):
    at: float = 0
    # The kinds of finding that it was about.
    kinds: frozenset[str] = frozenset()

    def clears(self, finding: Finding) -> bool:
        return finding.kind in self.kinds and (finding.until or finding.since or 0) <= self.at


def division_of(tx: Transaction, signed: SignedUp) -> str:
    """The row's, or else its first account's. An alternate may be in another by its own row."""
    entered = (
        each.division for it in signed.accounts[:1] for each in Account(tx, it).entrants[-1:]
    )
    return tx.config.league.division(signed.division or next(entered, ""))


class Account:
    def __init__(self, tx: Transaction, target: Target) -> None:
        self.tx, self.target, self.subject = tx, target, subjects.find(tx.db, target)
        self.id = self.subject.id if self.subject else _NOBODY
        self.ring_id = (self.subject.ring_id if self.subject else None) or _NOBODY
        self.watch, self.entrants = watches.get(tx.db, self.id), league.entrants(tx.db, self.id)
        self.bar = next(iter(league.bars(tx.db, tx.now, self.id)), None)

    @property
    def stored(self) -> league.Player:
        return league.player(self.tx.db, self.id)

    @property
    def sign_ups(self) -> list[SignedUp]:
        """Those that still count, the latest first."""
        found = sign_ups.naming(self.tx.db, self.target)
        return [each for each in found if self.entrants or each.at > self.tx.horizon]

    @property
    def sign_up(self) -> SignedUp:
        """The one that stands. Nobody loses their own by being called somebody's alternate."""
        found = self.sign_ups or [SignedUp([self.target])]
        own = next((each for each in found if each.main == self.target), None)
        return own if own and not own.is_same_person(found[0]) else found[0]

    @property
    def is_confirmed(self) -> bool:
        return cases.verdict_of(self.tx.db, self.id) == "confirmed"

    @property
    def dismissal(self) -> Dismissal:
        """Clearing a player of feeding does not clear them of a finding that nobody had seen."""
        for subject_id in (self.id, self.ring_id):
            entry = history.standing(self.tx.db, "label", subject_id)
            if entry and entry.verdict == "dismissed":
                cleared = league.kinds_cleared_by(self.tx.db, entry.id, self.id)
                kinds = {_AS_FINDING.get(kind, kind) for kind in cleared}
                return Dismissal(entry.at, frozenset(kinds or {*BEHAVIOUR, "duplicate"}))
        return Dismissal()

    @property
    def decided(self) -> list[Finding]:
        """Its bar, and what a standing case says."""
        found = [Finding("barred", self.bar.in_full, self.bar.barred_at)] if self.bar else []
        for subject_id in (self.id, self.ring_id):
            case = cases.of_subject(self.tx.db, subject_id)
            if case and case.status in ("open", "confirmed") and case.kind in _AS_FINDING:
                state = f"Confirmed by {case.decided_by}" if case.verdict else "Has an open case"
                why = f"{state} ({day(case.decided_at or case.opened_at)}): {case.summary}."
                found.append(Finding(_AS_FINDING[case.kind], why))
            elif case and case.verdict == "confirmed":
                why = f"Confirmed as abuse by {case.decided_by} on {day(case.decided_at or 0)}."
                found.append(Finding("confirmed", why))
        return found

    @property
    def disputes(self) -> list[Finding]:
        """Second claims to the account. A verdict settles them, as does watching it afresh."""
        claims = history.of_action(self.tx.db, "conflict", self.id, 3)
        settled = (history.standing(self.tx.db, act, self.id) for act in ("label", "unwatch"))
        settled_by = max((entry.id for entry in settled if entry), default=0) if claims else 0
        open_ = (entry for entry in claims if entry.id > settled_by)
        return [Finding("duplicate", f"The account was {entry.detail}.") for entry in open_]
