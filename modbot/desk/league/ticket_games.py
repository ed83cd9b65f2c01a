"""Whether the right ten played a ticket game. Each who should not have gets a case, and the game
raises one alert for them all."""

from collections.abc import Mapping
from typing import NamedTuple

from modbot.desk.cases.lineups import seat_ref
from modbot.desk.cases.reconciling import reconcile_cases
from modbot.desk.core import Transaction
from modbot.desk.intake.matches import played_at, take_matches
from modbot.desk.league import eligibility
from modbot.desk.league.account import Account
from modbot.desk.reports.matches import link_to
from modbot.detectors.matches.record import Match
from modbot.detectors.players.record import DIRE, Lineup
from modbot.detectors.players.ringers import Likeness, likenesses
from modbot.detectors.players.summary import Usual
from modbot.model_files.players import player_model
from modbot.platforms import registry
from modbot.store import cases, evidence, forgotten, subjects
from modbot.store.evidence import CERTAIN, Evidence
from modbot.targets import Target


class Appearance(NamedTuple):
    seat: int
    target: Target
    objections: list[eligibility.Objection]
    # None where no history of the player is at hand.
    likeness: Likeness | None

    @property
    def kind(self) -> str | None:
        is_ringer = self.likeness and self.likeness.is_suspect
        return "ineligible" if self.objections else "ringer" if is_ringer else None

    @property
    def rules(self) -> list[str]:
        ringer = self.likeness.rules if self.likeness and self.likeness.is_suspect else ()
        return [*(each.kind for each in self.objections), *sorted(ringer)]

    @property
    def reasons(self) -> list[str]:
        said = [each.reason for each in self.objections]
        return said + [str(self.likeness)] * bool(self.likeness and self.likeness.is_suspect)


def seated(tx: Transaction, match: Match) -> dict[int, Target]:
    """By place among the match's players. Anonymous and forgotten accounts are left out."""
    prefix, players = registry.games().name, enumerate(match.players)
    named = {at: Target(prefix, str(each.account)) for at, each in players if each.account}
    return {at: target for at, target in named.items() if not forgotten.holds(tx.db, *target)}


def stored_usual(tx: Transaction, target: Target) -> Usual | None:
    record = Account(tx, target).stored.record
    return record.career.usual if record and record.career else None


def appearances(
    tx: Transaction, match: Match, lineup: Lineup, fetched: Mapping[Target, Usual | None]
) -> list[Appearance]:
    """`fetched` holds the habits of players who have none stored."""
    players, objections = seated(tx, match), {}
    if match.leagueid in tx.config.league.tickets:
        on_dire = {each: (match.players[at].slot or 0) >= DIRE for at, each in players.items()}
        sides = [[each for each in on_dire if on_dire[each] == side] for side in (False, True)]
        objections = eligibility.objections(tx, sides, match.start_time or tx.now)
    habits = {at: fetched.get(each) or stored_usual(tx, each) for at, each in players.items()}
    lines = {at: (lineup.line(match, at), usual) for at, usual in habits.items() if usual}
    found = dict(zip(lines, likenesses([*lines.values()], player_model().norms), strict=True))
    return [
        Appearance(at, each, objections.get(each, []), found.get(at))
        for at, each in players.items()
    ]


def take_ticket_game(tx: Transaction, match: Match, lineup: Lineup) -> None:
    take_matches(tx, [match], unfiltered=False, live=False)
    if played_at(match, tx.now) <= tx.horizon:
        return
    game, at = Target("match", str(match.match_id)), min(match.start_time or tx.now, tx.now)
    accused = []
    for each in appearances(tx, match, lineup, {}):
        if each.kind:
            subject = subjects.ensure(tx.db, each.target)
            detail = evidence.detail(each.reasons, link_to(game), rules=each.rules)
            item = Evidence(
                subject.id, seat_ref(game.name, each.seat), each.kind, at, CERTAIN, detail=detail
            )
            accused += [subject.id] * evidence.add(tx.db, item)
    if accused:
        own = subjects.ensure(tx.db, game, source=registry.games().name).id
        evidence.add(tx.db, Evidence(own, f"lineup:{game.name}", "lineup", at, CERTAIN))
        # A game that was flagged just now has its alert, which will name them too.
        case = cases.of_subject(tx.db, own)
        reconcile_cases(tx, [own, *accused], [] if case and case.updated_at == tx.now else [own])
