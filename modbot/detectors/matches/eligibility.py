"""Which matches can be judged, and against which mode's baseline."""

from modbot.detectors.matches.record import Match

NORMAL = "normal"
TURBO = "turbo"
ABILITY_DRAFT = "ability draft"

# These differ in how heroes are picked, not in how the game is played.
_DRAFTS = (None, 0, 1, 2, 3, 4, 5, 8, 12, 13, 14, 16, 17, 22)
_MODES = dict.fromkeys(_DRAFTS, NORMAL) | {23: TURBO, 18: ABILITY_DRAFT}

_BOTS = "The lobby has Valve's own bots."
_EVENT = "An event game has its own rules."
_TUTORIAL = "A tutorial is not a real match."
_DUEL = "A 1v1 game is not a full match."
SKIPPED_LOBBIES = {3: _TUTORIAL, 8: _DUEL, 12: _EVENT} | dict.fromkeys((4, 10, 14, 16), _BOTS)
SKIPPED_MODES = {
    6: _TUTORIAL,
    10: _TUTORIAL,
    15: "A custom game has its own rules.",
    21: _DUEL,
    26: _BOTS,
} | dict.fromkeys((7, 9, 19), _EVENT)

PRIVATE_LOBBIES = (1, 2)

LONGEST_SECONDS = 24 * 3600
# The lowest `leaver_status` of a player who left for good; 1 is a passing disconnect.
ABANDONED = 2


def mode_of(match: Match) -> str:
    return _MODES.get(match.game_mode) or f"mode {match.game_mode}"


def is_private(match: Match) -> bool:
    """Whether its players chose each other, as in a practice lobby or a league."""
    return match.lobby_type in PRIVATE_LOBBIES or bool(match.leagueid)


def why_kind_is_skipped(game_mode: int | None, lobby_type: int | None) -> str | None:
    """What rules a match out from its line in a list."""
    return SKIPPED_LOBBIES.get(lobby_type or 0) or SKIPPED_MODES.get(game_mode or 0)


def why_skipped(match: Match) -> str | None:
    """What rules a match out before its scoreboard is read."""
    if why := why_kind_is_skipped(match.game_mode, match.lobby_type):
        return why
    if len(match.players) != 10:
        return f"The roster has {len(match.players)} players, not 10."
    if match.human_players is not None and match.human_players < 10:
        return f"Only {match.human_players} of the 10 players were people."
    if not match.duration:
        return "The match has no duration."
    if not 0 < match.duration <= LONGEST_SECONDS:
        return "The match has an impossible duration."
    if match.radiant_win is None:
        return "The match has no winner."
    return None
