"""What `modbot doctor` asks Discord about the bot and its server."""

from collections.abc import Awaitable, Callable
from functools import partial

import discord

from modbot.desk.core import Desk
from modbot.desk.moderation import protecting
from modbot.errors import CredentialError, ModbotError
from modbot.platforms import registry
from modbot.platforms.discord.access import (
    ACTING,
    diverted_commands,
    invite_link,
    own_server,
    places_of,
)
from modbot.platforms.discord.connection import Rest
from modbot.platforms.discord.failures import NO_INTENT, NO_TWO_FACTOR
from modbot.platforms.discord.rights import roles_by_right
from modbot.platforms.discord.settings import DiscordSettings
from modbot.platforms.service import Probe

# Permissions that protection can do without, and what each adds.
_OPTIONAL = {"manage_threads": "blank a thread's title", "manage_guild": "pause invites"}


def bot_probes(desk: Desk, rest: Rest) -> list[Probe]:
    async def run(describe: Callable[[discord.Client, DiscordSettings], Awaitable[str]]) -> str:
        config = await desk.read(protecting.config)
        async with rest.client() as client:
            return await describe(client, config.of(DiscordSettings))

    asked = {"bot": _describe_bot, "server": _describe_server}
    if desk.config.of(DiscordSettings).protect:
        asked |= {"messages": _describe_intent, "moderation": _describe_permissions}
    return [Probe(f"Discord {name}", partial(run, each)) for name, each in asked.items()]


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
    routed = {source for route in settings.routes for source in route.sources}
    if not settings.webhook and (
        lost := [
            source
            for source in registry.sources()
            if source not in routed and (settings.protect or source != "discord")
        ]
    ):
        findings.append(f"no alerts from {', '.join(lost)} until discord.channel is set")
    return "; ".join(findings)


async def _describe_intent(client: discord.Client, settings: DiscordSettings) -> str:
    flags = client.application_flags
    if not (flags.gateway_message_content or flags.gateway_message_content_limited):
        raise CredentialError(NO_INTENT)
    return (
        "the Message Content intent is on. A bot that reaches 10,000 users must apply to Discord "
        "within 90 days to keep it, and again each year. Discord's terms forbid training a model "
        "on messages without its permission"
    )


async def _describe_permissions(client: discord.Client, settings: DiscordSettings) -> str:
    server = await own_server(client, settings)
    own = (await server.fetch_member(client.user.id if client.user else 0)).guild_permissions
    lacking = [flag for flag in ACTING if not getattr(own, flag)]
    if missing := [ACTING[flag] for flag in lacking if flag not in _OPTIONAL]:
        raise CredentialError(
            f"The bot lacks {' and '.join(missing)}, so it can alert but not act. Give that to its "
            f"role, or invite it again: {invite_link(client, protect=True)}"
        )
    if unknown := [role for role in settings.exempt_roles if not server.get_role(role)]:
        raise CredentialError(f"discord.exempt_roles: {server.name} has no role {unknown[0]}.")
    for key in ("trap_channels", "exempt_channels"):
        for channel_id in getattr(settings, key):
            await _require_channel(client, settings, key, channel_id)
    said = [
        "may delete messages and time members out",
        *(f"needs {ACTING[flag]} to {_OPTIONAL[flag]}" for flag in lacking),
        f"the automatic time-out is {'on' if settings.auto_timeout else 'off'}",
    ]
    if server.mfa_level is discord.MFALevel.require_2fa:
        # A bot's own record carries its owner's setting.
        if not (client.user and client.user.mfa_enabled):
            raise CredentialError(f"The bot cannot delete messages, because {NO_TWO_FACTOR}.")
        said.append("the server requires two-factor sign-in, which the bot's owner has")
    return "; ".join(said)


async def _require_channel(
    client: discord.Client, settings: DiscordSettings, key: str, channel_id: int
) -> None:
    is_trap = key == "trap_channels"
    try:
        channel = await client.fetch_channel(channel_id)
    except (discord.NotFound, discord.Forbidden) as error:
        # A channel that the bot cannot see is exempt anyway.
        if is_trap or isinstance(error, discord.NotFound):
            raise CredentialError(f"discord.{key}: the bot cannot see {channel_id}.") from None
    if is_trap and isinstance(channel, discord.CategoryChannel):
        raise CredentialError(f"The trap {channel_id} is a category. Give a channel or a thread.")
    if is_trap and places_of(channel) & set(settings.exempt_channels):
        raise CredentialError(f"Channel {channel_id} is a trap, but is exempt, so it is not read.")
