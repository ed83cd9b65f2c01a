"""The jobs and `doctor` lines that `protect = true` adds."""

from modbot.desk.core import Desk
from modbot.platforms.discord.connection import Rest
from modbot.platforms.discord.protection.access import describe_intent, describe_permissions
from modbot.platforms.discord.protection.enforcing import Enforcer
from modbot.platforms.discord.protection.guard import Guard
from modbot.platforms.service import Job, Service


def protection_service(desk: Desk, rest: Rest) -> tuple[Guard, Service]:
    guard, enforcer = Guard(desk), Enforcer(desk)
    jobs = [
        # It has no source to be paused by: the guard itself stops reading during a pause.
        Job("discord messages", guard.step, retry=1),
        Job("discord moderation", enforcer.step, retry=1, proven=lambda: enforcer.acted),
    ]
    probes = [
        rest.probe("Discord messages", describe_intent),
        rest.probe("Discord moderation", describe_permissions),
    ]
    return guard, Service(jobs, probes=probes)
