"""`modbot evaluate matches`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from modbot.cli.common import Json, print_json, print_table, say


def evaluate_matches(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files of real matches.")],
    as_json: Json = False,
    out: Annotated[Path, typer.Option(help="The folder for the plots.")] = Path("modbot-report"),
) -> None:
    """Measure the match model: flag rates, and recall of planted abuse, with plots."""
    from modbot.desk.models.versions import ModelRegistry
    from modbot.detectors.matches.detector import MatchDetector
    from modbot.files.reader import read_matches
    from modbot.home import Home
    from modbot.training.matches.evaluation import evaluate
    from modbot.training.matches.plots import draw

    detector = MatchDetector(ModelRegistry(Home.locate()).in_use("matches"))
    evaluation = evaluate(read_matches(files), detector)
    if as_json:
        print_json(evaluation.rows())
    else:
        _print_tables(evaluation.rows(), evaluation.skipped)
    print("Plots:", *draw(evaluation, out), file=sys.stderr)


def _print_tables(rows: list[dict[str, Any]], skipped: int) -> None:
    modes, planted, cutoffs = (
        [row for row in rows if row["figure"] == figure]
        for figure in ("flagged", "recall", "cutoff")
    )
    shares = ("matches", "flagged", "95% interval", "classic")
    say(f"Flagged at 1e-100: false alarms and any real abuse ({skipped:,} matches skipped)")
    lines = [(row["mode"], *_shares(row), f"{row['median_score']:.0f}") for row in modes]
    print_table(("mode", *shares, "median"), lines, right=True)
    if planted:
        say("", "Synthetic abuse planted in those matches, from mild to gross")
        lines = [
            (row["kind"], *_shares(row), f"{row['right_kind']:.1%}", f"{row['right_culprits']:.1%}")
            for row in planted
        ]
        print_table(("kind", *shares, "right kind", "right players"), lines, right=True)
    say("", "Flagged, and planted abuse found, at other cutoffs")
    lines = [
        (
            f"1e{row['cutoff']:.0f}",
            f"{row['share']:.2%}",
            *map("{:.1%}".format, row["recall"].values()),
        )
        for row in cutoffs
    ]
    print_table(("cutoff", "flagged", *(row["kind"] for row in planted)), lines, right=True)


def _shares(row: dict[str, Any]) -> tuple[str, ...]:
    low, high = row["interval"]
    interval = f"{low:.2%} to {high:.2%}"
    return f"{row['matches']:,}", f"{row['share']:.2%}", interval, f"{row['classic_share']:.2%}"
