"""Everything known about one subject, the most telling first."""

from textual.content import Content

from modbot.desk.cases.kinds import kind_words
from modbot.desk.cases.suspects import Dossier
from modbot.desk.core import EVIDENCE_LIFE
from modbot.desk.reports.report import Accused, Report
from modbot.platforms import registry
from modbot.units import DAY, count, duration

from . import charts
from .account import account
from .history import history
from .lines import (
    BAD,
    BLANK,
    FAINT,
    GOOD,
    MUTED,
    WARN,
    Lines,
    bullets,
    heading,
    ink,
    join,
    link,
    short_age,
    wrap,
)
from .player import player
from .scoreboard import scoreboard

STATUS_STYLES = {"open": WARN, "confirmed": BAD, "dismissed": GOOD, "expired": MUTED}

_DAYS = round(EVIDENCE_LIFE / DAY)
_MEMBERS_SHOWN = 50
_OCCURRENCES_SHOWN = 5


def evidence(dossier: Dossier, now: float, width: int) -> Lines:
    report = dossier.report
    lines = [*_summary(report, now, width), BLANK, *bullets(report.reasons, width)]
    if report.profile:
        lines += wrap(ink(report.profile, MUTED), width)
    if report.rules:
        lines += wrap(ink(f"Rules: {', '.join(report.rules)}", MUTED), width)
    if dossier.quotes:
        lines += heading("What was said", width)
        for place, words in dossier.quotes:
            lines += wrap(ink(words), width, ink(f"{place}: ", MUTED))
    if dossier.history:
        lines += heading("Notes and history", width) + history(dossier.history, now, width)
    if report.card:
        lines += player(report.card, now, width)
    if report.scoreboard:
        lines += scoreboard(report.scoreboard, width)
    return [
        *lines,
        *_occurrences(dossier, now, width),
        *_members(report, width),
        *account(dossier, now, width),
    ]


def _summary(report: Report, now: float, width: int) -> Lines:
    tags = [ink(report.standing, f"bold {STATUS_STYLES.get(report.status or '', MUTED)}")]
    if report.watched:
        names = [member.member_name for member in report.accounts if member.member_name]
        tags.append(ink(f"★ watched: {', '.join(names)}" if names else "★ watched", "$secondary"))
    elif len(report.accounts) == 1 and (name := report.accounts[0].member_name):
        tags.append(ink(name, "$secondary"))
    if report.snoozed_until:
        tags.append(ink(f"snoozed for {duration(report.snoozed_until - now)}", MUTED))
    if report.ring:
        tags.append(join("in ", link(report.ring, subject=report.ring)))
    return [
        *wrap(ink(report.headline, "bold"), width),
        *wrap(report.summary, width),
        *wrap(ink(" · ", FAINT).join(tags), width),
    ]


def _occurrences(dossier: Dossier, now: float, width: int) -> Lines:
    report = dossier.report
    if len(report.occurrences) < 2:
        return _links(report, width)
    lines = heading(f"{count(report.occurrence_count, 'occurrence')} in {_DAYS} days", width)
    lines += _by_day(dossier, width)
    for found in report.occurrences[:_OCCURRENCES_SHOWN]:
        words = ink(kind_words(found.kind), "" if found.counts else MUTED)
        parts = [words, *(link(label, url=url) for label, url in found.links)]
        parts += [] if found.counts else [ink("(no longer counts)", MUTED)]
        when = ink(f"{short_age(now - found.at):>4}  ", MUTED)
        lines += wrap(Content("  ").join(parts), width, when)
    return lines


def _links(report: Report, width: int) -> Lines:
    links = [link(label, url=url) for label, url in report.links if label != report.subject]
    return [BLANK, *wrap(Content("  ").join(links), width)] if links else []


def _by_day(dossier: Dossier, width: int) -> Lines:
    counts = [dossier.days_ago.get(day, 0) for day in reversed(range(_DAYS))]
    if not (most := max(counts)):
        return []
    each = 2 if width >= 2 * _DAYS + 10 else 1
    stretched = [number if part == 0 else 0 for number in counts for part in range(each)]
    grid = charts.columns([number / most for number in stretched], [BAD] * len(stretched), 2)
    grid[-1][::each] = [("·", FAINT) if cell[0] == " " else cell for cell in grid[-1][::each]]
    top, bottom = charts.to_lines(grid)
    span = len(stretched)
    lines = [
        top + ink(f" {most:,}/day", MUTED),
        bottom,
        charts.axis([(0, f"{_DAYS} days ago"), (span, "today")], span),
    ]
    if dossier.charted:
        lines += wrap(ink(f"Charted for its busiest member, {dossier.charted}", MUTED), width)
    return lines


def _named(report: Report, member: Accused) -> str:
    return registry.platform(report.source).shown_name(member.subject, member.member_name)


def _members(report: Report, width: int) -> Lines:
    if not report.subject.startswith("ring:"):
        return []
    names = [
        link(_named(report, member), subject=member.subject)
        + ink("★" * member.watched, "$secondary")
        for member in report.accounts[:_MEMBERS_SHOWN]
    ]
    if (rest := len(report.accounts) - _MEMBERS_SHOWN) > 0:
        names.append(ink(f"and {rest:,} more", MUTED))
    title = count(len(report.accounts), "member")
    return heading(title, width) + wrap(Content("  ").join(names), width)
