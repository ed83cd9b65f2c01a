"""The daily digest: what did not get an alert, what was reversed, what failed, what it cost."""

from collections.abc import Container, Iterable

from modbot.desk.cases.kinds import kind_words
from modbot.desk.core import Transaction
from modbot.desk.operations.status import spend_meter
from modbot.platforms import registry
from modbot.platforms.capabilities import Chat, Metering
from modbot.store import cases, health, history, outbox, settings, subjects, usage
from modbot.store.cases import Case
from modbot.store.scams import noted
from modbot.units import DAY, HOUR, count, utc_day

_LISTED = 10


def send_if_due(tx: Transaction) -> None:
    last = settings.get(tx.db, "digest")
    due = tx.now - (tx.now - tx.config.alerts.digest_hour * HOUR) % DAY
    if last is None or last > tx.now + DAY:
        settings.put(tx.db, "digest", tx.now)
    elif last < due:
        # A chat's members are the business of its own moderators, so it has a digest of its own.
        for chat in (None, *registry.sources(Chat)):
            if lines := digest_lines(tx, last, chat):
                title = f"Digest for {utc_day(tx.now)}" + (" in the server" if chat else "")
                outbox.notify(tx.db, tx.now, title, "\n".join(lines), chat)
        settings.put(tx.db, "digest", tx.now)
        settings.put(tx.db, "undelivered", None)
        settings.put(tx.db, "passed over", None)


def digest_lines(tx: Transaction, since: float, chat: str | None = None) -> list[str]:
    """About the chat, or else about all but chats. Empty on a day with nothing to say."""
    sources = {chat} if chat else {None, *registry.sources()} - {*registry.sources(Chat)}
    refused = (cases.get(tx.db, id_) for id_ in settings.get(tx.db, "undelivered", []))
    unalerted = cases.unalerted(tx.db, since, tx.now, settings.get(tx.db, "passed over", []))
    reversals = [
        f"{entry.subject or 'a forgotten account'}: {entry.detail}, by {entry.actor}"
        for entry in history.reversed_since(tx.db, since)
        if entry.source in sources
    ]
    lines = [
        *_cases(tx, "Open cases that got no alert", unalerted, sources),
        *_section("Verdicts taken back or overruled", reversals, len(reversals)),
        *_cases(tx, "Alerts that a channel refused", filter(None, refused), sources),
    ]
    return _messages(tx, since) + lines if chat else lines + _upkeep(tx)


def _upkeep(tx: Transaction) -> list[str]:
    failing = [f"{job.name}: {job.error}" for job in health.listed(tx.db) if job.error]
    lines = _section("Still failing", failing, len(failing))
    yesterday = usage.meters(tx.db, utc_day(tx.now - DAY))
    if failed := yesterday.get("failed sends"):
        lines.append(f"Yesterday {count(failed, 'send')} failed.")
    for platform in registry.having(Metering):
        if spent := yesterday.get(spend_meter(platform.name)):
            cap = platform.daily_cap(tx.config)
            lines.append(f"Yesterday {platform.title} cost ${spent / 1e6:.2f} of ${cap:.2f}.")
    return lines


def _cases(
    tx: Transaction, heading: str, found: Iterable[Case], sources: Container[str | None]
) -> list[str]:
    listed = [case for case in found if case.source in sources]
    # Strengths compare within a source only, so each source gets its share of the lines.
    by_source: dict[str, list[Case]] = {}
    for case in listed:
        by_source.setdefault(case.source, []).append(case)
    lines = [
        f"{subjects.get(tx.db, case.subject_id).target}: {kind_words(case.kind)}. {case.summary}"
        for group in by_source.values()
        for case in group[: _LISTED // len(by_source)]
    ]
    return _section(heading, lines, len(listed))


def _messages(tx: Transaction, since: float) -> list[str]:
    found = noted.for_digest(tx.db, since)
    lines = [
        f"{subjects.get(tx.db, line.subject_id).target}: {count(line.messages, 'message')}"
        f" ({line.category.replace('_', '-')}). {line.reason} {line.url or ''}".rstrip()
        for line in found[:_LISTED]
    ]
    return _section("Members whose messages got no alert", lines, len(found))


def _section(heading: str, lines: list[str], total: int) -> list[str]:
    shown = [f"- {line}" for line in lines[:_LISTED]]
    more = [f"- and {total - len(shown):,} more"] if total > len(shown) else []
    return [f"{heading} ({total:,}):", *shown, *more] if total else []
