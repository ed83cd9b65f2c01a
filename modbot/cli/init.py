from modbot.cli.common import say


def init() -> None:
    """Write a config file with every key explained."""
    from modbot.config.example import example_config
    from modbot.home import Home

    home = Home.locate()
    if home.config.exists() and home.config.stat().st_size:
        say(f"{home.config} already exists, and was left as it is.")
        return
    home.create()
    home.config.touch()
    home.config.chmod(0o600)
    home.config.write_text(example_config(), encoding="utf-8")
    say(
        f"Wrote {home.config}",
        "",
        "1. Set [discord] webhook for alerts, or token and channel for buttons and commands too.",
        "2. Set [dota] steam_key for the whole feed; without it OpenDota gives a small sample.",
        "3. Run `modbot doctor --sample`, then `modbot run`.",
        "",
        "X needs a paid bearer token. Reddit needs credentials that already exist: it is reported",
        "to grant no new API access, and to be closing its public API in 2027.",
    )
