"""Carrying out the desk's orders. Deleting, time-outs and telling each go at their own pace."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Sequence
from datetime import UTC, datetime

import discord
from discord.app_commands import Cooldown

from modbot.desk.core import Desk, Transaction
from modbot.desk.moderation import acting
from modbot.desk.moderation.steps import PAUSES
from modbot.desk.reports.building import subject_report
from modbot.desk.reports.report import Occurrence
from modbot.errors import ServiceError
from modbot.platforms.discord import rendering
from modbot.platforms.discord.access import own_server
from modbot.platforms.discord.connection import Rest
from modbot.platforms.discord.description import made_at
from modbot.platforms.discord.failures import NO_TWO_FACTOR, THREAD_IS_ARCHIVED, UNKNOWN_MESSAGE
from modbot.platforms.discord.settings import DiscordSettings
from modbot.platforms.service import Job
from modbot.platforms.setbacks import Setbacks
from modbot.store import subjects
from modbot.store.scams.actions import Kind, Step
from modbot.units import DAY, HOUR, MINUTE

# A step, its account's id, and who ordered it.
Waiting = Sequence[tuple[Step, str, str]]

_IDLE_SECONDS = 0.2
_TRIES = 8
# Discord deletes 2 to 100 messages of one channel at once, if none is over two weeks old.
_BULK, _BULK_AGE = 100, 13.9 * DAY
# Of the 50 requests a second that Discord allows a bot.
_DELETIONS_A_SECOND = 25
_TOLD_AN_HOUR = 30
_CAUSES = {
    # The channel is gone, and its messages with it.
    10003: "",
    10007: "they have left the server",
    THREAD_IS_ARCHIVED: "they are in an archived thread, which has to be opened first",
    50001: "the bot lacks View Channel",
    160005: "they are in a locked thread, which has to be unlocked first",
    60003: NO_TWO_FACTOR,
}


class _Enforcer:
    """Every step can be repeated without harm, so one that a crash cuts short is done again."""

    name: str
    # The first that has steps waiting goes first.
    kinds: tuple[Kind, ...]
    at_once = 1

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        # A client of its own, so that a long order holds up nothing else.
        self._rest = Rest(desk)
        self._server: discord.Guild | None = None
        self._setbacks = Setbacks(_TRIES)
        self._finished: list[Step] = []

    def job(self) -> Job:
        return Job(self.name, self.step, retry=1, proven=lambda: bool(self._finished))

    async def step(self) -> float:
        self._finished = []
        waiting = await self._desk.read(acting.next_steps, "discord", self.at_once, self.kinds)
        if not waiting:
            # Roles may change before the next order.
            self._server = None
            return _IDLE_SECONDS
        try:
            async with self._rest.client() as client:
                wait = await self._carry_out(client, waiting)
        except ServiceError as error:
            done, wait = {step.id for step in self._finished}, 0
            stuck = next((step for step, _, _ in waiting if step.id not in done), waiting[0][0])
            if not self._setbacks.gives_up(stuck.id, error):
                raise
            stuck.failure = "Discord kept failing"
            self._finished.append(stuck)
        finally:
            if self._finished:
                await self._desk.write(acting.finish_steps, self._finished)
        return wait

    async def _carry_out(self, client: discord.Client, waiting: Waiting) -> float:
        """Does some of the steps, and returns the seconds to wait before more."""
        raise NotImplementedError

    async def _own_server(self, client: discord.Client) -> discord.Guild:
        if self._server is None or self._server._state is not client._connection:
            self._server = await own_server(client, self._desk.config.of(DiscordSettings))
        return self._server

    async def _attempt(self, steps: Sequence[Step], action: Awaitable[str], forbidden: str) -> None:
        """`action` returns why it cannot be done, or "". What may pass is raised, to try again."""
        try:
            failure = await action
        except discord.HTTPException as error:
            if error.status not in (400, 403, 404):
                raise
            other = forbidden if error.status == 403 else f"Discord refused (code {error.code})"
            failure = _CAUSES.get(error.code, other)
        for step in steps:
            step.failure = failure
        self._finished += steps


class _Deleter(_Enforcer):
    name, kinds, at_once = "discord deleting", ("remove",), 10 * _BULK

    async def _carry_out(self, client: discord.Client, waiting: Waiting) -> float:
        """One request to each channel, side by side: each has its own rate limit."""
        channels: dict[str, list[tuple[Step, str]]] = defaultdict(list)
        for step, _, moderator in waiting:
            channels[step.channel].append((step, moderator))
        requests = []
        for own in list(channels.values())[:_DELETIONS_A_SECOND]:
            first, moderator = own[0]
            together = [s for s, by in own if by == moderator and self._is_recent(s)][:_BULK]
            steps = together if self._is_recent(first) else [first]
            lack = "the bot lacks Manage Messages"
            requests.append(self._attempt(steps, _delete(client, steps, moderator), lack))
        for error in filter(None, await asyncio.gather(*requests, return_exceptions=True)):
            raise error
        return len(requests) / _DELETIONS_A_SECOND

    def _is_recent(self, step: Step) -> bool:
        return self._desk.clock() - (made_at(step.post) or 0) < _BULK_AGE


class _Restrainer(_Enforcer):
    name, kinds = "discord moderation", (*PAUSES, "lift", "time out")

    async def _carry_out(self, client: discord.Client, waiting: Waiting) -> float:
        ((step, member, moderator),) = waiting
        server, reason = await self._own_server(client), f"modbot: ordered by {moderator}"
        if step.kind in PAUSES:
            self._server = None
            await self._attempt([step], _pause(client, server, step), "the bot lacks Manage Server")
        else:
            lack = "the bot lacks Timeout Members, or its role is not above theirs"
            await self._attempt([step], self._time_out(server, step, member, reason), lack)
        return 0

    async def _time_out(self, server: discord.Guild, step: Step, key: str, reason: str) -> str:
        until, is_lift = step.until or 0, step.kind == "lift"
        if not key.isdecimal():
            return "the file that they came from gave no Discord id"
        if until <= self._desk.clock():
            return "" if is_lift else "its end had passed before Discord was reached"
        member = await server.fetch_member(int(key))
        standing = member.timed_out_until.timestamp() if member.timed_out_until else 0
        if standing > until + MINUTE:
            return "somebody else has given them a longer time-out"
        is_given = standing > until - MINUTE
        if is_lift and not is_given and member.is_timed_out():
            return "somebody else has given them a shorter time-out"
        # Between roles of one position, the older has the lower id and ranks higher.
        role = member.top_role
        if step.rank and (role.position, -role.id) >= (step.rank, -(step.rank_id or role.id)):
            return "their role is not below the moderator's"
        if is_given == is_lift:
            await member.timeout(None if is_lift else _moment(until), reason=reason)
        return ""


class _Teller(_Enforcer):
    name, kinds, at_once = "discord direct messages", ("tell",), 500

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._told = Cooldown(_TOLD_AN_HOUR, HOUR)

    async def _carry_out(self, client: discord.Client, waiting: Waiting) -> float:
        if not self._told.get_tokens():
            for step, _, _ in waiting:
                step.failure = "Discord takes so many direct messages for spam"
                self._finished.append(step)
            return 5
        step, member, _ = waiting[0]
        tell = self._tell(client, step, int(member))
        await self._attempt([step], tell, "they take no direct messages")
        return 0

    async def _tell(self, client: discord.Client, step: Step, member: int) -> str:
        def latest(tx: Transaction) -> list[Occurrence]:
            known = subjects.with_ids(tx.db, [step.subject_id or 0])
            return [found for each in known for found in subject_report(tx, each).occurrences]

        if (step.until or 0) <= self._desk.clock():
            return "their time-out had ended"
        server, why = await self._own_server(client), await self._desk.read(latest)
        text = rendering.timed_out(server.name, step.until or 0, why)
        channel = await client.create_dm(discord.Object(member))
        await channel.send(text, nonce=f"{step.entry_id}-{step.id}")
        self._told.update_rate_limit()
        return ""


def enforcing_jobs(desk: Desk) -> list[Job]:
    return [enforcer(desk).job() for enforcer in (_Deleter, _Restrainer, _Teller)]


def _moment(at: float) -> datetime:
    return datetime.fromtimestamp(at, UTC)


async def _delete(client: discord.Client, steps: Sequence[Step], moderator: str) -> str:
    channel, ids = int(steps[0].channel), list({int(step.post) for step in steps})
    reason = f"modbot: ordered by {moderator}"
    try:
        if len(ids) > 1:
            await client.http.delete_messages(channel, [*ids], reason=reason)
        else:
            await client.http.delete_message(channel, ids[0], reason=reason)
    except discord.NotFound as error:
        if error.code != UNKNOWN_MESSAGE:
            raise
    if channel in ids:
        # It began a thread, whose title outlasts it. Deleting that would take others' replies.
        try:
            await client.http.edit_channel(channel, name="Removed", reason=reason)
        except discord.Forbidden:
            return "the bot lacks Manage Threads, so a thread's title still shows"
    return ""


async def _pause(client: discord.Client, server: discord.Guild, step: Step) -> str:
    """One request sets both pauses, so that of direct messages is sent back as it stands."""
    invites = _moment(step.until or 0) if step.kind == "pause invites" else None
    if invites and invites <= discord.utils.utcnow():
        return "its end had passed before Discord was reached"
    direct = server.dms_paused_until if server.dms_paused() else None
    await client.http.edit_incident_actions(
        server.id,
        {
            "invites_disabled_until": invites.isoformat() if invites else None,
            "dms_disabled_until": direct.isoformat() if direct else None,
        },
    )
    return ""
