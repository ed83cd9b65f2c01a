"""Following every game played under the league's tickets."""

from collections import Counter

from modbot.desk.core import Desk, Transaction
from modbot.desk.intake.matches import played_at
from modbot.desk.league.ticket_games import take_ticket_game
from modbot.desk.operations import gaps
from modbot.detectors.matches.record import Match
from modbot.detectors.players.record import Lineup
from modbot.errors import AllowanceError, NotFoundError, ServiceError
from modbot.platforms.dota import opendota_quota
from modbot.platforms.setbacks import may_be_the_item
from modbot.store import settings
from modbot.units import MINUTE, count

_LISTED_EVERY = 30 * MINUTE
# Leaves part of each minute's calls to moderators.
_CALL_SECONDS = 1.25
# A ticket can be years old. After this many games in a row that are too old, so is the rest.
_OLD_IN_A_ROW = 10
# A game that cannot be had is tried this often, and then once a day.
_TRIES, _LISTINGS_A_DAY = 6, 48
_GAP, _OLD_GAP = "league games", "old league games"


class TicketedGames:
    """Lists one ticket, fetches its new games from the newest back, and goes on to the next."""

    def __init__(self, desk: Desk) -> None:
        # From the calls kept for checks, which watching a large league cannot use up.
        self._desk, self._client = desk, opendota_quota.client(desk, "check")
        self._tickets: list[int] = []
        self._queue: list[int] = []
        self._ticket = self._old = self._rounds = 0
        self._newest_done: int | None = None
        self._misses: Counter[int] = Counter()

    async def step(self) -> float:
        try:
            await (self._fetch(self._queue[-1]) if self._queue else self._list())
        except AllowanceError as error:
            return min(error.retry_after or MINUTE, _LISTED_EVERY)
        if self._queue or self._tickets:
            return _CALL_SECONDS
        await self._desk.write(_note_missing, sorted(self._misses))
        return _LISTED_EVERY

    async def _list(self) -> None:
        if not self._tickets:
            self._tickets, self._rounds = [*self._desk.config.league.tickets], self._rounds + 1
        # Taken off first, so that one ticket that fails does not hold up the others.
        self._ticket, self._old = self._tickets.pop(), 0
        try:
            listed = set(await self._client.league_matches(self._ticket))
        except AllowanceError:
            self._tickets.append(self._ticket)
            raise
        done = await self._desk.read(_done, self._ticket)
        new, self._newest_done = sorted(listed.difference(done)), max(done, default=None)
        is_daily = self._rounds % _LISTINGS_A_DAY == 0
        self._queue = [id_ for id_ in new if is_daily or self._misses[id_] < _TRIES]

    async def _fetch(self, match_id: int) -> None:
        try:
            match, lineup = await self._client.whole_match(match_id)
        except (NotFoundError, ServiceError) as error:
            if not may_be_the_item(error):
                raise
            match, lineup = Match(match_id), Lineup()
        self._queue.pop()
        self._misses[match_id] += 1
        if match.players:
            match.leagueid = self._ticket
            is_old = await self._desk.write(self._take, match, lineup)
            del self._misses[match_id]
            self._old = (self._old + 1) * is_old
        elif self._misses[match_id] == 1:
            self._queue.insert(0, match_id)
        if self._old >= _OLD_IN_A_ROW:
            older = [id_ for id_ in self._queue if id_ < match_id]
            await self._desk.write(_mark_done, self._ticket, older)
            self._queue = []

    def _take(self, tx: Transaction, match: Match, lineup: Lineup) -> bool:
        take_ticket_game(tx, match, lineup)
        _mark_done(tx, self._ticket, [match.match_id])
        is_old = played_at(match, tx.now) <= tx.horizon
        # Those from before the ticket was first followed were never promised.
        if is_old and match.match_id > (self._newest_done or match.match_id):
            said = f"Ticket games of over 30 days ago, such as match:{match.match_id}, were missed."
            gaps.note(tx, _OLD_GAP, said, announce=True)
        return is_old


def _done(tx: Transaction, ticket: int) -> list[int]:
    return list(settings.get(tx.db, f"league {ticket} games", []))


def _mark_done(tx: Transaction, ticket: int, match_ids: list[int]) -> None:
    settings.put(tx.db, f"league {ticket} games", _done(tx, ticket) + match_ids)


def _note_missing(tx: Transaction, match_ids: list[int]) -> None:
    if not match_ids:
        gaps.clear(tx, _GAP)
        return
    missing = count(len(match_ids), "ticket game")
    gaps.note(
        tx,
        _GAP,
        f"OpenDota lists {missing} that it cannot give yet, such as match:{match_ids[-1]}.",
    )
