"""`modbot scan`."""

from pathlib import Path
from typing import Annotated, Literal

import typer


def scan(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="JSON, CSV, .xlsx or pictures; plain, .gz or .zst."),
    ],
    save: Annotated[
        bool,
        typer.Option(
            "--save", help="Treat the records as the live feed would, each at its own date."
        ),
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines.")] = False,
    flagged: Annotated[bool, typer.Option("--flagged", help="Print only what is flagged.")] = False,
    cutoff: Annotated[
        str | None, typer.Option(help="Flag matches under this: 1e-100, 10^-100 or -100.")
    ] = None,
    model: Annotated[
        Literal["default", "classic", "logistic"] | None,
        typer.Option(help="Instead of the configured one. Logistic is for accounts only."),
    ] = None,
    bots_cost: Annotated[
        float | None,
        typer.Option(min=1e-6, max=1e6, help="An account is a bot when p * bots_cost > 1 - p."),
    ] = None,
) -> None:
    """Judge files. Of messages, pictures, accounts or matches; only --save changes anything."""
    import asyncio

    from modbot.cli.scan.output import Output
    from modbot.cli.scan.run import Options, scan_files
    from modbot.units import parse_cutoff

    options = Options(None if cutoff is None else parse_cutoff(cutoff), bots_cost, model)
    with Output(files, as_json=as_json, only_flagged=flagged) as output:
        saved = asyncio.run(scan_files([*map(Path, files)], save, options, output))
    output.summarise(saved)
    if output.failed:
        raise typer.Exit(1)
