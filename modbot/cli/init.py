import sys

from modbot.cli.common import say
from modbot.platforms import registry
from modbot.platforms.capabilities import Setup
from modbot.platforms.registry import default_config, layout


def init() -> None:
    """Write a config file. In a terminal, asks what you want, and for the keys that it needs."""
    from modbot.config.example import example_config
    from modbot.home import Home, write_private

    home = Home.locate()
    if sys.stdin.isatty() and sys.stdout.isatty():
        from modbot.cli.interview import Interview

        Interview(home).run()
        return
    if home.config.exists() and home.config.stat().st_size:
        say(f"{home.config} already exists, and was left as it is.")
        return
    home.create()
    write_private(home.config, example_config(layout()).encode())
    hints = [each.setup_hints(default_config()) for each in registry.having(Setup)]
    say(f"Wrote {home.config}", "", "Switch on what you need:")
    say(*(f"- {part}: {hint}" for found in hints for part, hint in found.items()))
    say("", "Then run `modbot doctor --sample`, and `modbot run`.")
    say("To vet a league's players, which needs no key: `modbot vet sign-ups.csv`.")
