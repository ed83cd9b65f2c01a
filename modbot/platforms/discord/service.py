"""Discord through a bot token: alerts with buttons, and commands."""

import discord

from modbot.desk.core import Desk
from modbot.errors import ModbotError
from modbot.platforms import registry
from modbot.platforms.discord.access import diverted_commands, invite_link, own_server
from modbot.platforms.discord.connection import Rest
from modbot.platforms.discord.gateway import Gateway
from modbot.platforms.discord.posting import BotChannel
from modbot.platforms.discord.rights import roles_by_right
from modbot.platforms.discord.routing import routes
from modbot.platforms.discord.sample_alert import sample_probes
from modbot.platforms.discord.settings import DiscordSettings
from modbot.platforms.service import Job, Probe, Service


def bot_service(desk: Desk) -> Service:
    settings = desk.config.of(DiscordSettings)
    rest, reader, protection = Rest(desk), None, Service()
    if settings.protect:
        from modbot.platforms.discord.protection.service import protection_service

        reader, protection = protection_service(desk, rest)
    gateway = Gateway(desk, reader)
    desk.closing.push_async_callback(gateway.close)
    channels = [BotChannel(rest, desk, route) for route in routes(settings)]
    probes = [
        rest.probe("Discord bot", _describe_bot),
        rest.probe("Discord server", _describe_server),
        *(Probe(f"Discord channel{c.name.removeprefix('discord')}", c.describe) for c in channels),
    ]
    return Service(
        [Job("discord commands", gateway.step), *protection.jobs],
        list(channels),
        probes + protection.probes,
        sample_probes(desk, channels),
    )


async def _describe_bot(client: discord.Client, settings: DiscordSettings) -> str:
    if cause := diverted_commands(client):
        raise ModbotError(cause)
    return f"signed in as {client.user}; invite link: {invite_link(client, settings.protect)}"


async def _describe_server(client: discord.Client, settings: DiscordSettings) -> str:
    server = await own_server(client, settings)
    names = {role.id: role.name for role in server.roles}
    findings = [server.name]
    for right, roles in roles_by_right(settings).items():
        if unknown := [role for role in roles if role not in names]:
            raise ModbotError(f"discord.{right}_roles: {server.name} has no role {unknown[0]}.")
        findings.append(f"{right}: {', '.join(names[role] for role in roles) or 'moderators'}")
    routed = {source for route in routes(settings) for source in route.sources}
    if not settings.webhook and (
        lost := [
            source
            for source in registry.sources()
            if source not in routed and (settings.protect or source != "discord")
        ]
    ):
        findings.append(f"no alerts from {', '.join(lost)} until discord.channel is set")
    return "; ".join(findings)
