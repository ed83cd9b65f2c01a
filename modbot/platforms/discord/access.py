"""What the bot itself needs from Discord, and how to grant it."""

from collections.abc import Collection
from typing import Any

import discord

from modbot.errors import CredentialError
from modbot.platforms.discord.settings import DiscordSettings

# As Discord's settings name them. Replying to an alert needs the history.
NEEDED = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "embed_links": "Embed Links",
    "read_message_history": "Read Message History",
}
ACTING = {
    "manage_messages": "Manage Messages",
    "moderate_members": "Timeout Members",
    "manage_threads": "Manage Threads",
    "manage_guild": "Manage Server",
}
TO_POST = ("view_channel", "send_messages", "embed_links")
COPY_ID = "With Developer Mode on, right-click a text channel and choose Copy Channel ID."


def invite_link(client: discord.Client, protect: bool = False) -> str:
    """Manage Server allows far more than pausing invites, so it is left to be given by hand."""
    wanted = dict.fromkeys(NEEDED | ACTING if protect else NEEDED, True) | {"manage_guild": False}
    least = discord.Permissions(**wanted)
    return discord.utils.oauth_url(client.application_id or 0, permissions=least)


def diverted_commands(client: discord.Client) -> str | None:
    """Why no command or button can reach the bot, where its application is set up that way."""
    if client.application and client.application.interactions_endpoint_url:
        return (
            "Discord sends every command and button to the application's Interactions Endpoint URL"
            " (interactions_endpoint_url), and none to the bot. Clear that field under General"
            " Information in the Developer Portal."
        )
    return None


def places_of(channel: Any) -> set[int]:
    """The ids of a channel or thread, and of all that it lies in."""
    parent = getattr(channel, "parent", None) or channel
    ids = (channel.id, getattr(channel, "parent_id", 0), getattr(parent, "category_id", 0))
    return set(filter(None, ids))


async def usable_channel(
    client: discord.Client, channel_id: int, needed: Collection[str] = NEEDED
) -> tuple[discord.TextChannel, discord.Permissions]:
    """Raises with the names of the permissions that are missing."""
    channel = await _text_channel(client, channel_id)
    guild = await client.fetch_guild(channel.guild.id, with_counts=False)
    # Permissions are worked out from the roles, which only a fetched server has.
    channel.guild = guild
    member = await guild.fetch_member(client.user.id if client.user else 0)
    granted = channel.permissions_for(member)
    missing = [NEEDED[flag] for flag in needed if not getattr(granted, flag)]
    if missing and member.timed_out_until and member.is_timed_out():
        raise CredentialError(
            f"The bot is timed out in {guild.name} until {member.timed_out_until:%Y-%m-%d %H:%M}"
            " UTC, so it cannot post. Right-click it in the member list and remove the timeout."
        )
    if missing:
        raise CredentialError(
            f"The bot lacks {', '.join(missing)} in channel {channel_id}. "
            "Allow it under Edit Channel, Permissions."
        )
    return channel, granted


async def server_id(client: discord.Client, settings: DiscordSettings) -> int:
    """Never guessed from where the bot finds itself: anybody may have invited it."""
    if settings.server:
        return settings.server
    for route in settings.routes:
        return (await _text_channel(client, route.channel_id)).guild.id
    raise CredentialError(f"The bot has no channel. Set discord.channel to its id. {COPY_ID}")


async def own_server(client: discord.Client, settings: DiscordSettings) -> discord.Guild:
    wanted = await server_id(client, settings)
    try:
        return await client.fetch_guild(wanted, with_counts=False)
    except (discord.NotFound, discord.Forbidden):
        raise CredentialError(
            f"The bot is not in server {wanted}. Check discord.server, or open the invite link."
        ) from None


async def _text_channel(client: discord.Client, channel_id: int) -> discord.TextChannel:
    try:
        channel = await client.fetch_channel(channel_id)
    except discord.Forbidden:
        raise CredentialError(
            f"The bot lacks View Channel in channel {channel_id}, or is not in that server. Add "
            f"it under Edit Channel, Permissions, or invite it: {invite_link(client)}"
        ) from None
    except discord.HTTPException as error:
        # 400 is the answer to a number too long to be an id.
        if error.status not in (400, 404):
            raise
        raise CredentialError(
            f"Channel {channel_id} does not exist, or was deleted. Put another under [discord] "
            f"and restart; its alerts are kept. {COPY_ID}"
        ) from None
    if not isinstance(channel, discord.TextChannel):
        raise CredentialError(f"Channel {channel_id} is not a plain text channel. {COPY_ID}")
    return channel
