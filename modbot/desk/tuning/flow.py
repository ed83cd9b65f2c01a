"""What `modbot tune` and /tune do with their options."""

from collections.abc import Mapping
from typing import NamedTuple

from modbot.desk.core import Actor, Desk
from modbot.desk.tuning import limits
from modbot.desk.tuning.limits import Preview
from modbot.desk.tuning.settings import SETTINGS, setting_of
from modbot.errors import ModbotError
from modbot.platforms import registry
from modbot.platforms.capabilities import Accounts
from modbot.platforms.choices import Level


class Proposal(NamedTuple):
    values: dict[str, float]
    preview: Preview
    # The saved settings and the proposed ones, in words.
    now: str
    then: str
    # What the `bots_cost` would give, and what that was measured on.
    basis: str

    @property
    def changes(self) -> bool:
        return self.preview.proposed != self.preview.current


async def propose_or_undo(
    desk: Desk,
    actor: Actor,
    level: Level | None,
    precision: float | None,
    source: str | None,
    numbers: Mapping[str, str | float | None],
    undo: bool,
) -> Proposal:
    """A proposal changes nothing. After an undo, it is the settings that were brought back."""
    values = {name: SETTINGS[name].parse(f"{v}") for name, v in numbers.items() if v is not None}
    if precision is not None and "bots_cost" in values:
        raise ModbotError("A precision finds a bots_cost, so give only one of the two.")
    if source and (others := values.keys() - {setting_of(source).name}):
        raise ModbotError(f"{min(others)} is no setting of {source}, so give no platform with it.")
    if undo:
        if source:
            raise ModbotError("Undo takes back the last change, whichever platform it was for.")
        if values or level or precision is not None:
            raise ModbotError("Undo takes back the last change, so give no new value with it.")
        await limits.revert(desk, actor)
    in_use, basis = await desk.read(lambda tx: tx.sources), ""
    if level:
        named = map(setting_of, [source] if source else in_use)
        values = {setting.name: setting.at(level) for setting in named} | values
    if precision is not None or "bots_cost" in values:
        from modbot.desk.tuning.curves import curve

        likeliest = min(registry.sources(Accounts), key=lambda each: each not in in_use)
        found = await desk.read(curve, source or likeliest)
        if precision is not None:
            values["bots_cost"] = found.cost_for(precision)
        basis = found.describe(values["bots_cost"])
    preview = await desk.read(limits.preview, source, None, **values)
    shown = [*in_use, *(effect.source for effect in preview.effects)]
    now, then = (tuning.describe(shown) for tuning in (preview.current, preview.proposed))
    return Proposal(values, preview, now, then, basis)
