"""Which cases notify moderators, and when."""

from statistics import median

from modbot.desk.cases.kinds import KINDS
from modbot.desk.core import Transaction
from modbot.desk.operations.pausing import paused_sources
from modbot.platforms import registry
from modbot.store import cases, outbox
from modbot.store.cases import Case
from modbot.units import DAY, MINUTE

# An urgent case that goes on after this long a pause is news again.
_LULL = 30 * MINUTE
_URGENT = [name for name, kind in KINDS.items() if kind.urgent]


def reoffended(tx: Transaction, case: Case, quiet: bool) -> None:
    """New evidence puts a case in line for its alert or, having had it, earns a daily reply."""
    is_back = case.kind in _URGENT and tx.now - case.updated_at > _LULL
    case.updated_at = tx.now
    if case.status == "confirmed" or ((case.watched or is_back) and case.alert == "sent"):
        seen_again(tx, case, f"Seen again. {case.summary}.")
    elif case.alert != "sent" and (case.watched or not quiet):
        case.alert = "waiting"


def seen_again(tx: Transaction, case: Case, text: str) -> None:
    """Once a day, whatever the budget. Where the case has no alert yet, this becomes it."""
    is_held = tx.now < case.snoozed_until or case.source in paused_sources(tx)
    if abs(tx.now - case.replied_at) >= DAY and not is_held:
        case.replied_at, case.alert = tx.now, "sent"
        outbox.add(tx.db, tx.now, "reply", case.id, text=text)


def release(tx: Transaction) -> None:
    """Alert on every watched or urgent case in line, and on strangers as far as the budget goes."""
    for source in set(registry.sources()) - paused_sources(tx):
        for case in cases.pressing(tx.db, source, tx.now, _URGENT):
            _alert(tx, case)
        for case in _within_budget(tx, source):
            outbox.spend_budget(tx.db, source, tx.now, case.strength)
            _alert(tx, case)


def _within_budget(tx: Transaction, source: str) -> list[Case]:
    budget = tx.config.alerts.per_day
    spent = outbox.budget_spent(tx.db, source, tx.now - DAY, tx.now + DAY)
    if len(spent) >= budget:
        return []
    strongest = cases.waiting(tx.db, source, tx.now, budget - len(spent))
    if 2 * len(spent) < budget:
        return strongest
    # Tonight's case may be the day's strongest, so the second half of the budget goes at once
    # only to cases as strong as the usual alert, and to the rest at an even pace.
    usual = median(strength for _, strength in spent)
    overdue = tx.now - max(at for at, _ in spent) >= DAY / budget
    return [case for case in strongest if case.strength >= usual] or strongest[:overdue]


def _alert(tx: Transaction, case: Case) -> None:
    case.alert = "sent"
    cases.save(tx.db, case)
    outbox.add(tx.db, tx.now, "alert", case.id)
