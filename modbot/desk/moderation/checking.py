"""Checking any account or match on request. A check accuses nobody and teaches no baseline."""

import re

from modbot.desk.core import Desk, Transaction
from modbot.desk.operations import gaps
from modbot.desk.reports.building import forgotten_report, stored_report
from modbot.desk.reports.report import Report
from modbot.errors import ModbotError, ServiceError
from modbot.platforms import registry
from modbot.platforms.capabilities import Accounts
from modbot.platforms.naming import key_of, parse_target, readings
from modbot.store import forgotten, subjects
from modbot.targets import Target


def likely_readings(desk: Desk, written: str) -> list[Target]:
    """A bare name is read only on the services that are set up."""
    found = readings(written)
    owners = ((target, registry.owner_of(target.prefix)) for target in found)
    return [it for it, owner in owners if owner and owner.can_look_up(desk.config, it)] or found


def choose(desk: Desk, written: str) -> Target:
    found = likely_readings(desk, written)
    return found[0] if len(found) == 1 else parse_target(written)


async def resolve(desk: Desk, target: Target) -> Target:
    """A vanity name or a post becomes its account; every other target is already a subject."""
    owner = registry.owner_of(target.prefix)
    return await owner.resolve(desk, target) if owner else target


async def named(desk: Desk, written: str) -> Target:
    """The subject that an id or a link means, the same for every command."""
    return await resolve(desk, parse_target(written))


async def check(desk: Desk, target: Target) -> Report:
    owner = registry.owner_of(target.prefix)
    if desk.offline or owner is None:
        return await desk.read(stored_report, target)
    gap = f"{owner.name} check"
    try:
        asked, target = target, await owner.resolve(desk, target)
        if await desk.read(is_forgotten, target):
            return forgotten_report(target)
        report = await owner.check(desk, target, asked)
    except ServiceError as error:
        cause = re.sub(rf"(?i)\b{re.escape(target.name)}\b", "that subject", str(error))
        await desk.write(gaps.note, gap, f"The latest check on {owner.title} failed. {cause}")
        raise
    if gap in await desk.read(gaps.listed):
        await desk.write(gaps.clear, gap)
    if isinstance(owner, Accounts):
        # Imported here, since a check of a match need not load the scam models.
        from modbot.desk.intake.campaigns import add_scams

        await desk.read(add_scams, report)
    return report


def is_forgotten(tx: Transaction, target: Target) -> bool:
    keys = {key_of(target), target.name}
    is_held = any(forgotten.holds(tx.db, target.prefix, key) for key in keys)
    # Its name may since have passed to another known account.
    return is_held and subjects.find(tx.db, target) is None


def refuse_forgotten(tx: Transaction, target: Target) -> None:
    if is_forgotten(tx, target):
        raise ModbotError(f"{target} has been forgotten, so it is not looked up.")
