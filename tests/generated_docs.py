"""The files that are written from the code. `python3 tasks.py docs` rewrites them."""

from itertools import groupby
from pathlib import Path

from typer.main import get_command

from benchmarks.ablation import all_rules
from modbot.cli.app import build
from modbot.config.example import example_config
from modbot.platforms.registry import layout

ROOT = Path(__file__).parents[1]
MARKER = "<!-- Written by `python3 tasks.py docs` from here on. -->\n"


def _command_rows(command, name):
    if children := getattr(command, "commands", None):
        for child_name, child in children.items():
            yield from _command_rows(child, f"{name} {child_name}".strip())
        return
    options = [each.opts[0] for each in command.params if each.param_type_name == "option"]
    arguments = [
        (each.metavar or each.name.upper() + "..." * (each.nargs < 0), each.required)
        for each in command.params
        if each.param_type_name == "argument"
    ]
    usage = " ".join([name, *(word if needed else f"[{word}]" for word, needed in arguments)])
    does = " ".join(command.help.partition("\n\n")[0].split())
    cells = (f"`{usage}`", does, f"`{' '.join(options)}`" if options else "")
    yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def _command_table():
    yield "\n| `modbot` | Does | Options |\n|---|---|---|\n"
    yield from _command_rows(get_command(build()), "")


def _rule_tables():
    for detector, rules in groupby(all_rules(), lambda rule: rule.detector):
        yield f"\n## {detector.capitalize()}\n\n| Rule | Meaning |\n|---|---|\n"
        yield from (f"| `{rule.name}` | {rule.meaning} |\n" for rule in rules)


def generated():
    files = {ROOT / "config.example.toml": example_config(layout())}
    for path, parts in (
        (ROOT / "docs/commands.md", _command_table()),
        (ROOT / "docs/rules.md", _rule_tables()),
    ):
        by_hand = path.read_text(encoding="utf-8").partition(MARKER)[0]
        files[path] = by_hand + MARKER + "".join(parts)
    return files


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
