"""/tune: a preview first, and a button to save it."""

import json

from discord import ButtonStyle, app_commands

from modbot.desk.tuning import limits
from modbot.desk.tuning.flow import Proposal, propose_or_undo
from modbot.desk.tuning.limits import Effect
from modbot.desk.tuning.settings import SETTINGS
from modbot.platforms.choices import AccountSource, Level
from modbot.platforms.discord.markup import FIELD, fit, inert, subject
from modbot.platforms.discord.rendering import Message
from modbot.platforms.discord.replies import Action, Interaction, actor, answer, lines, update


@app_commands.command(extras={"right": "tune"})
async def tune(
    interaction: Interaction,
    level: Level | None = None,
    cutoff: app_commands.Range[str, 1, 40] | None = None,
    bots_cost: float | None = None,
    scam_points: app_commands.Range[float, 0.5, 2.0] | None = None,
    precision: app_commands.Range[float, 0, 100] | None = None,
    platform: AccountSource | None = None,
    undo: bool = False,
) -> None:
    """Preview a new threshold. Nothing changes until you press Save.

    Args:
        level: Careful flags the least and eager the most. Balanced is the default
        cutoff: For Dota, such as 1e-100 or -100. Nearer to zero flags more matches
        bots_cost: For X and Reddit. Higher flags more accounts
        scam_points: For this server's messages. Lower flags more
        precision: Find the bots_cost at which this percentage of flagged accounts are bots
        platform: Measure and set bots_cost for this one alone
        undo: Take back the last change
    """
    desk = interaction.client.desk
    numbers = {"cutoff": cutoff, "bots_cost": bots_cost, "scam_points": scam_points}
    asked = (level, precision, platform, numbers, undo)
    found = await propose_or_undo(desk, actor(interaction), *asked)
    if undo:
        await answer(interaction, lines(f"Back to {found.now}."))
        return
    values = json.dumps([*map(found.values.get, SETTINGS), platform])
    save = _SAVE.button("Save", values, style=ButtonStyle.primary)
    await answer(interaction, _render(found), [save] if found.changes else [])


def _render(proposal: Proposal) -> Message:
    preview = proposal.preview
    texts = [f"Now: {proposal.now}"]
    if proposal.changes:
        unsaved = f"Not saved yet: {proposal.then}"
        texts += [unsaved, proposal.basis, preview.caveat]
    else:
        texts.append("For fewer cases try /tune level: careful, and for more, level: eager.")
    fields = [
        {"name": effect.source, "value": _effect(effect), "inline": False}
        for effect in preview.effects
    ]
    return Message(lines(*filter(None, texts)).content, [{"fields": fields}])


def _effect(effect: Effect) -> str:
    figures = inert(str(effect).removeprefix(f"{effect.source}: ")).replace("; ", "\n")
    moving = effect.entering + effect.leaving
    names = [subject(name) for name in effect.examples]
    return f"{figures}\n{fit(names, FIELD - 301, ' ', moving)}".strip()


async def _save(interaction: Interaction, values: str) -> None:
    desk = interaction.client.desk
    *numbers, source = json.loads(values)
    await limits.apply(
        desk, actor(interaction), source, **dict(zip(SETTINGS, numbers, strict=True))
    )
    saved = await desk.read(limits.in_words)
    await update(interaction, lines(f"Saved: {saved}. /tune undo takes it back."))


_SAVE = Action("tune", "tune", _save, updates=True)
