"""What protection needs from Discord beyond alerts, and `doctor`'s test of it."""

import discord

from modbot.errors import CredentialError
from modbot.platforms.discord.access import ACTING, invite_link, own_server
from modbot.platforms.discord.settings import DiscordSettings

_SWITCH_ON = (
    "Without it Discord sends every message empty. Open the Developer Portal, then your "
    "application's Bot page, turn on Message Content Intent under Privileged Gateway Intents, "
    "and restart modbot."
)
NEEDS_TWO_FACTOR = (
    "the server requires two-factor sign-in to moderate, and the bot's owner has not turned it on"
)
INTENT_REFUSED = f"No message is read: the Message Content intent is off. {_SWITCH_ON}"


async def describe_intent(client: discord.Client, _: DiscordSettings) -> str:
    flags = client.application_flags
    if not (flags.gateway_message_content or flags.gateway_message_content_limited):
        raise CredentialError(f"discord.protect needs the Message Content intent. {_SWITCH_ON}")
    return (
        "the Message Content intent is on. A bot that reaches 10,000 users must apply to Discord "
        "within 90 days to keep it, and again each year. Discord's terms forbid training a model "
        "on messages without its permission"
    )


async def describe_permissions(client: discord.Client, settings: DiscordSettings) -> str:
    server = await own_server(client, settings)
    own = (await server.fetch_member(client.user.id if client.user else 0)).guild_permissions
    if missing := [name for flag, name in ACTING.items() if not getattr(own, flag)]:
        raise CredentialError(
            f"The bot lacks {' and '.join(missing)}, so it can alert but not act. Give that to its "
            f"role, or invite it again: {invite_link(client, protect=True)}"
        )
    if unknown := [role for role in settings.exempt_roles if not server.get_role(role)]:
        raise CredentialError(f"discord.exempt_roles: {server.name} has no role {unknown[0]}.")
    if both := set(settings.trap_channels) & set(settings.exempt_channels):
        raise CredentialError(f"Channel {min(both)} is a trap, but is exempt, so it is not read.")
    for key in ("trap_channels", "exempt_channels"):
        for channel_id in getattr(settings, key):
            await _require_channel(client, key, channel_id)
    said = [
        "may delete messages and time members out",
        "may pause invites" if own.manage_guild else "needs Manage Server to pause invites",
        f"the automatic time-out is {'on' if settings.auto_timeout else 'off'}",
    ]
    if server.mfa_level is discord.MFALevel.require_2fa:
        # A bot's own record carries its owner's setting.
        if not (client.user and client.user.mfa_enabled):
            raise CredentialError(f"The bot cannot delete messages, because {NEEDS_TWO_FACTOR}.")
        said.append("the server requires two-factor sign-in, which the bot's owner has")
    return "; ".join(said)


async def _require_channel(client: discord.Client, key: str, channel_id: int) -> None:
    try:
        channel = await client.fetch_channel(channel_id)
    except (discord.NotFound, discord.Forbidden) as error:
        # A channel that the bot cannot see is exempt anyway.
        if key == "trap_channels" or isinstance(error, discord.NotFound):
            raise CredentialError(
                f"discord.{key}: the bot cannot find or see channel {channel_id}."
            ) from None
    else:
        if key == "trap_channels" and isinstance(channel, discord.CategoryChannel):
            raise CredentialError(
                f"discord.{key}: {channel_id} is a category. Give a channel, a forum or a thread."
            )
