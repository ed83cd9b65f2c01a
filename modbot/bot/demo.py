"""Simulated traffic through the real pipeline, in a home that is thrown away."""

import asyncio
import tempfile
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import chain
from pathlib import Path

from rich.console import Console

from modbot.bot.console_channel import ConsoleChannel
from modbot.bot.outbox_worker import OutboxWorker
from modbot.bot.runner import run_services
from modbot.desk.cases.kinds import kind_words
from modbot.desk.cases.suspects import Query, list_cases
from modbot.desk.core import Actor, Desk, Transaction, open_desk
from modbot.desk.intake.accounts import take_accounts
from modbot.desk.intake.matches import take_matches
from modbot.desk.league import members, results, vetting
from modbot.desk.league.assessment import Assessment
from modbot.desk.moderation import watching
from modbot.desk.reports import delivery, digest
from modbot.files.sign_ups.sheet import read_sign_ups
from modbot.home import Home
from modbot.platforms import registry
from modbot.platforms.capabilities import Chat
from modbot.platforms.choices import DEFAULT_ACCOUNT_SOURCE
from modbot.platforms.registry import default_config
from modbot.platforms.service import Job, Service
from modbot.simulation.league import RULES, simulated_sheet
from modbot.simulation.past import live_the_past
from modbot.simulation.scams import play_scams
from modbot.simulation.traffic import WATCHED_FEEDER, Traffic
from modbot.targets import Target
from modbot.units import count

_OPENING_ROUNDS = 5
_ROUND_SECONDS = 4.0
_NEXT_STEPS = """\
Try next:
  modbot demo              in a terminal, to browse these cases in the console
  modbot vet sign-ups.csv  to vet your own league's players; it needs no key
  modbot scan FILE         to judge an export of your server, or saved posts or matches
  modbot init              to set up alerts, protection and the rest"""


class _Feed:
    def __init__(self, desk: Desk, traffic: Traffic) -> None:
        self._desk = desk
        self._traffic = traffic
        self._match_rounds = self._account_rounds = 0

    async def matches(self) -> float:
        page = await asyncio.to_thread(self._traffic.matches, self._match_rounds)
        await self._desk.write(take_matches, page, unfiltered=True)
        self._match_rounds += 1
        return _ROUND_SECONDS

    async def accounts(self) -> float:
        batch = self._traffic.accounts(self._account_rounds, self._desk.clock())
        await self._desk.write(take_accounts, batch)
        self._account_rounds += 1
        return _ROUND_SECONDS

    async def open_with_some_cases(self) -> None:
        for _ in range(_OPENING_ROUNDS):
            await self.matches()
            await self.accounts()
        await play_scams(self._desk)


@asynccontextmanager
async def simulated_desk() -> AsyncIterator[Desk]:
    with tempfile.TemporaryDirectory(prefix="modbot-demo-") as folder:
        async with open_desk(
            Home(Path(folder)), default_config().changed("league", **RULES)
        ) as desk:
            desk.offline = True
            member = watching.Request(
                Target(registry.games().name, str(WATCHED_FEEDER)), "a simulated member"
            )
            await desk.write(watching.watch, Actor("demo", "cli"), [member])
            yield desk


async def _vet_a_sheet(desk: Desk) -> list[Assessment]:
    sheet = read_sign_ups(await simulated_sheet(desk))
    rows, *_ = await vetting.vet(desk, sheet.entries)
    await desk.write(members.start_season, Actor("demo", "cli"), "Demo season", rows)
    return rows


async def print_demo(desk: Desk) -> None:
    channel = ConsoleChannel()
    print("Simulated traffic: every player, match, account and post below is invented.")
    console, rows = Console(highlight=False), await _vet_a_sheet(desk)
    console.rule("A league's sign-up sheet, vetted")
    for row in rows:
        console.print(results.row_text(row))
    print(results.tally(rows))
    await desk.write(delivery.register, [channel.name])
    await _Feed(desk, Traffic()).open_with_some_cases()
    await OutboxWorker(desk, channel).drain()
    digests = [
        await desk.read(digest.digest_lines, 0, it) for it in (None, *registry.sources(Chat))
    ]
    await channel.notice("Digest", "\n".join(chain(*digests)), "")
    console.rule("What modbot found in this simulation")
    print(f"- Sign-ups: {results.tally(rows)}")
    print(*await desk.read(_findings), "", _NEXT_STEPS, sep="\n")


def _findings(tx: Transaction) -> list[str]:
    lines = []
    for source in registry.sources():
        listed = list_cases(tx, Query(source=source))
        kinds = Counter(kind_words(case.kind).lower() for case in listed)
        if listed:
            what = ", ".join(f"{kind} ({number})" for kind, number in kinds.most_common())
            lines.append(
                f"- {registry.platform(source).title}: {count(len(listed), 'case')}: {what}."
            )
    return lines


@asynccontextmanager
async def live_traffic(desk: Desk) -> AsyncIterator[None]:
    traffic = Traffic()
    await live_the_past(desk, traffic)
    await _vet_a_sheet(desk)
    feed = _Feed(desk, traffic)
    await feed.open_with_some_cases()
    jobs = [
        Job("simulated matches", feed.matches, registry.games().name),
        Job("simulated accounts", feed.accounts, DEFAULT_ACCOUNT_SOURCE),
    ]
    service = Service(jobs, [ConsoleChannel(Console(quiet=True))])
    stop = asyncio.Event()
    async with asyncio.TaskGroup() as group:
        group.create_task(run_services(desk, [service], stop))
        try:
            yield
        finally:
            stop.set()
