from typing import Annotated

import typer

from modbot.cli.common import Json, at_desk, print_json, say


def doctor(
    sample: Annotated[
        bool, typer.Option("--sample", help="Also post a simulated alert to each Discord channel.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Test every credential, channel and permission. Exits with 1 if any fails."""
    from modbot.bot.doctor import examine

    findings = at_desk(lambda desk: examine(desk, sample))
    if as_json:
        print_json(findings)
    else:
        say(*(f"{finding.result:4}  {finding.name}: {finding.detail}" for finding in findings))
    if any(finding.result == "FAIL" for finding in findings):
        raise typer.Exit(1)
