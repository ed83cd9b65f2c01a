from typing import TYPE_CHECKING, Annotated

import typer

from modbot.cli.common import Json, at_desk, operator, print_json, say
from modbot.platforms.choices import AccountSource, Level

if TYPE_CHECKING:
    from modbot.desk.core import Desk


def tune(
    level: Annotated[Level | None, typer.Option(help="Set every setting in use by name.")] = None,
    cutoff: Annotated[str | None, typer.Option(help="1e-100, 10^-100 or -100.")] = None,
    bots_cost: Annotated[float | None, typer.Option(help="Higher finds more bots.")] = None,
    scam_points: Annotated[
        float | None, typer.Option(help="0.5 to 2. Lower flags more messages.")
    ] = None,
    precision: Annotated[
        float | None,
        typer.Option(min=0, max=100, help="Find the bots_cost that reaches this: 0.95 or 95."),
    ] = None,
    platform: Annotated[
        AccountSource | None, typer.Option(help="Measure and set bots_cost for this one alone.")
    ] = None,
    apply: Annotated[bool, typer.Option("--apply", help="Save it, and re-judge cases.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take back the last change.")] = False,
    as_json: Json = False,
) -> None:
    """Preview a level, or a cutoff, bots_cost or scam_points. Nothing changes without --apply."""
    from msgspec.structs import asdict

    from modbot.desk.tuning import flow, limits

    async def work(desk: "Desk") -> None:
        numbers = {"cutoff": cutoff, "bots_cost": bots_cost, "scam_points": scam_points}
        found = await flow.propose_or_undo(
            desk,
            operator(),
            level=level,
            precision=precision,
            source=platform,
            undo=undo,
            **numbers,
        )
        if not isinstance(found, flow.Proposal):
            row, lines = (
                {"current": found, "applied": True},
                [f"Back to {await desk.read(limits.in_words)}."],
            )
        else:
            if apply:
                await limits.apply(desk, operator(), platform, **found.values)
            preview = found.preview
            row = asdict(preview) | {"applied": apply, "basis": found.basis}
            lines = [found.basis, f"Now: {found.now}"]
            for effect in preview.effects:
                lines += [str(effect), f"  {' '.join(effect.examples)}".rstrip()]
            if found.changes:
                outcome = "Saved:" if apply else "Not saved. Add --apply for"
                lines += [preview.caveat, f"{outcome} {found.then}"]
        if as_json:
            print_json([row])
        else:
            say(*filter(None, lines))

    at_desk(work, create=apply)
