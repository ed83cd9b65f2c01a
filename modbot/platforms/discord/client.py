"""The client that takes commands and clicks. Both pass a rights check here, and nowhere else."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Self, cast

import discord
from discord import app_commands

from modbot.desk.core import Desk
from modbot.errors import CredentialError
from modbot.platforms.discord.access import invite_link, own_server, server_id
from modbot.platforms.discord.commands import (
    browsing,
    checks,
    league,
    operating,
    protect,
    scams,
    tune,
    verdicts,
    watches,
)
from modbot.platforms.discord.commands.in_use import in_use
from modbot.platforms.discord.replies import (
    Action,
    Control,
    DeskClient,
    Interaction,
    answer_failure,
)
from modbot.platforms.discord.rights import RefusedError, needed_to_see
from modbot.platforms.discord.settings import DiscordSettings

if TYPE_CHECKING:
    from modbot.platforms.discord.protection.reading import Reader

_MODULES = (checks, browsing, verdicts, watches, league, tune, scams, protect, operating)
_COMMANDS = [command for module in _MODULES for command in module.COMMANDS]


class _Tree(app_commands.CommandTree[DeskClient]):
    async def interaction_check(self, interaction: Interaction) -> bool:
        if interaction.command is None:
            return True
        try:
            interaction.client.require(interaction, interaction.command.extras["right"])
        except RefusedError as error:
            # Suggestions name suspects, so they are refused too.
            if interaction.type is discord.InteractionType.autocomplete:
                await interaction.response.autocomplete([])
            else:
                await answer_failure(interaction, error)
            return False
        return True

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError) -> None:
        await answer_failure(interaction, error.__cause__ or error)


class _AnyControl(
    discord.ui.DynamicItem[Control], template=r"(?P<action>[a-z]+)\|(?P<argument>.*)"
):
    """Every button and menu."""

    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction[Any], item: Control, match: re.Match[str], /
    ) -> Self:
        return cls(item)

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        client = cast(DeskClient, interaction.client)
        name, _, argument = self.custom_id.partition("|")
        if isinstance(self.item, discord.ui.Select):
            argument = self.item.values[0]
        try:
            action = Action.by_name[name]
            client.require(interaction, action.right)
            await action.run(interaction, argument)
        except Exception as error:  # noqa: BLE001
            # discord.py would only log it, and leave the moderator waiting.
            await answer_failure(interaction, error)


class CommandClient(DeskClient):
    def __init__(self, desk: Desk, reader: "Reader | None" = None) -> None:
        super().__init__(desk, reader is not None)
        self._reader = reader
        self._registered_for: list[str] | None = None
        self.tree = _Tree(self)
        for command in _COMMANDS:
            self.tree.add_command(command)
        self.add_dynamic_items(_AnyControl)

    async def on_guild_available(self, server: discord.Guild) -> None:
        if self._reader and server.id == self.server_id:
            self._reader.begin_session(server)

    async def on_message(self, message: discord.Message) -> None:
        if self._reader and message.guild and message.guild.id == self.server_id:
            await self._reader.arrived(message)

    async def on_raw_message_edit(self, edit: discord.RawMessageUpdateEvent) -> None:
        if self._reader and self._reader.is_fresh_edit(edit.message):
            await self.on_message(edit.message)

    async def setup_hook(self) -> None:
        settings, known = self.desk.config.of(DiscordSettings), None
        self.server_id = await server_id(self, settings)
        server = discord.Object(self.server_id)
        with suppress(CredentialError):
            known = await own_server(self, settings)
        for command in self.tree.get_commands():
            command.default_permissions = needed_to_see(known, settings, command.extras["right"])
        self.tree.copy_global_to(guild=server)
        await self.register_commands()

    async def register_commands(self) -> None:
        """Those that the community's jobs use. It asks Discord only when the jobs have changed."""
        sources = await self.desk.read(lambda tx: tx.sources)
        if sources == self._registered_for or not (self.application_id and self.server_id):
            return
        every = [command.to_dict(self.tree) for command in _COMMANDS]
        used: Any = in_use(every, [command.name for command in league.COMMANDS], sources)
        try:
            await self.http.bulk_upsert_guild_commands(self.application_id, self.server_id, used)
            self._registered_for = sources
        except discord.Forbidden:
            raise CredentialError(
                f"The bot may not add commands to server {self.server_id}. Check discord.server, "
                f"or invite it: {invite_link(self)}"
            ) from None
