"""Signs from item slots, region and teammates: each one's weight, and words for it.

The weights are set by hand and kept small, since no real histories were at hand to fit them.
"""

from collections import Counter
from itertools import chain

import numpy as np

from modbot.detectors.players.finding import Fired
from modbot.detectors.players.record import History, column, company
from modbot.detectors.rules import Rule

ITEMS_MOVED = Rule("players", "items_moved", "The usual items moved to other slots.")
_ONE_ITEM_MOVED, _ITEMS_MOVED, _SETTLED_SHARE = 3.0, 4.0, 0.6
REGION_MOVED = Rule("players", "region_moved", "The games moved to another region's servers.")
_REGION_MOVED, _MOST_REGION_OVERLAP = 2.0, 0.2
TEAMMATES_LEFT = Rule("players", "teammates_left", "The regular teammates no longer appear.")
_TEAMMATES_LEFT, _STILL_APPEARS = 1.5, 3

# By the tens of a server cluster. Neighbouring regions share a queue, so they count as one.
_AREAS = {
    "North America": (11, 12),
    "Europe": (13, 18, 19, 27),
    "Japan": (14,),
    "South-East Asia": (15,),
    "Dubai or India": (16, 26),
    "Australia": (17,),
    "South America": (20, 24, 25),
    "South Africa": (21,),
    "China": (22, 23),
}
_AREA_OF = {tens: area for area, group in _AREAS.items() for tens in group}
_ALL_BOOTS = (29, 48, 50, 63, 180, 214, 220, 231, 931)
BOOTS, SLOTS = _ALL_BOOTS[0], 6
# Fewer games than this make no habit.
FEWEST = 8


def item_slots(before: History, after: History, fired: Fired) -> tuple[float, str]:
    """People keep an item under one key for years. Only items bought on both sides count, so
    that a patch or a new hero changes nothing."""
    old, new = (
        {item: np.argmax(slots) for item, slots in settled_slots(games).items()}
        for games in (before, after)
    )
    shared = old.keys() & new.keys()
    moved = [item for item in shared if old[item] != new[item]]
    if not fired(ITEMS_MOVED, moved and len(moved) >= len(shared) / 2):
        return 0, ""
    weight = _ITEMS_MOVED if len(moved) > 1 else _ONE_ITEM_MOVED
    if BOOTS in moved:
        return weight, f"boots moved from item slot {old[BOOTS] + 1} to {new[BOOTS] + 1}"
    return weight, f"{len(moved)} of {len(shared)} usual items moved to another slot"


def settled_slots(games: History) -> dict[int, list[int]]:
    """`slot_counts`, for items that are bought often and mostly kept in one slot."""
    return {
        item: slots
        for item, slots in slot_counts(games).items()
        if max(slots) >= max(FEWEST, _SETTLED_SHARE * sum(slots))
    }


def slot_counts(games: History) -> dict[int, list[int]]:
    """How often each item ended a game in each slot. All boots count as one item."""
    held = np.nan_to_num(np.stack([column(games.games, f"item_{slot}") for slot in range(SLOTS)]))
    items, which = np.unique(np.where(np.isin(held, _ALL_BOOTS), BOOTS, held), return_inverse=True)
    counts = np.stack([np.bincount(row, minlength=len(items)) for row in which.reshape(held.shape)])
    return {int(item): row for item, row in zip(items, counts.T.tolist(), strict=True) if item > 0}


def areas(games: History) -> Counter[str]:
    return Counter(filter(None, (_AREA_OF.get((game.cluster or 0) // 10) for game in games.games)))


def region(before: History, after: History, fired: Fired) -> tuple[float, str]:
    old, new = areas(before), areas(after)
    fewer, shared = min(old.total(), new.total()), (old & new).total()
    if not fired(REGION_MOVED, fewer >= FEWEST and shared <= _MOST_REGION_OVERLAP * fewer):
        return 0, ""
    return (
        _REGION_MOVED,
        f"servers went from {old.most_common()[0][0]} to {new.most_common()[0][0]}",
    )


def teammates(before: History, after: History, fired: Fired) -> tuple[float, str]:
    old, new = (Counter(chain(*map(company, games.games))) for games in (before, after))
    since = [new[mate] for mate, games in old.items() if games >= FEWEST]
    if not fired(TEAMMATES_LEFT, since and new and max(since) < _STILL_APPEARS):
        return 0, ""
    return _TEAMMATES_LEFT, f"its regular teammates ({len(since)}) no longer appear"
