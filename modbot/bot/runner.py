"""The bot: every job, side by side, until it is told to stop."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from itertools import count

from modbot.bot.outbox_worker import OutboxWorker
from modbot.bot.supervisor import supervise
from modbot.desk.core import Desk, Transaction
from modbot.desk.models.reweighing import follow_models
from modbot.desk.operations import status, upkeep
from modbot.desk.reports import delivery
from modbot.desk.tuning import limits
from modbot.errors import StoreBusyError, StoreError
from modbot.platforms import registry
from modbot.platforms.service import Job, Service
from modbot.store import health

log = logging.getLogger(__name__)

_UPKEEP_SECONDS = 15.0
_LAST_SENDS_SECONDS = 2.0


def configured_services(desk: Desk) -> list[Service]:
    """A platform that is off is never imported."""
    switched_on = [platform for platform in registry.platforms() if platform.is_on(desk.config)]
    return [service for platform in switched_on for service in platform.services(desk)]


async def run_services(desk: Desk, services: Sequence[Service], stop: asyncio.Event) -> None:
    async def keep_up() -> float:
        await upkeep.keep_up(desk)
        await follow_models(desk)
        return _UPKEEP_SECONDS

    channels = [channel for service in services for channel in service.channels]
    workers = [OutboxWorker(desk, channel) for channel in channels]
    jobs = [job for service in services for job in service.jobs]
    jobs += [*(worker.job() for worker in workers), Job("upkeep", keep_up)]

    def prepare(tx: Transaction) -> None:
        delivery.register(tx, [channel.name for channel in channels])
        health.keep_only(tx.db, {job.name for job in jobs})
        limits.follow_config(tx)

    for tries in count():
        try:
            await desk.write(prepare)
            break
        except StoreBusyError as error:
            log.log(logging.DEBUG if tries else logging.WARNING, "%s Waiting.", error)
            await asyncio.sleep(1)
        if stop.is_set():
            return
    log.info("Running: %s.", ", ".join(job.name for job in jobs))

    tasks = [asyncio.create_task(supervise(desk, job), name=job.name) for job in jobs]
    try:
        await stop.wait()
        # A send that is cut off before it is recorded would be repeated on the next start.
        await asyncio.gather(*(worker.finish(_LAST_SENDS_SECONDS) for worker in workers))
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    with suppress(StoreError):
        await desk.write(status.heartbeat, running=False)
