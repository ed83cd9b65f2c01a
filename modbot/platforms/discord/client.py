"""The client that takes commands and clicks. Each is admitted and acknowledged here alone."""

from contextlib import suppress
from typing import Any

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
    tune,
    verdicts,
    watches,
)
from modbot.platforms.discord.commands.in_use import commands_of, in_use
from modbot.platforms.discord.connection import client_options
from modbot.platforms.discord.protection.reading import Reader
from modbot.platforms.discord.replies import Action, Interaction, answer_failure
from modbot.platforms.discord.rights import RefusedError, needed_to_see, require
from modbot.platforms.discord.settings import DiscordSettings

_COMMANDS = commands_of(checks, browsing, verdicts, watches, league, tune, protect, operating)


class _Tree(app_commands.CommandTree["CommandClient"]):
    async def interaction_check(self, interaction: Interaction) -> bool:
        if interaction.command is None:
            return True
        is_typing = interaction.type is discord.InteractionType.autocomplete
        try:
            require(interaction, interaction.command.extras["right"])
        except RefusedError as error:
            # Suggestions name suspects, so they are refused too.
            if is_typing:
                await interaction.response.autocomplete([])
            else:
                await answer_failure(interaction, error)
            return False
        if not is_typing:
            # Before any work: Discord waits three seconds.
            public = interaction.extras["in public"] = bool(interaction.namespace.public)
            await interaction.response.defer(ephemeral=not public, thinking=True)
        return True

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError) -> None:
        await answer_failure(interaction, error.__cause__ or error)


class CommandClient(discord.Client):
    def __init__(self, desk: Desk, reader: Reader | None = None) -> None:
        super().__init__(**client_options(desk.config, reads=reader is not None))
        self.desk = desk
        self.server_id: int | None = None
        self._reader = reader
        self._registered_for: list[str] | None = None
        self.tree = _Tree(self)
        for command in _COMMANDS:
            self.tree.add_command(command)

    @property
    def settings(self) -> DiscordSettings:
        return self.desk.config.of(DiscordSettings)

    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type is not discord.InteractionType.component:
            return
        clicked: Any = interaction.data
        name, _, argument = clicked["custom_id"].partition("|")
        try:
            action = Action.by_name[name]
            require(interaction, action.right)
            await interaction.response.defer(ephemeral=True, thinking=not action.updates)
            await action.run(interaction, *clicked.get("values") or [argument])
        except Exception as error:  # noqa: BLE001
            # discord.py would only log it, and leave the moderator waiting.
            await answer_failure(interaction, error)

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
        self.server_id, server = await server_id(self, self.settings), None
        with suppress(CredentialError):
            server = await own_server(self, self.settings)
        for each in _COMMANDS:
            each.default_permissions = needed_to_see(server, self.settings, each.extras["right"])
        await self.register_commands()

    async def register_commands(self) -> None:
        """Those that the community's jobs use. It asks Discord only when the jobs have changed."""
        sources = await self.desk.read(lambda tx: tx.sources)
        if sources == self._registered_for or not (self.application_id and self.server_id):
            return
        used: Any = in_use([command.to_dict(self.tree) for command in _COMMANDS], sources)
        try:
            await self.http.bulk_upsert_guild_commands(self.application_id, self.server_id, used)
            self._registered_for = sources
        except discord.Forbidden:
            raise CredentialError(
                f"The bot may not add commands to server {self.server_id}. Check discord.server, "
                f"or invite it: {invite_link(self)}"
            ) from None
