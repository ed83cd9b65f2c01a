"""X: its pollers, and its line in `modbot doctor`."""

import logging

from modbot.desk.core import Desk
from modbot.desk.operations import gaps
from modbot.errors import ModbotError
from modbot.platforms.service import Job, Probe, Service
from modbot.platforms.x import budget
from modbot.platforms.x.client import MIN_TIMELINE_PAGE, XClient
from modbot.platforms.x.pollers import Strangers, WatchedAccounts
from modbot.platforms.x.settings import XSettings
from modbot.units import MINUTE, utc_day

log = logging.getLogger(__name__)

_RETRY_SECONDS = 10.0
_WATCHES_WAIT = (
    "Some watched X accounts had to wait for the next day: polling had spent its share of"
    " x.daily_cap."
)


def x_service(desk: Desk) -> Service:
    x = desk.config.of(XSettings)
    pollers: dict[str, WatchedAccounts | Strangers] = {"x watch": WatchedAccounts(desk)}
    if x.own_account:
        pollers["x mentions"] = Strangers(desk, handle=x.own_account)
    for number, query in enumerate(dict.fromkeys(x.queries), 1):
        pollers[f"x search {number}"] = Strangers(desk, query=query)
    jobs = [_job(desk, name, poller) for name, poller in pollers.items()]
    return Service(jobs, probes=[Probe("X", lambda: _probe(desk))])


def _job(desk: Desk, name: str, poller: WatchedAccounts | Strangers) -> Job:
    logged_on = ""

    async def step() -> float:
        nonlocal logged_on
        try:
            return await poller.step()
        except budget.CapError:
            # Reaching the cap is routine, not an outage for moderators to hear of.
            poller.called = False
            if logged_on != (today := utc_day(desk.clock())):
                logged_on = today
                if isinstance(poller, WatchedAccounts):
                    await desk.write(gaps.note, "x cap", _WATCHES_WAIT)
                log.info("%s is waiting for its share of x.daily_cap.", name)
            return 5 * MINUTE

    return Job(name, step, "x", _RETRY_SECONDS, proven=lambda: poller.called)


async def _probe(desk: Desk) -> str:
    x = desk.config.of(XSettings)
    client = XClient(desk, "check")
    account = await client.user(x.own_account.removeprefix("@") or "X")
    if not account.unavailable:
        # Only a request for posts shows which spelling X wants.
        await client.timeline(account.id, MIN_TIMELINE_PAGE)
    elif x.own_account:
        raise ModbotError(f"The token works, but x.own_account is {account.unavailable}.")
    spent = await desk.read(budget.spent_dollars)
    return f"the token works; ${spent:.3f} of ${x.daily_cap:.2f} spent today, this test included"
