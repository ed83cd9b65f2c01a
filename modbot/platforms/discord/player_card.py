"""A card as an embed, and a player's timeline and a finding's evidence as a picture."""

import io
from typing import TYPE_CHECKING

from modbot.desk.cases.kinds import kind_words
from modbot.desk.reports.report import Card
from modbot.detectors.players.finding import Comparison
from modbot.detectors.players.summary import Timeline
from modbot.platforms.discord.markup import fit, inert
from modbot.platforms.discord.rendering import Embed
from modbot.units import DAY

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PICTURE = "timeline.png"
# What the first embed leaves of the 6,000 characters that a message may hold.
_PLAYER_ROOM, _MATCH_ROOM = 850, 3000
_FACT, _MARKS = 280, 4
_PAPER, _INK, _WON, _LOST, _MARK = "#2b2d31", "#dbdee1", "#3ba55d", "#80848e", "#f0a020"


def card_embed(card: Card) -> Embed:
    room = _PLAYER_ROOM if card.timeline else _MATCH_ROOM
    facts = [f"**{inert(label, 40)}** {inert(value, _FACT)}" for label, value in card.facts]
    embed: Embed = {"title": inert(card.name, 100) or "Player", "description": fit(facts, room)}
    return embed | ({"image": {"url": f"attachment://{PICTURE}"}} if card.timeline else {})


def timeline_picture(card: Card, timeline: Timeline) -> io.BytesIO:
    """Takes about a second the first time, so call it on a thread."""
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch

    mark = card.pictured
    figure = Figure((6.4, 6.6 if mark else 2.6), dpi=130, facecolor=_PAPER, layout="constrained")
    rows = figure.add_gridspec(2, height_ratios=(2.6, 4)) if mark else figure.add_gridspec(1)
    _timeline(figure.add_subfigure(rows[0], facecolor=_PAPER).add_subplot(), card, timeline)
    if mark:
        below = figure.add_subfigure(rows[1], facecolor=_PAPER)
        # The long comparisons share the first row.
        grid = below.add_gridspec(2, 2, height_ratios=(2, 1))
        for place, comparison in enumerate(mark.evidence):
            _comparison(below.add_subplot(grid[place]), comparison)
        key = {_LOST: "Other games", _MARK: f"{kind_words(mark.kind)}: the games in question"}
        patches = [Patch(color=colour, label=label) for colour, label in key.items()]
        below.legend(
            handles=patches, loc="outside upper left", ncols=2, frameon=False, labelcolor=_INK
        )
    for axes in figure.axes:
        axes.set_facecolor(_PAPER)
        axes.tick_params(colors=_INK, length=0)
        axes.spines[:].set_visible(False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    picture.seek(0)
    return picture


def _comparison(axes: "Axes", shown: Comparison) -> None:
    for values, offset, colour in ((shown.before, -0.21, _LOST), (shown.after, 0.21, _MARK)):
        bars = axes.barh([at + offset for at in range(len(values))], values, 0.4, color=colour)
        labels = [f"{value:g}{shown.unit}" for value in values]
        axes.bar_label(bars, labels, padding=2, color=_INK, fontsize=8)
    axes.set_yticks(range(len(shown.labels)), shown.labels)
    axes.set(xticks=[], xlim=(0, 1.25 * max(shown.before + shown.after)))
    axes.set_ylim(max(len(shown.labels), 3) - 0.5, -0.5)
    axes.set_title(shown.title, color=_INK, loc="left", fontsize=10)


def _timeline(axes: "Axes", card: Card, timeline: Timeline) -> None:
    from matplotlib import dates
    from matplotlib.ticker import MaxNLocator

    days = timeline.period_days
    starts = [timeline.start / DAY + at * days for at in range(len(timeline.games))]
    for heights, colour, label in ((timeline.games, _LOST, "lost"), (timeline.wins, _WON, "won")):
        axes.bar(starts, heights, 0.85 * days, align="edge", color=colour, label=label)
    top = max(timeline.games) * (1.08 + 0.13 * len(card.marks[:_MARKS]))
    for place, mark in enumerate(card.marks[:_MARKS]):
        since = mark.since / DAY
        axes.axvline(since, color=_MARK, linewidth=1.2)
        axes.axvspan(since, (mark.until or mark.since) / DAY, color=_MARK, alpha=0.2, linewidth=0)
        side = "right" if since > starts[len(starts) // 2] else "left"
        height = top * (0.98 - 0.1 * place)
        axes.text(since, height, f" {kind_words(mark.kind)} ", color=_MARK, ha=side, va="top")
    axes.set_ylim(0, top)
    locator = dates.AutoDateLocator(minticks=3, maxticks=8)  # type: ignore[no-untyped-call]
    axes.xaxis.set_major_locator(locator)
    axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.set_title(timeline.caption, color=_INK, loc="left", fontsize=10)
    axes.legend(
        loc="lower right", bbox_to_anchor=(1, 0.97), ncols=2, frameon=False, labelcolor=_INK
    )
