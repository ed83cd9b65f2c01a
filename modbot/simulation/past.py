"""A simulated past for the demo, so that every screen of the console has something on it."""

from copy import copy

from modbot.desk.cases.suspects import Query, list_cases
from modbot.desk.core import Actor, Desk, Transaction
from modbot.desk.intake.accounts import take_accounts
from modbot.desk.intake.matches import take_matches
from modbot.desk.moderation import labels
from modbot.simulation.traffic import Traffic
from modbot.targets import Target, target_of
from modbot.units import DAY, HOUR

_DAYS = 18
_LABELLED, _UNLABELLED = 70, 24
_MODERATORS = (Actor("sim_ana", "discord"), Actor("sim_joe", "discord"))


async def live_the_past(desk: Desk, traffic: Traffic) -> None:
    for days in range(_DAYS, 0, -1):
        then = _earlier(desk, days * DAY - 5 * HOUR)
        await then.write(take_matches, traffic.past_day(), unfiltered=True)
        if days == 4:
            await then.write(_label_accounts, traffic)
    then = _earlier(desk, 3 * HOUR)
    await then.write(take_accounts, traffic.doubtful_accounts(then.clock(), _UNLABELLED))
    await then.write(_moderate_matches)


def _earlier(desk: Desk, seconds: float) -> Desk:
    then = copy(desk)
    then.clock = lambda: desk.clock() - seconds
    return then


def _label_accounts(tx: Transaction, traffic: Traffic) -> None:
    batch = traffic.doubtful_accounts(tx.now, _LABELLED)
    take_accounts(tx, batch)
    for index, account in enumerate(batch):
        verdict = labels.parse_verdict(account.label or "")
        labels.label(tx, _MODERATORS[index % 2], [Target("x", account.handle)], verdict)


def _moderate_matches(tx: Transaction) -> None:
    ana, joe = _MODERATORS
    ring, *feeders = (
        target_of(case.subject) for case in list_cases(tx, Query(source="dota", order="strongest"))
    )
    labels.add_note(tx, ana, ring, "Same ten every evening. Two are in our league.")
    labels.label(tx, joe, feeders[:2], "confirmed")
    labels.label(tx, ana, feeders[-1:], "dismissed", "A beginner; I watched the replays.")
