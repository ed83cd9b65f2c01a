"""Discord through a bot token: alerts with buttons, commands, and protection."""

from modbot.desk.core import Desk
from modbot.platforms.discord.connection import Rest
from modbot.platforms.discord.gateway import Gateway
from modbot.platforms.discord.posting import BotChannel
from modbot.platforms.discord.probes import bot_probes
from modbot.platforms.discord.protection.enforcing import enforcing_jobs
from modbot.platforms.discord.protection.reading import Reader
from modbot.platforms.discord.sample_alert import sample_probes
from modbot.platforms.discord.settings import DiscordSettings
from modbot.platforms.service import Job, Probe, Service


def bot_service(desk: Desk) -> Service:
    settings = desk.config.of(DiscordSettings)
    rest, reader, jobs = Rest(desk), None, []
    if settings.protect:
        reader = Reader(desk)
        jobs = [
            # It has no source to be paused by: the guard itself stops reading during a pause.
            Job("discord messages", reader.guard.step, retry=1),
            Job("discord history", reader.step, retry=1),
            *enforcing_jobs(desk),
            Job("discord pictures", reader.guard.pictures.step, "discord", retry=1),
        ]
    gateway = Gateway(desk, reader)
    desk.closing.push_async_callback(gateway.close)
    channels = [BotChannel(rest, desk, route) for route in settings.routes]
    own = [Probe(f"Discord channel{c.name.removeprefix('discord')}", c.describe) for c in channels]
    return Service(
        [Job("discord commands", gateway.step), *jobs],
        list(channels),
        bot_probes(desk, rest) + own,
        sample_probes(desk, channels),
    )
