"""A sample alert, since a real one may be hours away."""

import secrets
from collections.abc import Sequence
from functools import partial

from modbot.desk.core import Desk, Transaction
from modbot.desk.reports.matches import match_report
from modbot.desk.reports.report import Report
from modbot.platforms.channel import Channel
from modbot.platforms.service import Probe


def sample_probes(desk: Desk, channels: Sequence[Channel]) -> list[Probe]:
    return [Probe(f"Sample to {each.name}", partial(_post, desk, each)) for each in channels]


async def _post(desk: Desk, channel: Channel) -> str:
    await channel.post(await desk.read(_sample), secrets.token_hex(12))
    return "posted"


def _sample(tx: Transaction) -> Report:
    from modbot.desk.intake.matches import judge_matches
    from modbot.simulation.matches import MatchSimulator

    if "dota" not in tx.sources:
        why = ["A link reads steamcommunity[.]com but leads to gift[.]example."]
        return Report("discord:1", "discord", "scam", "A sample alert: this scam is simulated", why)
    match = MatchSimulator(1).abuse("stomp", 0, severity=1)
    (result,) = judge_matches(tx, [match])
    report = match_report(tx, match, result, {})
    report.summary, report.links = "A sample alert: this match is simulated", []
    return report
