"""Reports on a single match."""

from collections.abc import Mapping

from modbot.desk.core import Transaction
from modbot.desk.reports.report import Basis, Link, Report
from modbot.desk.reports.scoreboard import COLUMNS, Row, Scoreboard
from modbot.detectors.heroes import hero_name
from modbot.detectors.matches.record import Match
from modbot.detectors.matches.result import MatchResult
from modbot.platforms import naming, registry
from modbot.store import subjects, watches
from modbot.targets import Target, target_of


def link_to(target: Target) -> list[Link]:
    return [Link(str(target), url)] if (url := naming.page_of(target)) else []


def scoreboard(
    tx: Transaction, match: Match, result: MatchResult, names: Mapping[int | None, str]
) -> Scoreboard:
    """`names` are subjects by player slot."""
    rows = []
    for player in sorted(match.players, key=lambda player: player.slot or 0):
        slot = player.slot or 0
        numbers = {heading: getattr(player, field) for heading, field in COLUMNS.items()}
        rows.append(
            Row(
                slot,
                "Radiant" if slot < 128 else "Dire",
                (slot < 128) == match.radiant_win,
                names.get(slot),
                slot in result.culprits,
                {heading: "?" if n is None else f"{n:.0f}" for heading, n in numbers.items()},
                [heading for heading, field in COLUMNS.items() if (slot, field) in result.marks],
                hero_name(player.hero_id) if player.hero_id else "",
                _member(tx, names.get(slot)),
            )
        )
    minutes = round((match.duration or 0) / 60)
    mode = result.mode or "normal"
    return Scoreboard(match.match_id, mode, minutes, result.score, result.log10_density, rows)


def match_report(
    tx: Transaction, match: Match, result: MatchResult, names: Mapping[int | None, str]
) -> Report:
    target, cutoff = Target("match", str(match.match_id)), tx.tuning.cutoff
    report = Report(
        str(target), registry.games().name, "unknown", "Not scored", list(result.reasons)
    )
    report.links = link_to(target)
    if result.score is not None:
        if result.score < cutoff:
            report.offer(Basis.MODEL, result.kind or "unusual", "Far from an ordinary match")
        else:
            report.offer(Basis.CLEAN, "unflagged", "Like an ordinary match")
        report.scoreboard = scoreboard(tx, match, result, names)
        report.reasons += report.scoreboard.members
    return report


def _member(tx: Transaction, written: str | None) -> str:
    subject = subjects.find(tx.db, target_of(written)) if written else None
    watch = watches.get(tx.db, subject.id) if subject else None
    return (watch and watch.member_name) or ""
