"""Reports as Rich renderables, for every interface that lives in a terminal."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from modbot.desk.cases.kinds import kind_words
from modbot.desk.reports.report import Card, Report
from modbot.desk.reports.scoreboard import COLUMNS, Scoreboard, caption, cells
from modbot.text import plain
from modbot.units import DAY, count, utc_minute

_ACCOUNTS_SHOWN = 20
_EARLIER_SHOWN = 5
_STYLES = {"won": "green", "odd": "bold red"}


def inert(text: str, style: str = "") -> Text:
    """Never parsed as markup."""
    return Text(plain(text), style)


def scoreboard_table(board: Scoreboard) -> Group:
    headings, *lines = cells(board)
    table = Table(box=None, pad_edge=False)
    for heading, _, _ in headings:
        table.add_column(heading, justify="right" if heading in COLUMNS else "left", no_wrap=True)
    for line in lines:
        table.add_row(*(inert(cell.text, _STYLES.get(cell.role, "")) for cell in line))
    return Group(inert(f"match:{board.match_id}. {caption(board)}", "dim"), table)


def _card_table(card: Card) -> Table:
    table = Table(box=None, pad_edge=False, show_header=False)
    for label, value in [("Name", card.name)] * bool(card.name) + card.facts:
        table.add_row(inert(label, "dim"), inert(value))
    if timeline := card.timeline:
        most = max(timeline.games)
        bars = "".join(" ▁▂▃▄▅▆▇█"[-(-8 * games // most)] for games in timeline.games)
        table.add_row(inert(timeline.caption, "dim"), inert(bars))
        for mark in card.marks:
            column = int((mark.since - timeline.start) / DAY / timeline.period_days)
            table.add_row(inert(kind_words(mark.kind), "dim"), inert(" " * column + "▲", "yellow"))
    for shown in card.pictured.evidence if card.pictured else ():
        rows = zip(shown.labels, shown.before, shown.after, strict=True)
        changes = (f"{label} {old:g} → {new:g}{shown.unit}" for label, old, new in rows)
        table.add_row(inert(shown.title, "dim"), inert(", ".join(changes)))
    return table


def report_text(report: Report) -> RenderableType:
    parts: list[RenderableType] = [
        Text.assemble(inert(report.subject, "bold"), "  ", inert(report.headline, "bold yellow")),
        inert(f"{report.summary}. {report.standing}." if report.status else f"{report.summary}."),
        *(inert(f"- {reason}") for reason in report.reasons),
    ]
    if report.rules:
        parts.append(inert(f"Rules: {', '.join(report.rules)}", "dim"))
    parts += [inert(remark, "italic") for remark in report.remarks]
    if report.profile:
        parts.append(inert(report.profile))
    if report.card:
        parts.append(_card_table(report.card))
    if report.ring:
        parts.append(inert(f"Member of {report.ring}"))
    if report.scoreboard:
        parts.append(scoreboard_table(report.scoreboard))
    named = {account.subject for account in report.accounts}
    for account in report.accounts[:_ACCOUNTS_SHOWN]:
        member = f" ({account.member_name})" if account.member_name else ""
        url = "" if report.card else account.url or ""
        parts += [inert(f"{account.subject}{member}  {url}")] if url or member else []
    if len(report.accounts) > _ACCOUNTS_SHOWN:
        parts.append(Text(f"and {count(len(report.accounts) - _ACCOUNTS_SHOWN, 'more account')}"))
    parts += [inert(f"{label}  {url}") for label, url in report.links if label not in named]
    for earlier in report.occurrences[1 : _EARLIER_SHOWN + 1]:
        links = " ".join(link.url for link in earlier.links)
        parts.append(inert(f"Earlier: {utc_minute(earlier.at)} {earlier.kind}  {links}", "dim"))
    return Group(*parts)
