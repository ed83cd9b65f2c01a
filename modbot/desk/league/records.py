"""Making and keeping players' records."""

from collections.abc import Callable
from dataclasses import dataclass, field

from msgspec.structs import replace

from modbot.desk.core import Transaction
from modbot.desk.league import noticing
from modbot.desk.league.account import Account
from modbot.detectors.players.career import career
from modbot.detectors.players.confirmation import NEEDS_MATCHES, confirmed
from modbot.detectors.players.detector import judge_history
from modbot.detectors.players.finding import Fired
from modbot.detectors.players.record import History
from modbot.detectors.players.ringers import usual_of
from modbot.model_files.players import player_model
from modbot.store import forgotten, league, subjects
from modbot.store.league import PlayerRecord
from modbot.targets import Target


@dataclass
class LookUps:
    """The platform stores a record for each target, or says why it could not."""

    targets: list[Target]
    # A draft from before this is started again.
    drafts_since: float
    progress: Callable[[str], None]
    # Whether the service should be asked to look at them again too.
    fresh: bool = False
    failures: dict[Target, str] = field(default_factory=dict)
    # Why the rest were not tried, if it had to stop.
    stopped: str = ""


def read_history(draft: PlayerRecord, history: History, fed_since: float = 0) -> None:
    tier = draft.profile.tier if draft.profile else None
    created = draft.facts.created if draft.facts else None
    draft.findings = judge_history(history, player_model(), tier, created, fed_since).findings
    draft.career = career(history, usual_of(history, player_model().norms))


def matches_wanted(draft: PlayerRecord) -> list[int]:
    leads = (finding for finding in draft.findings or () if finding.kind in NEEDS_MATCHES)
    wanted = dict.fromkeys(match for lead in leads for match in lead.matches)
    return [match for match in wanted if match not in draft.results]


def finished(draft: PlayerRecord) -> PlayerRecord:
    results = {match: result for match, result in draft.results.items() if result}
    return replace(draft, findings=confirmed(draft.findings or (), results, Fired()), results={})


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
        if (old := player.record) and old.profile and record.profile:
            is_same = old.profile.tier == record.profile.tier
            record.former = old.former if is_same else (record.at, old.profile)
        player.record, player.draft = record, None
        player.told = noticing.notice(Account(tx, target), record, player.told)
    else:
        player.draft = record
    league.put_player(tx.db, subject.id, player, tx.now)


def cleared_until(tx: Transaction, target: Target) -> float:
    """Games before this have been cleared of feeding."""
    dismissal = Account(tx, target).dismissal
    return dismissal.at if dismissal.kinds & {"feeding", "bot_levelled"} else 0
