"""`changed_hands`: a player's habits change together, and stay changed."""

from collections.abc import Iterator

import numpy as np

from modbot.detectors.players.circumstances import ITEMS_MOVED
from modbot.detectors.players.contrast import (
    ENOUGH,
    LATELY,
    REMEMBERED,
    contrast,
    likeness,
    shortness,
    whole_sides,
)
from modbot.detectors.players.differences import compared
from modbot.detectors.players.finding import Finding, Fired, day, graded
from modbot.detectors.players.habits import Habits
from modbot.detectors.players.model import PlayerModel
from modbot.detectors.players.record import Floats, History
from modbot.detectors.players.search import BLOCK, Blocks, boundary, leaning, peaks
from modbot.detectors.players.weighing import STRONG_MARGIN, Candidate, break_near, weigh
from modbot.detectors.rules import Rule

HABITS_CHANGED = Rule("players", "habits_changed", "Heroes, form and hours changed together.")
FEWEST_BEFORE, FEWEST_AFTER = 60, 40
SHORT_CHANGE = Rule("players", "short_change", "A change too recent to judge is only a remark.")
_FEWEST_FOR_A_REMARK, _LAST_PLACE, _REMARK_ALLOWANCE = 12, 25, 2.0
OLD_HEROES_RETURN = Rule("players", "old_heroes_return", "The old heroes came back afterwards.")
_LATER, _CLEARLY_BACK, _CLEARLY_BACK_IN_FEW = 200, 0.05, 0.2
LONG_BREAK = Rule("players", "long_break", "A change after months away needs more evidence.")
# A change dated this many games from a break, or fewer, happened in the break.
_DATING_ERROR = 15

# The quick pass puts forward a few places, and more in a long history. Dating then moves each.
_LEAST_GAP, _BLOCKS_APART, _PLACES, _GAMES_A_PLACE = 0.25, 6, 3, 2000
_FURTHEST_MOVE, _SETTLED = 50, 3


def changes(
    history: History, habits: Habits, blocks: Blocks, model: PlayerModel
) -> Iterator[Candidate]:
    """The likeliest changes, whether or not they are strong enough to be findings."""
    middle = np.arange(FEWEST_BEFORE // BLOCK, (len(habits) - FEWEST_AFTER) // BLOCK + 1)
    gaps = blocks.gaps(middle - LATELY // BLOCK, middle, middle + ENOUGH // BLOCK)
    gaps[gaps < _LEAST_GAP] = -np.inf
    likeliest = middle[peaks(gaps, middle, _BLOCKS_APART, _PLACES + len(habits) // _GAMES_A_PLACE)]
    guesses = [*(likeliest * BLOCK).tolist(), len(habits) - _LAST_PLACE]
    for at in dict.fromkeys(_dated(habits, guess) for guess in guesses):
        found = Candidate(at, at, {}, fired := Fired())
        if is_short(habits, found) or not fired(OLD_HEROES_RETURN, _changes_back(habits, at)):
            found.signs.update(_signs(habits, at, np.array(model.norms.popularity), fired))
            found = weigh(found, model.changed_hands, *_sides(history, habits, at), len(habits))
        yield found._replace(margin=found.margin + _REMARK_ALLOWANCE * is_short(habits, found))


def is_short(habits: Habits, change: Candidate) -> bool:
    return len(habits) - change.first < FEWEST_AFTER


def allowing_for_a_break(history: History, habits: Habits, change: Candidate) -> Candidate:
    away = break_near(history.start[habits.at], change.first)
    if away and change.fired(LONG_BREAK, change.margin > 0):
        return change._replace(margin=change.margin - away.drift)
    return change


def _signs(habits: Habits, at: int, popularity: Floats, fired: Fired) -> dict[str, float]:
    """The games after against all before and, with time reversed, the other way round."""
    before, after = habits[:at], habits[at:]
    into = contrast(before, after[:ENOUGH], fired)
    back = contrast(after[::-1], before[::-1][:ENOUGH], fired)
    return (
        {name: (into[name] + back[name]) / 2 for name in into}
        | whole_sides(before[-REMEMBERED:], after[:REMEMBERED], popularity, fired)
        # Fitted as a leaning towards recent changes, which matter most to a league.
        | {"few_after": shortness(max(len(after), ENOUGH), REMEMBERED)}
    )


def changed_hands(history: History, habits: Habits, change: Candidate, rule: Rule) -> Finding:
    at, away = change.first, break_near(history.start[habits.at], change.first)
    before, after = _sides(history, habits, at)
    at = away.at if away and abs(away.at - at) <= _DATING_ERROR else at
    since, played = float(history.start[habits.at[at]]), len(history) - habits.at[at]
    # People come back from a break with other heroes and hours, but with the same keys.
    strong = change.margin >= STRONG_MARGIN and (not away or ITEMS_MOVED.name in change.fired)
    strength = graded(strong)
    what = "the account began to play like another person" if strong else "its habits changed a lot"
    lasting = f"with no change back in the {played:,} games since"
    if rule is SHORT_CHANGE:
        strength, what = "weak", "its habits changed"
        lasting = f"but {played} games are too few to judge"
    return Finding(
        "changed_hands",
        f"Around {day(since)} {what}, {lasting}. From the {len(before)} games before to the "
        f"{len(after)} after: {change.changes}.{away.sentence if away else ''}",
        since,
        matches=history[habits.at[at - 1 : at + 1]].match_ids(),
        strength=strength,
        rules=(rule.name, *sorted(change.fired)),
        evidence=compared(before, after),
    )


def _sides(history: History, habits: Habits, at: int) -> tuple[History, History]:
    return history[habits.at[:at][-LATELY:]], history[habits.at[at:][:ENOUGH]]


def _dated(habits: Habits, at: int) -> int:
    for _ in range(2):
        first = max(0, at - LATELY)
        earliest = max(at - _FURTHEST_MOVE, FEWEST_BEFORE)
        latest = min(at + _FURTHEST_MOVE, len(habits) - _FEWEST_FOR_A_REMARK)
        odds = leaning(habits[first : at + ENOUGH], slice(at - first, None))
        at, guess = first + boundary(odds, earliest - first, latest - first), at
        if abs(at - guess) < _SETTLED:
            break
    return at


def _changes_back(habits: Habits, at: int) -> bool:
    end, clearly = at + ENOUGH, _CLEARLY_BACK
    if len(habits) - end < FEWEST_AFTER:
        # With little or nothing later, the end of the stretch itself must still be the new player.
        end, clearly = (at + len(habits)) // 2, _CLEARLY_BACK_IN_FEW
    later = habits[end : end + _LATER]
    return likeness(habits[:at][-LATELY:], later) > likeness(habits[at:end], later) + clearly
