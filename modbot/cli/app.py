"""The `modbot` command."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import typer
from typer.core import TyperGroup

from modbot.cli import (
    cases,
    export,
    init,
    label,
    models,
    operating,
    roster,
    train,
    tune,
    vet,
    watch,
)
from modbot.cli.evaluate_accounts import evaluate_accounts
from modbot.cli.evaluate_matches import evaluate_matches
from modbot.cli.scan.command import scan
from modbot.errors import ModbotError
from modbot.platforms import registry
from modbot.platforms.capabilities import Accounts, Games
from modbot.text import plain

_COMMANDS: dict[str, tuple[Callable[..., None], ...]] = {
    "Getting started": (operating.demo, init.init, operating.doctor, operating.run, operating.tui),
    "Looking": (cases.check, scan, cases.suspects, cases.case, export.export),
    "Deciding": (label.label, label.undo, label.snooze, label.note, label.forget, tune.tune),
    "Watching": (watch.watch, watch.unwatch),
    "The league": (vet.vet, roster.roster, roster.bar, roster.unbar, roster.end_season),
    "Upkeep": (
        *(operating.status, operating.pause, operating.resume),
        *(operating.backup, operating.restore, models.models),
    ),
}
# Help leaves out a heading that none of the platforms in use needs. Its commands still work.
_NEEDED_BY = {"Watching": (Games, Accounts), "The league": (Games,)}


class _ByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        from modbot.config.loading import load_config
        from modbot.home import Home

        in_use, sections = registry.platforms(), dict[str, list[tuple[str, str]]]()
        with suppress(ModbotError, OSError):
            config = load_config(Home.locate().config, registry.layout())
            in_use = [platform for platform in in_use if platform.is_read(config)] or in_use
        for name, command in self.commands.items():
            heading = getattr(command, "rich_help_panel", None) or "Upkeep"
            if any(isinstance(each, _NEEDED_BY.get(heading, object)) for each in in_use):
                sections.setdefault(heading, []).append(
                    (f"{name:10}", command.get_short_help_str(120))
                )
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl(rows)


def build() -> typer.Typer:
    # Plain help starts several times faster, and Typer's tracebacks can show secrets.
    app = typer.Typer(
        cls=_ByJob,
        help="Tell a community's moderators about its players, members and spammers.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for heading, commands in _COMMANDS.items():
        for command in commands:
            app.command(rich_help_panel=heading)(command)
    training = typer.Typer(help="Fit a model into the home.", no_args_is_help=True)
    training.command("matches")(train.train_matches)
    training.command("accounts")(train.train_accounts)
    training.command("messages")(train.train_messages)
    app.add_typer(training, name="train")
    evaluation = typer.Typer(help="Measure a model on files, with plots.", no_args_is_help=True)
    evaluation.command("matches")(evaluate_matches)
    evaluation.command("accounts")(evaluate_accounts)
    app.add_typer(evaluation, name="evaluate")
    return app


def main() -> None:
    # The matrices are small: BLAS threads cost more to start and to wake than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    # Start-up makes many objects and little garbage, and the exit frees everything anyway.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        build()(prog_name="modbot")
    except (ModbotError, OSError) as error:
        print("Error:", "\n".join(map(plain, str(error).split("\n"))), file=sys.stderr)
        sys.exit(1)
