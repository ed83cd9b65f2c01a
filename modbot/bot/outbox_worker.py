"""Sending the outbox to one channel, in order."""

import asyncio
import logging
from contextlib import suppress

from modbot.desk.core import Desk
from modbot.desk.reports import delivery
from modbot.desk.reports.delivery import Delivery
from modbot.errors import ModbotError, NotFoundError, RejectedError
from modbot.platforms.channel import Channel
from modbot.platforms.service import Job
from modbot.platforms.setbacks import Setbacks, cause_of

log = logging.getLogger(__name__)

_IDLE_POLL = 0.25
_TRIES = 3


class OutboxWorker:
    def __init__(self, desk: Desk, channel: Channel) -> None:
        self._desk = desk
        self._channel = channel
        self._setbacks = Setbacks(_TRIES)
        self._sent = False
        self._busy = asyncio.Lock()
        self._unrecorded: tuple[Delivery, str | None] | None = None

    def job(self) -> Job:
        return Job(self._channel.name, self.step, retry=1, proven=lambda: self._sent)

    async def step(self) -> float:
        async with self._busy:
            return await self._send_one()

    async def finish(self, patience: float) -> None:
        """Let the send under way end, and start no other."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._busy.acquire(), patience)

    async def _send_one(self) -> float:
        name = self._channel.name
        if self._unrecorded is None:
            self._sent = False
            sending = await self._desk.read(delivery.next_delivery, name)
            if sending is None:
                return _IDLE_POLL
            try:
                self._unrecorded = (sending, await self._send(sending))
            except Exception as error:
                if not self._is_hopeless(sending, error):
                    raise
                log.warning("%s: %s", name, cause_of(error))
                await self._desk.write(delivery.rejected, name, sending)
                return 0
        # If the database fails here, the next step records the send and does not repeat it.
        await self._desk.write(delivery.delivered, name, *self._unrecorded)
        self._unrecorded = None
        return 0

    def _is_hopeless(self, sending: Delivery, error: Exception) -> bool:
        """A service's trouble passes, but a message that breaks our own code always will."""
        if isinstance(error, ModbotError | OSError):
            return isinstance(error, RejectedError)
        return self._setbacks.gives_up(sending.nonce, error)

    async def drain(self) -> None:
        while not await self.step():
            pass

    async def _send(self, sending: Delivery) -> str | None:
        if not self._concerns_channel(sending):
            report = sending.report if sending.kind == "alert" else None
            if report and report.case_id and self._channel.leaves_to_digest(report):
                await self._desk.write(delivery.leave_to_digest, report.case_id)
            return None
        posted = await self._call(sending)
        self._sent = True
        return posted

    def _concerns_channel(self, sending: Delivery) -> bool:
        if sending.kind == "notice":
            return self._channel.takes_notices and sending.source not in self._channel.elsewhere
        if sending.kind == "alert":
            return sending.report is not None and self._channel.accepts(sending.report)
        if sending.message and sending.kind == "edit":
            return sending.message.fingerprint != sending.fingerprint
        return sending.message is not None

    async def _call(self, sending: Delivery) -> str | None:
        channel, report = self._channel, sending.report
        ref = sending.message.ref if sending.message else ""
        if sending.kind == "notice":
            return await channel.notice(sending.title, sending.text, sending.nonce) or ""
        if report and sending.kind == "alert":
            return await channel.post(report, sending.nonce)
        try:
            if sending.kind == "amend":
                await channel.amend(ref, sending.title, sending.text)
            elif report is None:
                await channel.retract(ref)
            elif sending.kind == "reply":
                return await channel.reply(ref, report, sending.text, sending.nonce)
            else:
                await channel.edit(ref, report)
        except NotFoundError:
            # Its message was deleted, but an open case still needs a place to be decided.
            if report and sending.kind == "edit" and report.status == "open":
                return await channel.post(report, sending.nonce)
        return None
