"""Every finding about behaviour that a history gives by itself."""

from typing import NamedTuple

from modbot.detectors.players import changed_hands as hands
from modbot.detectors.players.boosted import LENT_AND_WON, WINNING_SURGE, boosted, boosts
from modbot.detectors.players.bot_levelled import bot_stretch
from modbot.detectors.players.conduct import abandons, feeding
from modbot.detectors.players.finding import Finding, Fired
from modbot.detectors.players.habits import Habits, habits_of
from modbot.detectors.players.model import PlayerModel
from modbot.detectors.players.record import History
from modbot.detectors.players.sandbagging import sandbagging
from modbot.detectors.players.search import Blocks
from modbot.detectors.players.smurf import early_medal, strong_start
from modbot.detectors.players.surges import far_from_own
from modbot.detectors.players.weighing import Candidate

# Two findings this many games apart or fewer describe one event.
_SAME_EVENT = 60


class Judgement(NamedTuple):
    # `bot_levelled` and `feeding` still have to pass `confirmation.confirmed`.
    findings: list[Finding]
    # Every rule that fired, also on games that gave no finding.
    rules: Fired


def judge_history(
    history: History,
    model: PlayerModel,
    tier: int | None = None,
    created: float | None = None,
    fed_since: float = 0,
) -> Judgement:
    """Games before `fed_since` have been cleared of feeding."""
    fired, bots, habits = Fired(), bot_stretch(history), habits_of(history, model.norms)
    found = [
        strong_start(history, fired) or early_medal(history, tier, created),
        *_other_players(history, habits, model, fired),
        sandbagging(history, habits),
        bots,
        feeding(history[int(history.start.searchsorted(fed_since)) :], bots),
        abandons(history),
    ]
    findings = list(filter(None, found))
    fired.update(*(finding.rules for finding in findings))
    return Judgement(findings, fired)


def candidates(
    history: History, habits: Habits, model: PlayerModel
) -> tuple[list[Candidate], list[Candidate]]:
    """Changes of hands, then boosts."""
    if len(habits) < hands.FEWEST_BEFORE + hands.FEWEST_AFTER:
        return [], []
    blocks = Blocks(habits)
    changed = list(hands.changes(history, habits, blocks, model))
    return changed, list(boosts(history, habits, blocks, model.boosted))


def _other_players(
    history: History, habits: Habits, model: PlayerModel, fired: Fired
) -> list[Finding]:
    changed, lent = candidates(history, habits, model)
    changed = [hands.allowing_for_a_break(history, habits, change) for change in changed]
    fired.update(*(each.fired for each in changed + lent))
    short = [each for each in changed if hands.is_short(habits, each)]
    long = [each for each in changed if not hands.is_short(habits, each)]
    found, taken = [], list[Candidate]()
    # A boost explains the changes at its two ends, so it goes first.
    for rule, put_forward, worded in (
        (LENT_AND_WON, lent, boosted),
        (hands.HABITS_CHANGED, long, hands.changed_hands),
        (WINNING_SURGE, far_from_own(history, habits, 1), boosted),
        (hands.SHORT_CHANGE, short, hands.changed_hands),
    ):
        for each in sorted(put_forward, key=lambda each: -each.margin):
            apart = (max(each.first - old.end, old.first - each.end) for old in taken)
            if rule and each.margin > 0 and all(games > _SAME_EVENT for games in apart):
                taken.append(each)
                found.append(worded(history, habits, each, rule))
    return sorted(found, key=lambda finding: finding.since or 0)
