"""One game beside its player's own history. Several differences at once may be another person."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from modbot.detectors.heroes import hero_name
from modbot.detectors.players.circumstances import FEWEST, SLOTS, areas, settled_slots, slot_counts
from modbot.detectors.players.contrast import LATELY, REMEMBERED
from modbot.detectors.players.differences import hour_shares
from modbot.detectors.players.finding import Fired, listing
from modbot.detectors.players.habits import habits_of
from modbot.detectors.players.model import Norms
from modbot.detectors.players.record import History
from modbot.detectors.players.summary import Usual
from modbot.detectors.rules import Rule

SEVERAL_DIFFER = Rule(
    "players", "several_differ", "Three of hero, form, item slots, region and hour differ at once."
)
_SEVERAL, _STRONG = 3, 4
LEAGUE_SCHEDULE = Rule(
    "players", "league_schedule", "The league picks the region and the hour, so they prove little."
)
OWN_KEYS = Rule(
    "players", "own_keys", "With its items in their usual slots, a game needs a fourth sign."
)
WHOLE_LOBBY = Rule(
    "players", "whole_lobby", "A hero, region or hour that is odd for many does not count."
)
_FEWEST_IN_THE_LOBBY, _SHARE_OF_THE_LOBBY = 3, 0.4

_FEWEST_GAMES = 50
# Where each sign begins: shares of the player's games, deviations of form, and log odds.
_RARE_HERO, _RARE_REGION, _RARE_HOURS, _HOURS_AROUND = 0.003, 0.02, 0.03, 1
_BETTER_FORM, _OTHER_KEYS = 1.3, 2.5


class Sign(NamedTuple):
    name: str
    differs: bool
    words: str
    # Whether it speaks for the account's owner.
    vouches: bool = False


class Likeness(NamedTuple):
    signs: list[Sign]
    # The names of those that differ, and not for the whole lobby.
    differing: list[str]
    rules: Fired
    # Whether to alert unasked.
    is_suspect: bool

    def __str__(self) -> str:
        names = self.differing
        head = "As unusual as much of the lobby" if WHOLE_LOBBY.name in self.rules else "As usual"
        head = f"Unusual in {listing(names)}, which is no accusation" if names else head
        if self.is_suspect:
            who = "Probably" if len(names) >= _STRONG else "Possibly"
            head = f"{who} another player, by {listing(names)}"
        return f"{head}: {'; '.join(sign.words for sign in self.signs) or 'nothing to compare'}."


def usual_of(history: History, norms: Norms) -> Usual | None:
    games = history[history.real]
    lately = games[-REMEMBERED:]
    edge = habits_of(lately, norms).edge
    if len(edge) < _FEWEST_GAMES:
        return None
    return Usual(
        games.span[1],
        Counter(games.hero.tolist()),
        (float(edge.mean()), float(edge.std())),
        lately.mean_line.round(1).tolist(),
        settled_slots(lately[-LATELY:]),
        areas(lately),
        hour_shares(lately).round(3).tolist(),
    )


def likenesses(lines: Sequence[tuple[History, Usual]], norms: Norms) -> list[Likeness]:
    """For players of one match: each one's line, as a history of one game, and their habits."""
    everyone = [_signs(game, usual, norms) for game, usual in lines]
    odd = Counter(sign.name for signs in everyone for sign in signs if sign.differs)
    # Neither of these comes from the lobby's settings. A ringer's whole team has a good game.
    del odd["form"], odd["item slots"]
    many = max(_FEWEST_IN_THE_LOBBY, _SHARE_OF_THE_LOBBY * len(lines))
    found = []
    for signs in everyone:
        fired = Fired()
        own = {
            it.name for it in signs if it.differs and not fired(WHOLE_LOBBY, odd[it.name] >= many)
        }
        # A visitor from abroad, on a new hero or having a good game.
        abroad = own in ({"region", "hour", "hero"}, {"region", "hour", "form"})
        vouched = len(own) == _SEVERAL and any(sign.vouches for sign in signs)
        spared = fired(LEAGUE_SCHEDULE, abroad) or fired(OWN_KEYS, vouched)
        suspect = not spared and fired(SEVERAL_DIFFER, len(own) >= _SEVERAL)
        found.append(Likeness(signs, [it.name for it in signs if it.name in own], fired, suspect))
    return found


def _signs(game: History, usual: Usual, norms: Norms) -> list[Sign]:
    if not len(game):
        return []
    signs = (_hero(game, usual), _form(game, usual, norms), _items(game, usual))
    return list(filter(None, (*signs, _region(game, usual), _hour(game, usual))))


def _hero(game: History, usual: Usual) -> Sign | None:
    # A game must not vouch for itself.
    hero, is_listed = int(game.hero[0]), bool(game.start[0] <= usual.until)
    picks, games = (
        max(usual.heroes.get(hero, 0) - is_listed, 0),
        sum(usual.heroes.values()) - is_listed,
    )
    words = f"{hero_name(hero)} in {picks:,} of {games:,} other games"
    return Sign("hero", picks <= _RARE_HERO * games, words) if hero else None


def _form(game: History, usual: Usual, norms: Norms) -> Sign | None:
    """Only a better game counts, since nobody brings in a worse player."""
    edge, (mean, spread) = habits_of(game, norms).edge, usual.edge
    if not len(edge) or np.isnan(game.line).any():
        return None
    words = "{:.0f}/{:.0f}/{:.0f} beside a usual {:.0f}/{:.0f}/{:.0f}".format(
        *game.line[0], *usual.line
    )
    return Sign("form", bool(edge[0] > mean + _BETTER_FORM * spread), words)


def _items(game: History, usual: Usual) -> Sign | None:
    held = [
        (usual.slots[item], np.argmax(at))
        for item, at in slot_counts(game).items()
        if item in usual.slots
    ]
    # The log odds that a stranger, and not the player, put them in those slots.
    odds = sum(np.log((sum(seen) + SLOTS) / (SLOTS * (seen[slot] + 1))) for seen, slot in held)
    moved = sum(seen[slot] < max(seen) for seen, slot in held)
    words = f"{moved} of {len(held)} usual items in another slot"
    return Sign("item slots", bool(odds >= _OTHER_KEYS), words, bool(odds < 0)) if held else None


def _region(game: History, usual: Usual) -> Sign | None:
    area, games = next(iter(areas(game)), None), sum(usual.areas.values())
    if area is None or games < FEWEST:
        return None
    share = usual.areas.get(area, 0) / games
    return Sign("region", share <= _RARE_REGION, f"{area} in {share:.0%} of recent games")


def _hour(game: History, usual: Usual) -> Sign | None:
    if not (any(usual.hours) and game.timed[0]):
        return None
    hour = int(hour_shares(game).argmax())
    share = sum(usual.hours[(hour + off) % 24] for off in range(-_HOURS_AROUND, _HOURS_AROUND + 1))
    return Sign(
        "hour", share <= _RARE_HOURS, f"around {hour:02}:00 UTC in {share:.0%} of recent games"
    )
