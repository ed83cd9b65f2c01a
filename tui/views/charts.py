"""Charts in block and braille characters, legible from two lines high."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from textual.content import Content

from .lines import MUTED, Lines, ink

# A character and its style.
Cell = tuple[str, str]
Grid = list[list[Cell]]

_BLOCKS = " ▁▂▃▄▅▆▇█"
# The bit of each braille dot, by its column and then its row from the bottom.
_DOTS = ((0x40, 0x04, 0x02, 0x01), (0x80, 0x20, 0x10, 0x08))
_NO_DOTS = 0x2800


def columns(shares: Sequence[float], styles: Sequence[str], height: int) -> Grid:
    """A share above zero always shows."""
    eighths = [max(round(share * height * 8), share > 0) for share in shares]
    return [
        [(_BLOCKS[min(max(n - 8 * row, 0), 8)], s) for n, s in zip(eighths, styles, strict=True)]
        for row in reversed(range(height))
    ]


def curves(series: Mapping[str, Sequence[float | None]], width: int, height: int) -> Grid:
    """Shares at evenly spaced points, by the style to draw them in."""
    grid: Grid = [[(" ", "")] * width for _ in range(height)]
    for style, shares in series.items():
        previous = None
        for x in range(2 * width):
            share = _between_points(shares, x / (2 * width - 1))
            if share is None:
                previous = None
                continue
            y = round(share * (4 * height - 1))
            low, high = sorted((y, y if previous is None else previous))
            for dot in range(low, high + 1):
                row = grid[height - 1 - dot // 4]
                drawn = max(ord(row[x // 2][0]), _NO_DOTS)
                row[x // 2] = (chr(drawn | _DOTS[x % 2][dot % 4]), style)
            previous = y
    return grid


def _between_points(shares: Sequence[float | None], along: float) -> float | None:
    index, part = divmod(along * (len(shares) - 1), 1)
    before, after = shares[int(index)], shares[min(int(index) + 1, len(shares) - 1)]
    return None if before is None or after is None else before + (after - before) * part


def rule(grid: Grid, column: int, mark: Cell) -> None:
    """A vertical line behind what is drawn."""
    for row in grid:
        if row[column][0] == " ":
            row[column] = mark


def to_lines(grid: Grid) -> Lines:
    return [
        Content().join(
            ink("".join(character for character, _ in run), style)
            for style, run in groupby(row, lambda cell: cell[1])
        )
        for row in grid
    ]


def axis(labels: Iterable[tuple[int, str]], width: int) -> Content:
    """Labels centred on their columns, from the left, leaving out those that would collide."""
    line = ""
    for column, label in labels:
        start = min(max(column - len(label) // 2, 0), width - len(label))
        if not line or start > len(line):
            line = line.ljust(start) + label
    return ink(line, MUTED)
