"""Health at a glance."""

from msgspec import Struct
from msgspec.structs import asdict

from modbot.desk.core import Transaction
from modbot.desk.operations import gaps
from modbot.desk.operations.health import PATIENCE, Health
from modbot.desk.operations.pausing import paused_sources
from modbot.desk.tuning.settings import Tuning
from modbot.detectors.matches.result import BaselineStatus
from modbot.platforms import registry
from modbot.platforms.capabilities import Metering
from modbot.store import baselines, case_list, health, outbox, settings, usage, watches
from modbot.units import MINUTE, ago, count, duration, utc_day

# Upkeep reports in several times a minute.
_SILENT_AFTER = MINUTE


class Baseline(BaselineStatus):
    learned_at: float


class Spend(Struct):
    title: str
    dollars: float
    cap: float


class Status(Struct):
    now: float
    running: bool
    paused: list[str]
    tuning: Tuning
    open_cases: int
    watched: int
    jobs: list[Health]
    # Unsent messages by channel.
    outbox: dict[str, int]
    # Counts since midnight UTC.
    today: dict[str, int]
    spent_dollars: float
    cap_dollars: float
    baselines: list[Baseline]
    models: dict[str, str]
    # The sources in use, and today's spend on each that is on and charges.
    sources: list[str]
    spend: list[Spend]
    # What has been left out in the last day, as sentences.
    not_covered: list[str]


def status(tx: Transaction) -> Status:
    today = usage.meters(tx.db, utc_day(tx.now))
    spend = {
        platform: Spend(
            platform.title,
            today.pop(spend_meter(platform.name), 0) / 1e6,
            platform.daily_cap(tx.config),
        )
        for platform in registry.having(Metering)
    }
    learned = baselines.summaries(tx.db, tx.models.active("matches"))
    return Status(
        tx.now,
        is_running(tx),
        sorted(paused_sources(tx)),
        tx.tuning,
        case_list.Selection(tx.db, case_list.Query()).total(),
        watches.total(tx.db),
        health.listed(tx.db),
        outbox.backlog(tx.db),
        today,
        sum(each.dollars for each in spend.values()),
        sum(each.cap for each in spend.values()),
        [Baseline(**asdict(summary), learned_at=at) for summary, at in learned],
        {name: tx.models.active(name) for name in registry.model_names()},
        tx.sources,
        [each for platform, each in spend.items() if platform.is_on(tx.config)],
        list(gaps.listed(tx).values()),
    )


def spend_meter(source: str) -> str:
    """Money is metered in millionths of a dollar, so that sums are exact."""
    return f"{source} microdollars"


def is_running(tx: Transaction) -> bool:
    return bool(abs(tx.now - settings.get(tx.db, "heartbeat", 0)) < _SILENT_AFTER)


def heartbeat(tx: Transaction, running: bool = True) -> None:
    settings.put(tx.db, "heartbeat", tx.now if running else None)


def status_lines(found: Status) -> list[tuple[str, str]]:
    """(heading, text), as the command line and chat show them."""
    held = [source for source in found.paused if source in found.sources] or found.paused
    paused = f"; paused: {', '.join(held)}" if held else ""
    counts = ", ".join(f"{number:,} {meter}" for meter, number in found.today.items() if number)
    modes = [(f"Baseline {b.mode}", baseline_line(b, found.now)) for b in found.baselines]
    modes = modes or [("Baselines", "as in the model; nothing learned from the feed yet")]
    watched = f"; {count(found.watched, 'account')} watched" if found.watched else ""
    recently = found.now - PATIENCE
    well = [j.name for j in found.jobs if not (j.error or j.lag) and (j.last_good or 0) > recently]
    well = well if found.running else []
    used = registry.model_names(found.sources)
    return [
        ("Bot", ("running" if found.running else "not running") + paused),
        ("Cases", f"{found.open_cases:,} open{watched}"),
        ("Settings", found.tuning.describe(found.sources)),
        *([("Working", ", ".join(well))] if well else ()),
        *((job.name, job_line(job, found.now)) for job in found.jobs if job.name not in well),
        *(("Not covered", text) for text in found.not_covered),
        (
            "Outbox",
            ", ".join(f"{n:,} for {name}" for name, n in found.outbox.items() if n) or "empty",
        ),
        ("Today", counts or "nothing yet"),
        *((f"{s.title} spend", f"${s.dollars:.3f} of ${s.cap:.2f} today") for s in found.spend),
        *(modes if "matches" in used else ()),
        ("Models", ", ".join(f"{name}: {found.models[name]}" for name in used) or "none in use"),
    ]


def job_line(job: Health, now: float) -> str:
    last = f"last good {ago(job.last_good, now)}"
    if job.error:
        return f"FAILING since {ago(job.down_since, now)} ({last}): {job.error}"
    return last + (f", {duration(job.lag)} behind" if job.lag else "")


def baseline_line(baseline: Baseline, now: float) -> str:
    age = f"updated {ago(baseline.learned_at, now)}"
    rate = "" if baseline.flag_rate is None else f", flag rate {baseline.flag_rate:.2%}"
    off = "; OFF, so its flags accuse nobody" if baseline.off else ""
    return f"{count(baseline.matches, 'match', 'matches')}, {age}{rate}{off}"
