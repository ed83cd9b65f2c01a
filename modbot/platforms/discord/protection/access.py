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
INTENT_REFUSED = f"No message is read: the Message Content intent is off. {_SWITCH_ON}"


async def describe_intent(client: discord.Client, _: DiscordSettings) -> str:
    flags = client.application_flags
    if not (flags.gateway_message_content or flags.gateway_message_content_limited):
        raise CredentialError(f"discord.protect needs the Message Content intent. {_SWITCH_ON}")
    return "the Message Content intent is on, so the bot can read the server's messages"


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
    for key in ("trap_channels", "exempt_channels"):
        for channel_id in getattr(settings, key):
            try:
                await client.fetch_channel(channel_id)
            except (discord.NotFound, discord.Forbidden) as error:
                # A channel that the bot cannot see is exempt anyway.
                if key == "trap_channels" or isinstance(error, discord.NotFound):
                    raise CredentialError(
                        f"discord.{key}: the bot cannot find or see channel {channel_id}."
                    ) from None
    automatic = "on" if settings.auto_timeout else "off"
    return f"may delete messages and time members out; the automatic time-out is {automatic}"
