import time
from pathlib import Path
from typing import Annotated

import typer

from modbot.cli.common import say


def backup(
    destination: Annotated[Path, typer.Argument(help="A new file, or a folder.")] = Path(),
) -> None:
    """Copy the database and trained models into one file. Safe while the bot runs."""
    from modbot.desk.backups import back_up
    from modbot.home import Home

    if destination.is_dir():
        destination /= time.strftime("modbot-%Y%m%d-%H%M%S.db", time.gmtime())
    back_up(Home.locate(), destination)
    say(f"Wrote {destination}")


def restore(backup: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Bring back a backup. Stop the bot and the console first."""
    from modbot.desk import backups
    from modbot.home import Home

    replaced = backups.restore(Home.locate(), backup)
    say("Restored." + (f" What was there is now in {replaced}" if replaced else ""))
