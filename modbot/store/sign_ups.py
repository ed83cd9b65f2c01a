"""What sheets have said of their players."""

from sqlite3 import Connection

from msgspec import Struct, json
from msgspec.structs import astuple

from modbot.detectors.players.finding import Finding
from modbot.store.rows import insert
from modbot.targets import Target
from modbot.units import DAY

_KEPT = 700 * DAY


class SignedUp(Struct):
    """One player of one sheet."""

    # The main one first, if the row has one.
    accounts: list[Target]
    # What the row's own cells gave rise to.
    problems: list[Finding] = []
    remarks: list[str] = []
    # The alternates that only its free text names.
    guessed: list[str] = []
    season: str = ""
    has_main: bool = True
    sheet: str = ""
    # Shared by the rows that were vetted together.
    batch: int = 0
    row: int = 0
    member_name: str | None = None
    handle: str | None = None
    member_id: int | None = None
    mmr: int | None = None
    # Where the MMR was given as a medal, that medal.
    tier: int | None = None
    team: str = ""
    division: str = ""
    # When the row was first seen as it is, and when it was last seen.
    since: float = 0
    at: float = 0
    id: int | None = None

    @property
    def main(self) -> Target | None:
        return self.accounts[0] if self.has_main and self.accounts else None

    @property
    def alternates(self) -> list[Target]:
        return self.accounts[self.has_main :]

    def is_same_person(self, other: "SignedUp") -> bool:
        if self.member_id and other.member_id:
            return self.member_id == other.member_id
        return bool(self.handle) and self.handle == other.handle


class _Body(Struct, array_like=True):
    problems: list[Finding]
    remarks: list[str]
    guessed: list[str] = []
    season: str = ""


_COLUMNS = SignedUp.__struct_fields__[5:]
_ALTERNATES = (
    "SELECT prefix, name FROM alternates JOIN subjects ON id = subject_id WHERE sign_up_id = ?"
    " ORDER BY alternates.rowid"
)


def add(db: Connection, signed: SignedUp, subject_ids: list[int]) -> None:
    values = {name: getattr(signed, name) for name in _COLUMNS}
    body = json.encode((signed.problems, signed.remarks, signed.guessed, signed.season)).decode()
    signed.id = insert(db, "sign_ups", subject_id=subject_ids[0], body=body, **values)
    for subject_id in subject_ids[1:]:
        insert(db, "alternates", sign_up_id=signed.id, subject_id=subject_id)


def remove(db: Connection, signed: SignedUp) -> None:
    db.execute("DELETE FROM sign_ups WHERE id = ?", (signed.id,))


def remove_since(db: Connection, sheet: str, since: float) -> None:
    db.execute("DELETE FROM sign_ups WHERE sheet = ? AND since > ?", (sheet, since))


def tie(db: Connection, signed: SignedUp, member_id: int) -> None:
    db.execute("UPDATE sign_ups SET member_id = ? WHERE id = ?", (member_id, signed.id))


def expire(db: Connection, horizon: float) -> list[int]:
    """Two years on, unless one of its accounts is barred or in a season. Returns the subjects."""
    held = "subject_id IN (SELECT subject_id FROM bars UNION SELECT subject_id FROM entrants)"
    old = f"at <= ?1 AND NOT {held} AND id NOT IN (SELECT sign_up_id FROM alternates WHERE {held})"
    deletions = (
        (f"alternates WHERE sign_up_id IN (SELECT id FROM sign_ups WHERE {old})", horizon - _KEPT),
        (f"sign_ups WHERE {old}", horizon - _KEPT),
        ("stand_ins WHERE until <= ?", horizon),
    )
    return [
        subject_id
        for rows, before in deletions
        for (subject_id,) in db.execute(f"DELETE FROM {rows} RETURNING subject_id", (before,))
    ]


def next_batch(db: Connection) -> int:
    return max(int(db.execute("SELECT max(batch) FROM sign_ups").fetchone()[0] or 0), 0) + 1


def naming(db: Connection, target: Target) -> list[SignedUp]:
    """Those that give the account, as the main one or not. The latest first, here and below."""
    subject = "(SELECT id FROM subjects WHERE prefix = ?1 AND key = ?2)"
    listed = f"SELECT sign_up_id FROM alternates WHERE subject_id = {subject}"
    return _select(db, f"subject_id = {subject} OR sign_ups.id IN ({listed})", *target)


def of_person(db: Connection, handle: str | None, member_id: int | None) -> list[SignedUp]:
    person = SignedUp([], handle=handle, member_id=member_id)
    found = _select(db, "handle = ? OR member_id = ?", handle, member_id)
    return list(filter(person.is_same_person, found))


def _select(db: Connection, where: str, *values: object) -> list[SignedUp]:
    """Limited, so that a sheet with one account on every row costs no more than another."""
    rows = db.execute(
        f"SELECT prefix, name, body, {', '.join(f'sign_ups.{name}' for name in _COLUMNS)}"
        f" FROM sign_ups JOIN subjects ON subjects.id = subject_id WHERE {where}"
        " ORDER BY batch DESC, sign_ups.id DESC LIMIT 40",
        values,
    )
    found = []
    for prefix, name, body, *rest in rows.fetchall():
        others = [Target(*each) for each in db.execute(_ALTERNATES, rest[-1:])]
        said = astuple(json.decode(body, type=_Body))
        found.append(SignedUp([Target(prefix, name), *others], *said, *rest))
    return found
