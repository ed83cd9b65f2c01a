"""A player's card, their games over time, and the evidence for a finding."""

from textual.content import Content

from modbot.desk.cases.kinds import kind_words
from modbot.desk.reports.report import Card, Mark
from modbot.detectors.players.finding import day
from modbot.detectors.players.summary import Timeline
from modbot.units import ago

from . import charts
from .lines import BAD, GOOD, MUTED, WARN, Lines, heading, ink, join, meter, table, wrap

_HEIGHT = 4
_LABEL = 14
_BESIDE_THE_BARS, _LONGEST_BAR = 30, 20


def player(card: Card, now: float, width: int) -> Lines:
    lines = heading(card.name or "Player", width)
    for label, value in (*card.facts, ("Looked up", ago(card.at, now))):
        lines += wrap(value, width, ink(f"{label} ".ljust(_LABEL), MUTED))
    lines += _timeline(card, card.timeline, width) if card.timeline else []
    return lines + (_evidence(card.pictured, width) if card.pictured else [])


def _evidence(mark: Mark, width: int) -> Lines:
    span = min(max((width - _BESIDE_THE_BARS) // 2, 2), _LONGEST_BAR)
    rows: list[list[Content | str]] = [["", ink("other games", MUTED), ink("in question", WARN)]]
    for shown in mark.evidence:
        most = max(shown.before + shown.after)
        rows.append([ink(shown.title, "bold"), "", ""])
        for label, *values in zip(shown.labels, shown.before, shown.after, strict=True):
            bars = (
                meter(value / most, span, style) + ink(f" {value:g}{shown.unit}")
                for value, style in zip(values, (MUTED, WARN), strict=True)
            )
            rows.append([ink(f" {label}"[:_LABEL], MUTED), *bars])
    return heading(f"{kind_words(mark.kind)}: the evidence", width) + table(rows)


def _timeline(card: Card, timeline: Timeline, width: int) -> Lines:
    timeline = timeline.at_most(max(width, 10))
    each = min(max(width // len(timeline.games), 1), 3)
    most, span = max(timeline.games), each * len(timeline.games)
    shares, styles = [], []
    for games, wins in zip(timeline.games, timeline.wins, strict=True):
        lead = (2 * wins - games) / max(games, 5)
        shares += [games / most] * each
        styles += [GOOD if lead >= 0.3 else BAD if lead <= -0.3 else MUTED] * each
    grid = charts.columns(shares, styles, _HEIGHT)
    pointers = [(" ", "")] * span

    def column(moment: float) -> int:
        return min(
            int((moment - timeline.start) / (timeline.end - timeline.start) * span), span - 1
        )

    for mark in card.marks:
        first, last = column(mark.since), column(mark.until or mark.since)
        pointers[first : last + 1] = [("▲", WARN), *[("━", WARN)] * (last - first)]
    ends = [(0, day(timeline.start)), (span, day(timeline.last_game))]
    key = join(ink("mostly won", GOOD), ink(" · ", MUTED), ink("mostly lost", BAD))
    marks = [f"▲ {kind_words(mark.kind)}, {day(mark.since)}" for mark in card.marks]
    return [
        *heading(f"{timeline.caption}, up to {most:,}", width),
        *charts.to_lines(grid + [pointers] * bool(marks)),
        charts.axis(ends, max(span, min(width, 26))),
        *wrap(join(key, *(ink(f"  {mark}", WARN) for mark in marks)), width),
    ]
