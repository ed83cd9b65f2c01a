"""/check, and checking the links in a message."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Sequence

import discord
from discord import app_commands

from modbot.config.keys import hide_secrets
from modbot.desk.core import Desk
from modbot.desk.moderation import checking
from modbot.desk.reports import delivery
from modbot.detectors.messages.record import ChatMessage
from modbot.errors import ModbotError, NotFoundError
from modbot.platforms import registry
from modbot.platforms.discord import rendering
from modbot.platforms.discord.case_buttons import case_buttons
from modbot.platforms.discord.commands import naming
from modbot.platforms.discord.markup import label
from modbot.platforms.discord.player_card import PICTURE, card_embed, timeline_picture
from modbot.platforms.discord.protection.checks import message_report, open_case
from modbot.platforms.discord.protection.media import Media
from modbot.platforms.discord.protection.messages import chat_message
from modbot.platforms.discord.replies import Action, Interaction, actor, answer, lines
from modbot.platforms.discord.rights import RefusedError
from modbot.platforms.discord.settings import DiscordSettings
from modbot.platforms.naming import find_targets, parse_target
from modbot.targets import Target
from modbot.units import MINUTE, count


def _allowances(desk: Desk) -> dict[int, app_commands.Cooldown]:
    rate = desk.config.of(DiscordSettings).checks_per_minute
    return defaultdict(lambda: app_commands.Cooldown(rate, MINUTE))


def spend_a_check(interaction: Interaction) -> None:
    """Checks cost calls and money, so each user gets a few a minute."""
    desk = interaction.client.desk
    cooldown = desk.shared(_allowances)[interaction.user.id]
    if wait := cooldown.update_rate_limit(desk.clock()):
        checks, seconds = count(cooldown.rate, "check"), count(math.ceil(wait), "second")
        raise RefusedError(f"You may ask for {checks} a minute. Try again in {seconds}.")


@app_commands.command(extras={"right": "check"})
@app_commands.autocomplete(target=naming.cases)
async def check(
    interaction: Interaction,
    target: str | None = None,
    member: discord.User | None = None,
    public: bool = False,
) -> None:
    """Check a member, or whatever an id or a link names.

    Args:
        target: An id, a handle, or a link to a profile, a match or a message
        member: Check this member, and any accounts that are linked to them
        public: Show the answer to the whole channel
    """
    if (target is None) == (member is None):
        raise ModbotError("Give either a target (an id, a handle or a link) or a member.")
    desk = interaction.client.desk
    if member_id := member.id if member else naming.mentioned(target or ""):
        own = await naming.member_subjects(desk, member_id, always=True)
        await _check_each(interaction, own, public)
    elif len(found := checking.likely_readings(desk, target or "")) == 1:
        await _report(interaction, found[0], public)
    else:
        buttons = [_CHOOSE.button(label(_described(one), 80), f"{public:d}{one}") for one in found]
        await answer(interaction, lines("Which do you mean?"), buttons)


@app_commands.context_menu(name="Check links", extras={"right": "check"})
async def check_links(interaction: Interaction, message: discord.Message) -> None:
    targets = find_targets(chat_message(message, interaction.guild_id or 0).text)
    if not targets:
        raise NotFoundError("That message links to no player, match, X account or Reddit user.")
    await _check_each(interaction, targets, public=False)


@app_commands.context_menu(name="Check for a scam", extras={"right": "check"})
async def check_message(interaction: Interaction, message: discord.Message) -> None:
    # Discord hands over the text of the message that was picked, even without the intent.
    desk, chat = interaction.client.desk, await picked(interaction, message)
    await desk.read(checking.refuse_forgotten, Target("discord", chat.author or ""))
    await answer(interaction, rendering.alert(await desk.read(message_report, chat)))


@app_commands.context_menu(name="This is a scam", extras={"right": "label"})
async def report_scam(interaction: Interaction, message: discord.Message) -> None:
    chat = await picked(interaction, message)
    report = await open_case(interaction.client.desk, actor(interaction), chat)
    await answer(interaction, rendering.alert(report), case_buttons(report))


async def picked(interaction: Interaction, message: discord.Message) -> ChatMessage:
    """A message that was right-clicked, with its pictures read."""
    chat = chat_message(message, interaction.guild_id or 0)
    return await interaction.client.desk.shared(Media).read_all(chat)


def _described(target: Target) -> str:
    owner = registry.owner_of(target.prefix)
    what = owner and owner.other_prefixes.get(target.prefix, f"{owner.title} {owner.account_word}")
    return f"{what} {target.name}"


async def _choose(interaction: Interaction, argument: str) -> None:
    await _report(interaction, parse_target(argument[1:]), public=argument[0] == "1")


async def _check_each(interaction: Interaction, targets: Sequence[Target], public: bool) -> None:
    """One that fails does not stop the rest."""
    desk = interaction.client.desk
    for done, target in enumerate(targets):
        try:
            await _report(interaction, target, public)
        except RefusedError as error:
            left = " ".join(map(str, targets[done:]))
            raise RefusedError(f"{error} Not checked: {left}") from None
        except ModbotError as error:
            await answer(interaction, lines(f"{target}: {hide_secrets(desk.config, str(error))}"))


async def _report(interaction: Interaction, target: Target, public: bool) -> None:
    spend_a_check(interaction)
    report = await checking.check(interaction.client.desk, target)
    if public:
        report.verdict_reason, report.notes = "", []
    message, picture = rendering.alert(report), None
    if (card := report.card) and card.facts:
        message = message._replace(embeds=[*message.embeds, card_embed(card)])
        if card.timeline:
            picture = discord.File(
                await asyncio.to_thread(timeline_picture, card, card.timeline), PICTURE
            )
    posted = await answer(interaction, message, case_buttons(report), public, picture)
    for route in interaction.client.settings.routes[:1] if public and posted else ():
        ref = f"{interaction.channel_id}/{posted}"
        await interaction.client.desk.write(delivery.answered_in_public, route.name, ref, report)


_CHOOSE = Action("check", "check", _choose, updates=True)
