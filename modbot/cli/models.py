from typing import Annotated

import typer

from modbot.cli.common import Json, at_desk, operator, print_json, say
from modbot.errors import ModbotError
from modbot.platforms import registry
from modbot.platforms.choices import ModelName


def models(
    name: Annotated[ModelName | None, typer.Argument()] = None,
    promote: Annotated[str | None, typer.Option(metavar="VERSION", help="Put it to use.")] = None,
    roll_back: Annotated[bool, typer.Option("--roll-back", help="Use the one before.")] = False,
    as_json: Json = False,
) -> None:
    """Show the models in use and their precision here; promote or roll back a version."""
    from modbot.desk.models import learning

    if promote or roll_back:
        if name is None:
            raise ModbotError(f"Name the model: {', '.join(registry.model_names())}.")
        if promote:
            say(at_desk(lambda desk: learning.promote(desk, operator(), name, promote)))
        else:
            say(at_desk(lambda desk: learning.roll_back(desk, operator(), name)))
        return
    known, signals, sources = at_desk(
        lambda desk: desk.read(
            lambda tx: (learning.models_in_use(tx), learning.signals(tx), tx.sources)
        ),
        create=False,
    )
    shown = [name] if name else registry.model_names(None if as_json else sources)
    in_use = [info for info in known if info.name in shown]
    if as_json:
        print_json(in_use)
        return
    for info in in_use:
        say(f"{info.name}: version {info.version} of {', '.join(info.versions)}")
        say(f"  {info.card['summary']}", f"  {info.folder}")
    for signal in signals:
        verdicts = signal.confirmed + signal.dismissed
        say(f"{signal.source} {signal.kind}: {signal.precision:.0%} confirmed of {verdicts:,}")
