"""The review queue."""

from collections.abc import Sequence

from modbot.desk.moderation.review import Candidate

from .lines import BLANK, MUTED, WARN, Lines, heading, ink, spread, wrap

_WHY = {
    "informative": ("useful", WARN, "Of those left, its label would teach the most."),
    "random": ("random", "$primary", "Unflagged, drawn at random to measure misses."),
}
NOTHING_LEFT = (
    "Nothing to review",
    "The queue fills as the bot scores accounts and matches.",
    "With enough labels, Models can retrain on them, and Tune draws its curves from them.",
)


def queue(items: Sequence[Candidate], width: int) -> Lines:
    if not items:
        return []
    _, style, why = _WHY[items[0].why]
    rows = [spread(ink(str(item.target)), ink(*_WHY[item.why][:2]), width) for item in items]
    # Always three lines, so that the list below does not jump.
    reason = [*wrap(ink(why, style), width), BLANK, BLANK][:3]
    later = [row.stylize_before(MUTED) for row in rows[1:]]
    return [rows[0].stylize("bold"), *reason, *heading("Next", width)[1:], *later]
