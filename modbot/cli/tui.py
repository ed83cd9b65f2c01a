from modbot.cli.common import at_desk, operator


def tui() -> None:
    """Open the operator's console, beside a running bot or without one."""
    from modbot.tui.app import run_console

    at_desk(lambda desk: run_console(desk, operator("tui")))
