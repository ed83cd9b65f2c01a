from modbot.cli.common import at_desk


def run() -> None:
    """Run the bot until it is interrupted. Reports also go to standard output."""
    from modbot.bot.process import run_bot
    from modbot.channels.console import ConsoleChannel

    at_desk(lambda desk: run_bot(desk, [ConsoleChannel()]))
