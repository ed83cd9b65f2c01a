"""How the bot is running."""

import re
from collections.abc import Mapping

from textual.content import Content

from modbot.desk.operations.health import Health
from modbot.desk.operations.status import Status
from modbot.units import ago, count, duration

from .lines import (
    BAD,
    BLANK,
    GOOD,
    KEY,
    MUTED,
    WARN,
    Lines,
    heading,
    ink,
    join,
    meter,
    table,
    title_of,
    titles,
    wrap,
)


def sources(found: Status, width: int) -> Lines:
    state = ink("The bot is running.", GOOD)
    if not found.running:
        state = join("The bot is stopped. Start it with ", ink("modbot run", KEY), ".")
    lines = wrap(state, width)
    if found.paused:
        names = ", ".join(title_of(source) for source in found.paused)
        lines += wrap(ink(f"Paused: {names}.", f"bold {WARN}"), width)
    if found.jobs:
        rows = [titles("", "Last good", "Lag"), *(_job(job, found) for job in found.jobs)]
        lines += [BLANK, *table(rows)]
    if failing := [job for job in found.jobs if job.error]:
        lines += heading("Errors", width)
    for job in failing:
        since = f"{job.name}, for {duration(found.now - (job.down_since or found.now))}: "
        lines += wrap(ink(since, BAD) + ink(job.error or ""), width)
    if found.not_covered:
        lines += heading("Not covered", width)
    for text in found.not_covered:
        lines += wrap(ink(text, WARN), width)
    return lines


def _job(job: Health, found: Status) -> list[Content]:
    light = ink("✗ ", BAD) if job.error else ink("● ", GOOD if found.running else MUTED)
    lag = _brief(duration(job.lag)) if job.lag else "-"
    return [light + ink(job.name), ink(_brief(ago(job.last_good, found.now))), ink(lag)]


def _brief(time: str) -> str:
    """As "5s ago"."""
    return re.sub(r" (second|minute|hour|day)s?", lambda unit: unit[1][0], time)


def traffic(found: Status, rates: Mapping[str, float], width: int) -> Lines:
    """`rates` are counts a minute."""
    rows = [
        [
            ink(name.removesuffix(" scored")),
            ink(f"{number:,}"),
            ink(f"{rates[name]:,.0f}" if name in rates else "-", MUTED),
        ]
        for name, number in found.today.items()
        if number
    ]
    counts = table([titles("", "Today", "/min"), *rows], right=(1, 2), gap=1 + (width > 40))
    waiting = [f"{number:,} for {name}" for name, number in found.outbox.items() if number]
    facts: list[list[Content | str]] = []
    for spend in found.spend:
        share = spend.dollars / spend.cap if spend.cap else 0
        facts.append([f"{spend.title} spend", f"${spend.dollars:.2f} of ${spend.cap:.2f}"])
        facts.append(["", meter(share, min(width - 10, 30), WARN if share > 0.8 else "$primary")])
    facts += [
        ["Outbox", ink(", ".join(waiting), WARN) if waiting else "empty"],
        ["Cases", f"{found.open_cases:,} open"],
    ]
    if found.watched:
        facts.append(["Watched", count(found.watched, "account")])
    listed = table([[ink(str(name), MUTED), value] for name, value in facts])
    return [*listed, BLANK, *(counts if rows else [ink("No traffic today.", MUTED)])]
