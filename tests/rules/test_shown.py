"""Every interface names the rules behind a message's, an account's and a player's result."""

import json

import msgspec
from rich.console import Console

from benchmarks.ablation import all_rules
from modbot.bot.demo import print_demo, simulated_desk
from modbot.desk.cases.suspects import dossier
from modbot.desk.reports.terminal import report_text
from modbot.platforms.discord.details import details
from modbot.store import subjects
from modbot.tui.views.evidence import evidence


def dossiers(tx):
    return [dossier(tx, subject.target) for subject in subjects.accounts(tx.db)]


def views(found):
    console = Console(width=300)
    with console.capture() as printed:
        console.print(report_text(found.report))
    return {
        "terminal": printed.get(),
        "json": str(json.loads(msgspec.json.encode(found.report))["rules"]),
        "details": str(details(found)).replace("\\", ""),
        "console": " ".join(line.plain for line in evidence(found, 0, 300)),
    }


async def test_the_rules_that_fired_are_shown_everywhere():
    detector_of = {rule.name: rule.detector for rule in all_rules()}
    async with simulated_desk() as desk:
        await print_demo(desk)
        found = [each for each in await desk.read(dossiers) if each.report.rules]
    for each in found:
        for place, text in views(each).items():
            assert all(name in text for name in each.report.rules), (place, each.report.subject)
    fired = {detector_of[name] for each in found for name in each.report.rules}
    assert fired >= {"messages", "accounts", "players"}
