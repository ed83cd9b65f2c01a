"""What is stored, as plain rows."""

from typing import Any, Literal

from msgspec.structs import asdict

from modbot.desk.cases import suspects
from modbot.desk.core import Transaction
from modbot.desk.moderation import watching
from modbot.desk.reports.building import find_case
from modbot.files.list_columns import MEMBER_PREFIX
from modbot.platforms.naming import key_of
from modbot.store import accounts, history, subjects
from modbot.targets import target_of
from modbot.units import utc_stamp

Table = Literal["cases", "labels", "watches", "history"]
Row = dict[str, Any]

COLUMNS: dict[Table, tuple[str, ...]] = {
    "cases": (*suspects.Suspect.__struct_fields__, "reason", "notes"),
    "labels": ("subject", "verdict", "kind", "note", "decided_by", "fixed_id"),
    "watches": ("account", "member", "member_id", "added_at", "problem", "fixed_id"),
    "history": ("at", "actor", "via", "action", "subject", "detail", "note", "undone"),
}


def case_row(suspect: suspects.Suspect) -> Row:
    times = {"opened_at": utc_stamp(suspect.opened_at), "updated_at": utc_stamp(suspect.updated_at)}
    return asdict(suspect) | times


def export(tx: Transaction, table: Table) -> list[Row]:
    """Labels and watches come in the form that `label` and `watch` read back."""
    rows: list[Row]
    if table == "history":
        entries = reversed(suspects.audit_log(tx))
        rows = [asdict(e) | {"at": utc_stamp(e.at), "undone": bool(e.undone)} for e in entries]
    elif table == "watches":
        rows = [
            {
                "account": str(watch.target),
                "member": watch.member_name,
                "member_id": watch.member_id and f"{MEMBER_PREFIX}{watch.member_id}",
                "added_at": utc_stamp(watch.added_at),
                "problem": _problem(tx, watch),
            }
            for watch in watching.watched(tx)
        ]
    else:
        listed = suspects.list_cases(tx, suspects.Query(status=None))
        wanted = [suspect for suspect in listed if table == "cases" or suspect.verdict]
        rows = [case_row(suspect) | _remarks(tx, suspect) for suspect in wanted]
        rows = _by_account(rows) if table == "labels" else rows
    if "fixed_id" in COLUMNS[table]:
        for row in rows:
            row["fixed_id"] = _fixed_id(tx, row.get("subject") or row["account"])
    return [{column: row[column] for column in COLUMNS[table]} for row in rows]


def _fixed_id(tx: Transaction, written: str) -> str | None:
    """So that an import finds the same account, though its name has passed to another."""
    subject = subjects.find(tx.db, target := target_of(written))
    has_id = subject and target.is_account and subject.key != key_of(target)
    return f"{target.prefix}:{subject.key}" if subject and has_id else None


def _remarks(tx: Transaction, suspect: suspects.Suspect) -> Row:
    _, subject = find_case(tx, suspect.case_id)
    verdict = history.standing(tx.db, "label", subject.id) if suspect.verdict else None
    notes = [f"{note.actor}: {note.note}" for note in history.of_action(tx.db, "note", subject.id)]
    return {"reason": verdict.note if verdict else "", "notes": " | ".join(reversed(notes))}


def _by_account(rows: list[Row]) -> list[Row]:
    """A ring's number means nothing in another home, so its label goes out as its members'."""
    own = {row["subject"] for row in rows}
    return [
        row | {"subject": subject, "note": row["reason"]}
        for row in rows
        for subject in (row["accounts"] if row["subject"].startswith("ring:") else [row["subject"]])
        if subject == row["subject"] or subject not in own
    ]


def _problem(tx: Transaction, watch: watching.Watch) -> str | None:
    """Why the account could not be judged: a mistyped handle would otherwise look healthy."""
    judgement = accounts.get(tx.db, watch.subject_id)
    return " ".join(judgement.reasons) if judgement and judgement.weight is None else None
