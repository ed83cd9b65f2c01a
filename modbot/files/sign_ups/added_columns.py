"""The columns that vetting adds to a sheet, and finding them again."""

from modbot.detectors.players.finding import RESULTS

VERDICT = ("Result", "Reasons", "Links")
DRAFT = (
    "MMR estimate",
    "Estimate range",
    "Estimate minus declared",
    "Peak seen",
    "Medal seen",
    "Leaderboard rank",
    "Games in 90 days",
    "Last played",
    "Main heroes",
    "Estimate rests on",
)
ADDED = VERDICT + DRAFT


def headings_beside(own: list[str]) -> list[str]:
    """Where the sheet has a column of the same name, ours is "Vet result" and so on."""
    taken = {title.casefold() for title in own}
    clashes = {title for title in ADDED if title.casefold() in taken}
    clashes |= set(VERDICT) if clashes.intersection(VERDICT) else set()
    return [_marked(title) if title in clashes else title for title in ADDED]


def added_columns(grid: list[list[str]], header: int | None) -> dict[str, int]:
    """Those of an earlier vetting, by their usual heading. People may have moved or cut some."""
    rows = [row for row in grid[0 if header is None else header + 1 :] if any(row)]
    width = len(rows[0]) if rows else 0
    for at in reversed(range(width)):
        results = {row[at] for row in rows}
        if header is None:
            if results <= set(RESULTS) and at >= width - len(ADDED):
                return dict(zip(ADDED, range(at, width), strict=False))
        elif grid[header][at] in ("Result", "Vet result") and results.intersection(RESULTS):
            places = {title: column for column, title in enumerate(grid[header]) if column >= at}
            found = {title: places.get(_marked(title), places.get(title, -1)) for title in ADDED}
            if found["Reasons"] >= 0:
                return {title: column for title, column in found.items() if column >= 0}
    return {}


def _marked(title: str) -> str:
    return f"Vet {title if title.startswith('MMR') else title.lower()}"
