"""A player's card, and the findings beside it, on a report."""

from modbot.desk.core import Transaction
from modbot.desk.league.account import BARRED_ELSEWHERE, Account
from modbot.desk.league.assessment import Assessment, assess
from modbot.desk.reports.report import Basis, Card, Link, Mark, Note, Report
from modbot.detectors.heroes import hero_name
from modbot.detectors.players.estimate import Estimate
from modbot.detectors.players.finding import Finding, day
from modbot.detectors.players.medals import medal_name
from modbot.detectors.players.summary import Career
from modbot.platforms import registry
from modbot.store.league import PlayerRecord
from modbot.targets import Target
from modbot.units import count


def add_player(
    tx: Transaction, report: Report, target: Target, record: PlayerRecord | None = None
) -> None:
    """By default, as it is stored. A report may be public, so a bar's reason is only a note."""
    account, assessed = Account(tx, target), assess(tx, target, record)
    if record := record or account.stored.record:
        decided = account.decided
        found = [it for it in assessed.findings if it.kind != "barred" and it not in decided]
        _add_card(report, target, record, found, assessed)
        report.reasons += assessed.remarks
    if any(each.kind == "barred" for each in assessed.findings):
        sentence = account.bar.in_public if account.bar else BARRED_ELSEWHERE
        report.reasons.insert(0, sentence)
        report.offer(
            Basis.BARRED if account.bar else Basis.BARRED_ELSEWHERE, "barred", sentence[:-1]
        )
    if bar := account.bar:
        report.notes.insert(0, Note(bar.barred_at, bar.barred_by, f"Barred: {bar.reason}"))


def _add_card(
    report: Report, target: Target, record: PlayerRecord, found: list[Finding], row: Assessment
) -> None:
    career = record.career
    marks = [
        Mark(each.kind, each.since, each.until, each.evidence)
        for each in sorted(found, key=lambda each: each.strength != "strong")
        if each.since and each in (record.findings or ())
    ]
    name = record.profile.name if record.profile else ""
    report.card = Card(
        name, _facts(record, row), career.timeline if career else None, marks, record.at
    )
    report.findings = found
    remarks = [each for each in record.findings or () if each.strength == "weak"]
    report.rules += sorted({name for it in found + remarks for name in it.rules} - {*report.rules})
    said_already = {each.reason for each in found}
    others = [reason for reason in report.reasons if reason not in said_already]
    report.reasons = others + [each.worded for each in found]
    pages = [Link(*page) for page in registry.games().profiles(target.name)]
    report.links = pages + [link for link in report.links if link.url not in dict(pages).values()]
    kind, summary = "unknown", "No game to judge"
    if career:
        said = count(len(found), "finding") if found else "No finding"
        kind, summary = (
            "unflagged",
            f"{said} in {count(career.games, 'game')} since {day(career.first_game)}",
        )
    report.offer(Basis.CLEAN_HISTORY, kind, summary)
    if accusing := [each.kind for each in found if each.kind not in ("private", "unavailable")]:
        report.offer(Basis.FINDING, accusing[0], summary)


def _facts(record: PlayerRecord, row: Assessment) -> list[tuple[str, str]]:
    if record.profile is None:
        return []
    tier, facts = record.profile.tier, record.facts
    lines = [("Medal", medal_name(tier) if tier else "none seen")]
    if row.mmr_estimate is not None and row.mmr_range and row.mmr_basis:
        lines.append(("MMR", str(Estimate(row.mmr_estimate, *row.mmr_range, row.mmr_basis))))
    lines += _career_facts(record.career) if record.career else []
    hidden = "private" if record.profile.private else "private, or empty"
    lines.append(("History", "public" if record.career else hidden))
    if facts:
        lines.append(("Account made", day(facts.created) if facts.created else "hidden"))
        lines.append(("Bans", "unknown" if facts.bans is None else facts.bans or "none"))
    return lines


def _career_facts(career: Career) -> list[tuple[str, str]]:
    shares = {"ranked": career.ranked, "Turbo": career.turbo}
    shares["with bots or in events"] = career.games - career.real
    kinds = ", ".join(f"{games:,} {kind}" for kind, games in shares.items() if games)
    lines = [
        ("Games", f"{career.games:,} ({kinds})".removesuffix(" ()")),
        ("Won", f"{career.wins:,} ({career.wins / max(career.decided, 1):.0%})"),
        ("Played", f"{day(career.first_game)} to {day(career.last_game)}"),
        ("Abandons", f"{career.abandons:,}"),
    ]
    if peak := career.peak:
        lines.insert(0, ("Peak", f"games at about {medal_name(peak.tier)}, {day(peak.until)}"))
    for label, heroes in (("Main heroes", career.heroes), ("Last 100", career.recent_heroes)):
        if heroes and (label == "Main heroes" or career.games > 100):
            lines.append((label, ", ".join(f"{hero_name(hero)} {n:,}" for hero, n in heroes)))
    return lines
