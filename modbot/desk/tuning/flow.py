"""What `modbot tune` and /tune do with their options."""

from typing import NamedTuple

from modbot.desk.core import Actor, Desk, Tuning
from modbot.desk.tuning import limits
from modbot.desk.tuning.limits import Preview
from modbot.errors import ModbotError
from modbot.platforms import registry
from modbot.platforms.capabilities import Accounts
from modbot.units import parse_cutoff


class Proposal(NamedTuple):
    # None where the saved value stands.
    cutoff: float | None
    bots_cost: float | None
    # None where `bots_cost` is for every source.
    source: str | None
    preview: Preview
    # What the `bots_cost` would give, and what that was measured on.
    basis: str = ""
    scam_points: float | None = None

    @property
    def changes(self) -> bool:
        return self.preview.proposed != self.preview.current


async def propose_or_undo(
    desk: Desk,
    actor: Actor,
    cutoff: str | None,
    bots_cost: float | None,
    precision: float | None,
    source: str | None,
    undo: bool,
    scam_points: float | None = None,
) -> Proposal | Tuning:
    """A proposal changes nothing. An undo returns the settings that it brought back."""
    if precision is not None and bots_cost is not None:
        raise ModbotError("A precision finds a bots_cost, so give only one of the two.")
    if undo:
        if {cutoff, bots_cost, precision, scam_points} != {None}:
            raise ModbotError("Undo takes back the last change, so give no new value with it.")
        return await limits.revert(desk, actor)
    new_cutoff, basis = None if cutoff is None else parse_cutoff(cutoff), ""
    if precision is not None or bots_cost is not None:
        from modbot.desk.tuning.curves import curve

        found = await desk.read(curve, source or registry.sources(Accounts)[0])
        bots_cost = (
            limits.parse_cost(f"{bots_cost}") if precision is None else found.cost_for(precision)
        )
        basis = found.describe(bots_cost)
    preview = await desk.read(limits.preview, new_cutoff, bots_cost, None, scam_points, source)
    return Proposal(new_cutoff, bots_cost, source, preview, basis, scam_points)
