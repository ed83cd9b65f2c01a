"""What a league keeps: its players' records, its bars, and who signed up for which season."""

from sqlite3 import Connection

from msgspec import Struct, json
from msgspec.structs import asdict

from modbot.detectors.matches.result import MatchResult
from modbot.detectors.players.estimate import Estimate, estimate
from modbot.detectors.players.finding import Finding, day
from modbot.detectors.players.summary import Career
from modbot.store.rows import Rows, column, insert
from modbot.targets import Target


class Profile(Struct):
    name: str = ""
    tier: int | None = None
    # None where the service does not know.
    private: bool | None = None
    leaderboard: int | None = None


class AccountFacts(Struct):
    created: float | None = None
    # Such as "1 game ban, 40 days ago". Empty without any, and None where unknown.
    bans: str | None = None


class PlayerRecord(Struct):
    """Filled in a call at a time, so that an interrupted look-up goes on where it stopped."""

    at: float
    facts: AccountFacts | None = None
    profile: Profile | None = None
    # When its medal was seen to have changed, and the profile until then.
    former: tuple[float, Profile] | None = None
    # Whether the service has never seen the account.
    unknown: bool = False
    career: Career | None = None
    # None until the history has been read.
    findings: list[Finding] | None = None
    # The whole matches fetched so far; None for one that the service lacks.
    results: dict[int, MatchResult | None] = {}

    @property
    def estimate(self) -> Estimate | None:
        profile = self.profile or Profile()
        return estimate(self.career, profile.tier, profile.leaderboard)


class Player(Struct):
    record: PlayerRecord | None = None
    # A look-up under way.
    draft: PlayerRecord | None = None
    # What moderators have been told; None before the first record.
    told: list[Finding] | None = None
    # A name that the service had to be asked about, and when it was.
    alias: tuple[str, float] | None = None


class Bar(Struct):
    subject_id: int
    reason: str
    barred_by: str
    barred_at: float
    until: float | None

    @property
    def in_public(self) -> str:
        end = f", until {day(self.until)}" if self.until else ""
        return f"Barred by {self.barred_by} on {day(self.barred_at)}{end}."

    @property
    def in_full(self) -> str:
        return f"{self.in_public[:-1]}: {self.reason.rstrip('.')}."


class Entrant(Struct):
    subject_id: int
    season: str
    # Whether it is watched only because of a season.
    is_guest: bool
    entered_at: float
    team: str = ""
    division: str = ""


_PLAYER = json.Decoder(Player)
_BARS, _ENTRANTS = Rows(Bar, "bars"), Rows(Entrant, "entrants")


def player(db: Connection, subject_id: int) -> Player:
    row = db.execute("SELECT body FROM players WHERE subject_id = ?", (subject_id,)).fetchone()
    return _PLAYER.decode(row[0]) if row else Player()


def put_player(db: Connection, subject_id: int, stored: Player, now: float) -> None:
    values = {"at": now, "record_at": stored.record and stored.record.at}
    body = json.encode(stored)
    insert(db, "players", "INSERT OR REPLACE", subject_id=subject_id, body=body, **values)


def record_times(db: Connection) -> dict[int, float]:
    return dict(db.execute("SELECT subject_id, record_at FROM players WHERE record_at NOT NULL"))


def aliases(db: Connection, since: float) -> dict[str, Target]:
    """Accounts by the names that have been resolved since then."""
    rows = db.execute(
        "SELECT json_extract(CAST(body AS TEXT), '$.alias[0]'), prefix, name"
        " FROM players JOIN subjects ON id = subject_id"
        " WHERE at >= ?1 AND json_extract(CAST(body AS TEXT), '$.alias[1]') >= ?1",
        (since,),
    )
    return {alias: Target(*target) for alias, *target in rows}


def bars(db: Connection, now: float, subject_id: int | None = None) -> list[Bar]:
    """Those in force."""
    which = "subject_id = ?2" if subject_id else "?2 IS NULL"
    return _BARS.all(db, f"{which} AND (until IS NULL OR until > ?1)", now, subject_id)


def barred_people(db: Connection) -> list[tuple[Target, str | None, int | None]]:
    """Accounts with a bar, in force or not, under each name and Discord id that they have had."""
    barred = "JOIN bars USING (subject_id) JOIN subjects ON subjects.id = subject_id"
    rows = db.execute(
        f"SELECT prefix, name, member_name, member_id FROM watches {barred}"
        f" UNION SELECT prefix, name, handle, member_id FROM sign_ups {barred}"
    )
    return [(Target(prefix, key), name, member_id) for prefix, key, name, member_id in rows]


def put_bar(db: Connection, bar: Bar) -> None:
    insert(db, "bars", "INSERT OR REPLACE", **asdict(bar))


def remove_bar(db: Connection, subject_id: int) -> None:
    db.execute("DELETE FROM bars WHERE subject_id = ?", (subject_id,))


def entrants(db: Connection, subject_id: int | None = None) -> list[Entrant]:
    """The latest last."""
    which = "subject_id = ?" if subject_id else "? IS NULL"
    return _ENTRANTS.all(db, f"{which} ORDER BY rowid", subject_id)


def put_entrant(db: Connection, entrant: Entrant) -> None:
    insert(db, "entrants", "INSERT OR REPLACE", **asdict(entrant))


def remove_season(db: Connection, season: str) -> None:
    db.execute("DELETE FROM entrants WHERE season = ?", (season,))


def season_began(db: Connection) -> float | None:
    """The earliest of those under way."""
    began: float | None = db.execute("SELECT min(entered_at) FROM entrants").fetchone()[0]
    return began


def teams(db: Connection) -> dict[str, str]:
    """Each with its division."""
    return dict(db.execute("SELECT team, max(division) FROM entrants WHERE team != '' GROUP BY 1"))


def put_stand_in(db: Connection, subject_id: int, team: str, since: float, until: float) -> None:
    insert(db, "stand_ins", subject_id=subject_id, team=team, since=since, until=until)


def stand_in_teams(db: Connection, subject_id: int, at: float) -> set[str]:
    query = "SELECT team FROM stand_ins WHERE subject_id = ? AND ? BETWEEN since AND until"
    return {team for (team,) in db.execute(query, (subject_id, at))}


def withdraw_evidence(db: Connection, subject_id: int, kind: str) -> bool:
    """For a state that has passed. Evidence behind a verdict stays."""
    where = "subject_id = ? AND kind = ? AND NOT kept"
    return db.execute(f"DELETE FROM evidence WHERE {where}", (subject_id, kind)).rowcount > 0


def kinds_cleared_by(db: Connection, entry_id: int, subject_id: int) -> set[str]:
    query = "SELECT kind FROM evidence WHERE subject_id = ? AND cleared_by = ?"
    return set(column(db, query, subject_id, entry_id))
