"""The jobs and `doctor` lines that `protect = true` adds."""

import discord

from modbot.desk.core import Desk
from modbot.desk.moderation import protecting
from modbot.platforms.discord.connection import Rest
from modbot.platforms.discord.protection.access import describe_intent, describe_permissions
from modbot.platforms.discord.protection.enforcing import enforcing_jobs
from modbot.platforms.discord.protection.guard import Guard
from modbot.platforms.discord.protection.reading import Reader
from modbot.platforms.discord.settings import DiscordSettings
from modbot.platforms.service import Job, Service


def protection_service(desk: Desk, rest: Rest) -> tuple[Reader, Service]:
    guard = Guard(desk)
    reader = Reader(desk, guard)

    async def describe(client: discord.Client, _: DiscordSettings) -> str:
        config = await desk.read(protecting.config)
        return await describe_permissions(client, config.of(DiscordSettings))

    jobs = [
        # It has no source to be paused by: the guard itself stops reading during a pause.
        Job("discord messages", guard.step, retry=1),
        Job("discord history", reader.step, retry=1),
        *enforcing_jobs(desk),
        Job("discord pictures", guard.pictures.step, "discord", retry=1),
    ]
    probes = [
        rest.probe("Discord messages", describe_intent),
        rest.probe("Discord moderation", describe),
    ]
    return reader, Service(jobs, probes=probes)
