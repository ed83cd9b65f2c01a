from typing import Annotated

import typer

from modbot.cli.common import Json, at_desk, operator, print_json, say
from modbot.platforms.choices import AccountSource, Level


def tune(
    level: Annotated[Level | None, typer.Option(help="Set every setting in use by name.")] = None,
    cutoff: Annotated[str | None, typer.Option(help="For Dota: 1e-100, 10^-100 or -100.")] = None,
    bots_cost: Annotated[
        float | None, typer.Option(help="For X and Reddit. Higher finds more.")
    ] = None,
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
    """Preview flagging more or less. Nothing changes without --apply."""
    from msgspec.structs import asdict

    from modbot.desk.tuning import flow, limits

    numbers = {"cutoff": cutoff, "bots_cost": bots_cost, "scam_points": scam_points}
    asked = (level, precision, platform, numbers, undo)
    found = at_desk(lambda desk: flow.propose_or_undo(desk, operator(), *asked), create=False)
    if apply and not undo:
        at_desk(lambda desk: limits.apply(desk, operator(), platform, **found.values))
    if as_json:
        print_json([asdict(found.preview) | {"applied": apply or undo, "basis": found.basis}])
    elif undo:
        say(f"Back to {found.now}.")
    else:
        lines = [found.basis, f"Now: {found.now}"]
        for effect in found.preview.effects:
            lines += [str(effect), f"  {' '.join(effect.examples)}".rstrip()]
        if found.changes:
            outcome = "Saved:" if apply else "Not saved. Add --apply for"
            lines += [found.preview.caveat, f"{outcome} {found.then}"]
        say(*filter(None, lines))
