"""Who may do what."""

from typing import TYPE_CHECKING, Literal, get_args

import discord

from modbot.errors import ModbotError
from modbot.platforms.discord.access import ACTING
from modbot.platforms.discord.settings import DiscordSettings

if TYPE_CHECKING:
    from modbot.platforms.discord.replies import Interaction

# Everyone in the server has the first.
Right = Literal["member", "check", "label", "tune"]

MODERATING = discord.Permissions(
    manage_guild=True, ban_members=True, kick_members=True, moderate_members=True
)
STAFF = MODERATING | discord.Permissions(manage_messages=True)


class RefusedError(ModbotError):
    """The user may not do this, here or now."""


def roles_by_right(settings: DiscordSettings) -> dict[Right, tuple[int, ...]]:
    return {right: getattr(settings, f"{right}_roles") for right in get_args(Right)[1:]}


def needed_to_see(
    server: discord.Guild | None, settings: DiscordSettings, right: Right
) -> discord.Permissions | None:
    """What hides a command from members: Discord shows it to holders of one permission.

    That is one which the roles with the right share and @everyone lacks, or None to show it to all.
    """
    chosen = roles_by_right(settings).get(right, ())
    if right == "member" or (chosen and server is None):
        return None
    everyone = server.default_role.permissions if server else discord.Permissions.none()
    roles = [
        role.permissions
        for role in (server.roles if server else ())
        if (role.id in chosen if chosen else role.permissions & STAFF and not role.managed)
        and not role.permissions.administrator
    ]
    names = ["moderate_members", *(name for name, is_set in STAFF if is_set)]
    held = {name: sum(getattr(role, name) for role in roles) for name in names}
    best = max(names, key=lambda name: -1 if getattr(everyone, name) else held[name])
    return None if chosen and held[best] < len(roles) else discord.Permissions(**{best: True})


def require(interaction: "Interaction", right: Right) -> None:
    member, server_id = interaction.user, interaction.client.server_id
    if not isinstance(member, discord.Member) or interaction.guild_id != server_id:
        raise RefusedError("This bot works only in the server that it was set up for.")
    if right == "member" or interaction.permissions.administrator:
        return
    roles = roles_by_right(interaction.client.settings)[right]
    # The @everyone role has the server's id, and Discord lists it for nobody.
    if any(role == server_id or member.get_role(role) for role in roles):
        return
    if roles:
        raise RefusedError(f"You need the {right} right, which none of your roles gives.")
    # Manage Messages counts only server-wide: members often hold it in a channel of their own.
    if not (interaction.permissions & MODERATING or member.guild_permissions.manage_messages):
        raise RefusedError(f"You need the {right} right, which only moderators have.")


def require_own(interaction: "Interaction", *flags: str) -> None:
    """The bot does to the server only what the moderator could do by hand."""
    if not interaction.client.settings.protect:
        raise RefusedError("The bot acts on the server only with protect = true under [discord].")
    for flag in flags:
        if not (getattr(interaction.permissions, flag) or interaction.permissions.administrator):
            raise RefusedError(f"You need Discord's {ACTING[flag]} permission for that.")
