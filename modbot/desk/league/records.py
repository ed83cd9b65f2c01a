"""Making and keeping players' records."""

from msgspec.structs import replace

from modbot.desk.core import Transaction
from modbot.desk.league import noticing
from modbot.detectors.players.career import career
from modbot.detectors.players.confirmation import NEEDS_MATCHES, confirmed
from modbot.detectors.players.detector import judge_history
from modbot.detectors.players.finding import Fired
from modbot.detectors.players.record import History
from modbot.detectors.players.ringers import usual_of
from modbot.model_files.players import player_model
from modbot.store import forgotten, league, subjects
from modbot.store.league import Player, PlayerRecord
from modbot.targets import Target


def read_history(draft: PlayerRecord, history: History, fed_since: float = 0) -> None:
    tier = draft.profile.tier if draft.profile else None
    created = draft.facts.created if draft.facts else None
    found, fired = judge_history(history, player_model(), tier, created, fed_since)
    draft.career = career(history, fired, usual_of(history, player_model().norms))
    draft.findings = [each for each in found if each.strength != "weak"]
    draft.remarks = [each.reason for each in found if each.strength == "weak"]


def matches_wanted(draft: PlayerRecord) -> list[int]:
    leads = (finding for finding in draft.findings or () if finding.kind in NEEDS_MATCHES)
    wanted = dict.fromkeys(match for lead in leads for match in lead.matches)
    return [match for match in wanted if match not in draft.results]


def finished(draft: PlayerRecord) -> PlayerRecord:
    results = {match: result for match, result in draft.results.items() if result}
    fired = Fired(draft.career.rules if draft.career else ())
    found = confirmed(draft.findings or (), results, fired)
    summary = replace(draft.career, rules=sorted(fired)) if draft.career else None
    return replace(draft, career=summary, findings=found, results={})


def stored(tx: Transaction, target: Target) -> Player:
    subject = subjects.find(tx.db, target)
    return league.player(tx.db, subject.id) if subject else Player()


def save_alias(tx: Transaction, target: Target, alias: str) -> None:
    if not forgotten.holds(tx.db, *target):
        subject = subjects.ensure(tx.db, target)
        player = replace(league.player(tx.db, subject.id), alias=(alias, tx.now))
        league.put_player(tx.db, subject.id, player, tx.now)


def save(tx: Transaction, target: Target, record: PlayerRecord, *, whole: bool) -> None:
    """A record that is not `whole` is kept as a draft. A whole one can raise an alert."""
    # It may have been forgotten while it was being fetched.
    if forgotten.holds(tx.db, *target):
        return
    subject = subjects.ensure(tx.db, target)
    player = league.player(tx.db, subject.id)
    if whole:
        player.record, player.draft = record, None
        player.told = noticing.notice(tx, subject, record, player.told)
    else:
        player.draft = record
    league.put_player(tx.db, subject.id, player, tx.now)
