def demo() -> None:
    """Show the whole product on simulated traffic. Needs no keys and opens no connection."""
    import asyncio
    import sys

    from modbot.bot.demo import print_demo, simulated_desk

    async def show() -> None:
        async with simulated_desk() as desk:
            if sys.stdin.isatty() and sys.stdout.isatty():
                from modbot.bot.demo import live_traffic
                from modbot.cli.common import operator
                from modbot.tui.app import run_console

                async with live_traffic(desk):
                    await run_console(desk, operator("tui"), simulated=True)
            else:
                await print_demo(desk)

    asyncio.run(show())
