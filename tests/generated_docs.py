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


def _help_pages(command, name, parent=None):
    context = command.context_class(command, parent, name, terminal_width=96, max_content_width=96)
    if children := getattr(command, "commands", None):
        for child_name, child in children.items():
            yield from _help_pages(child, child_name, context)
    else:
        page = command.get_help(context)
        lines = [line for line in page.splitlines() if "Show this message" not in line]
        text = "\n".join(lines).removesuffix("Options:").strip()
        yield f"\n### {context.command_path}\n\n```\n{text}\n```\n"


def _rule_tables():
    for detector, rules in groupby(all_rules(), lambda rule: rule.detector):
        yield f"\n## {detector.capitalize()}\n\n| Rule | Meaning |\n|---|---|\n"
        yield from (f"| `{rule.name}` | {rule.meaning} |\n" for rule in rules)


def generated():
    files = {ROOT / "config.example.toml": example_config(layout())}
    for path, parts in (
        (ROOT / "docs/commands.md", _help_pages(get_command(build()), "modbot")),
        (ROOT / "docs/rules.md", _rule_tables()),
    ):
        by_hand = path.read_text(encoding="utf-8").partition(MARKER)[0]
        files[path] = by_hand + MARKER + "".join(parts)
    return files


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
