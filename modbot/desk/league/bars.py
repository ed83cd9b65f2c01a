"""Barring an account from the league."""

import re
from datetime import UTC, datetime

from modbot.desk.core import Actor, Transaction
from modbot.desk.league.account import Account
from modbot.desk.moderation.labels import MAX_NOTE, known_subject
from modbot.detectors.players.finding import day
from modbot.errors import ModbotError, NotFoundError
from modbot.platforms import registry
from modbot.store import cases, history, league, outbox
from modbot.store.league import Bar
from modbot.targets import Target
from modbot.text import plain
from modbot.units import DAY

_DAYS = {"d": 1, "w": 7, "m": 30.44, "y": 365.25}
_LATEST = datetime(3000, 1, 1, tzinfo=UTC).timestamp()


def bar(tx: Transaction, actor: Actor, target: Target, reason: str, until: str = "") -> str:
    """A second bar replaces the first."""
    require_player(target)
    reason = plain(reason).strip()
    if not 0 < len(reason) <= MAX_NOTE:
        raise ModbotError(f"A bar needs a reason of 1 to {MAX_NOTE:,} characters.")
    end = parse_end(until, tx.now)
    subject = known_subject(tx, target)
    league.put_bar(tx.db, Bar(subject.id, reason, plain(actor.name, 80), tx.now, end))
    term = f"until {day(end)}" if end else "with no end"
    _log(tx, actor, subject.id, "bar", term, reason)
    return f"{target}: barred {term}"


def unbar(tx: Transaction, actor: Actor, target: Target) -> str:
    if not (account := Account(tx, target)).bar:
        raise NotFoundError(f"{target} is not barred.")
    league.remove_bar(tx.db, account.id)
    _log(tx, actor, account.id, "unbar")
    return f"{target}: no longer barred"


def require_player(target: Target) -> None:
    if target.prefix != (games := registry.games()).name:
        raise ModbotError(
            f"{target} is not a {games.title} player. Give a link to the player's profile."
        )


def parse_end(written: str, now: float) -> float | None:
    """A date, on which the bar lifts at 00:00 UTC, or a length such as "90 days"."""
    text = written.strip().lower()
    if not text:
        return None
    try:
        if length := re.fullmatch(r"(\d{1,4}) ?(d|days?|w|weeks?|months?|y|years?)", text):
            end = now + int(length[1]) * _DAYS[length[2][0]] * DAY
        else:
            end = datetime.strptime(text, "%Y-%m-%d").replace(tzinfo=UTC).timestamp()
    except ValueError:
        raise ModbotError(
            f'"{plain(written, 40)}" is no end. Write a date such as 2027-06-30, or a length such '
            "as 90 days or 6 months."
        ) from None
    if not now < end < _LATEST:
        raise ModbotError("The end of a bar must lie in the future. Leave it out for no end.")
    return end


def _log(
    tx: Transaction, actor: Actor, subject_id: int, action: str, detail: str = "", note: str = ""
) -> None:
    history.add(tx.db, tx.now, actor, action, subject_id, detail, note=note)
    if case := cases.of_subject(tx.db, subject_id):
        outbox.add(tx.db, tx.now, "edit", case.id)
