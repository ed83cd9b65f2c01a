"""The evidence against those who should not have been in a ticket game."""

from modbot.desk.core import Transaction
from modbot.store import evidence, subjects
from modbot.store.evidence import Evidence

_SEATS = 10


def seat_ref(match_id: int | str, seat: int) -> str:
    """A ref for each seat, since accounts that share refs become a ring."""
    return f"lineup:{match_id}:{seat}"


def accused_seats(tx: Transaction, match_id: int | str) -> list[Evidence]:
    refs = (seat_ref(match_id, seat) for seat in range(_SEATS))
    return [item for ref in refs for item in evidence.of_event(tx.db, ref)]


def games_naming(tx: Transaction, subject_id: int) -> list[int]:
    """The subjects of the games whose alerts name the account."""
    refs = (item.ref.split(":") for item in evidence.events(tx.db, [subject_id], 0, limit=-1))
    games = (subjects.by_key(tx.db, "match", ref[1]) for ref in refs if ref[0] == "lineup")
    return [game.id for game in games if game]
