"""Acting on a case as a button does: by its number, and only if it still is as it was shown."""

import hashlib

from modbot.desk import labels
from modbot.desk.core import Actor, Transaction
from modbot.desk.labels import AlreadyDecidedError, Verdict
from modbot.desk.report import Report
from modbot.desk.suspects import Dossier, dossier
from modbot.errors import NotFoundError
from modbot.store import cases, outbox, subjects
from modbot.store.cases import Case
from modbot.targets import Target


def verdict_stamp(shown: Report | Case) -> str:
    """Tells one verdict from the next, so that two clicks on Undo take back only one."""
    verdict = f"{shown.verdict} {shown.decided_by} {shown.decided_at}"
    return hashlib.sha256(verdict.encode()).hexdigest()[:8]


def decide(tx: Transaction, actor: Actor, case_id: int, verdict: Verdict) -> None:
    _, target = _find(tx, case_id)
    labels.label(tx, actor, [target], verdict, overrule=False)
    outbox.mark_redrawn(tx.db, case_id)


def undo(tx: Transaction, actor: Actor, case_id: int, stamp: str) -> None:
    case, target = _find(tx, case_id)
    if verdict_stamp(case) != stamp:
        raise AlreadyDecidedError("That verdict was already undone or replaced; nothing changed.")
    labels.undo(tx, actor, target)
    outbox.mark_redrawn(tx.db, case_id)


def snooze(tx: Transaction, actor: Actor, case_id: int, seconds: float) -> None:
    _, target = _find(tx, case_id)
    labels.snooze(tx, actor, target, seconds)
    outbox.mark_redrawn(tx.db, case_id)


def case_dossier(tx: Transaction, case_id: int) -> Dossier:
    _, target = _find(tx, case_id)
    return dossier(tx, target)


def _find(tx: Transaction, case_id: int) -> tuple[Case, Target]:
    case = cases.get(tx.db, case_id)
    if case is None:
        raise NotFoundError("That case no longer exists: it was forgotten or pruned.")
    return case, subjects.get(tx.db, case.subject_id).target
