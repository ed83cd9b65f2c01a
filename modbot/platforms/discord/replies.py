"""Answering an interaction."""

import io
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Concatenate, ParamSpec, TypeAlias

import discord

from modbot.config.keys import hide_secrets
from modbot.desk.core import Actor, Transaction
from modbot.errors import ModbotError
from modbot.platforms.discord.markup import CONTENT, fit, outcome
from modbot.platforms.discord.rendering import Message
from modbot.platforms.discord.rights import Right

if TYPE_CHECKING:
    from modbot.platforms.discord.client import CommandClient

log = logging.getLogger(__name__)

P = ParamSpec("P")
Control = discord.ui.Item[Any]
Interaction: TypeAlias = discord.Interaction["CommandClient"]


@dataclass
class Action:
    """What a button or menu does. All its state is in its id, so it outlives a restart."""

    name: str
    right: Right
    run: Callable[[Interaction, str], Awaitable[None]]
    # Whether it changes its own message, and not answers with another.
    updates: bool = False
    by_name: ClassVar[dict[str, "Action"]] = {}

    def __post_init__(self) -> None:
        self.by_name[self.name] = self

    def custom_id(self, argument: object = "") -> str:
        return f"{self.name}|{argument}"

    def button(self, label: str, argument: object, **look: Any) -> Control:
        return discord.ui.Button(label=label, custom_id=self.custom_id(argument), **look)


def actor(interaction: Interaction) -> Actor:
    # The user name, unlike a nickname, is unique.
    return Actor(interaction.user.name, "discord")


def arguments(message: Message, items: Sequence[Control] = ()) -> dict[str, Any]:
    """For any of discord.py's ways to send or edit."""
    view = discord.ui.View(timeout=None)
    for item in items:
        view.add_item(item)
    # A stopped view is only a layout: discord.py neither keeps it nor times it out.
    view.stop()
    return {
        "content": message.content,
        "embeds": [discord.Embed.from_dict(embed) for embed in message.embeds],
        "view": view,
        "allowed_mentions": discord.AllowedMentions.none(),
    }


def lines(*texts: str) -> Message:
    return Message(fit([outcome(text, 900) for text in texts], CONTENT))


def text_file(text: str, name: str) -> discord.File:
    return discord.File(io.BytesIO(text.encode()), name)


async def answer(
    interaction: Interaction,
    message: Message,
    items: Sequence[Control] = (),
    public: bool = False,
    file: discord.File | None = None,
) -> int | None:
    """Returns the id of a follow-up."""
    posted = None
    sent: dict[str, Any] = arguments(message, items) | ({"file": file} if file else {})
    if interaction.extras.get("in public") and not public:
        # The first follow-up would take the place of the public "thinking", and be public too.
        await interaction.edit_original_response(content="Answered in private.")
        await interaction.followup.send(**sent, ephemeral=True)
        await interaction.delete_original_response()
    elif interaction.response.is_done():
        posted = await interaction.followup.send(**sent, ephemeral=not public, wait=True)
    else:
        await interaction.response.send_message(**sent, ephemeral=not public)
    interaction.extras["in public"] = False
    return posted.id if posted else None


async def carry_out(
    interaction: Interaction,
    action: Callable[Concatenate[Transaction, Actor, P], str | list[str]],
    *args: P.args,
    **kwargs: P.kwargs,
) -> None:
    """Run one of the desk's actions in the user's name, and answer with what it says."""
    said = await interaction.client.desk.write(action, actor(interaction), *args, **kwargs)
    await answer(interaction, lines(said) if isinstance(said, str) else lines(*said))


async def update(interaction: Interaction, message: Message, items: Sequence[Control] = ()) -> None:
    await interaction.edit_original_response(**arguments(message, items))


async def answer_failure(interaction: Interaction, error: BaseException) -> None:
    if isinstance(error, ModbotError):
        text = hide_secrets(interaction.client.desk.config, str(error))
    else:
        log.error("A Discord command failed.", exc_info=error)
        text = "That failed unexpectedly. The bot's log has the details."
    with suppress(discord.HTTPException):
        await answer(interaction, lines(text))
