"""The bot as a process: its log, its signals and its lock."""

import asyncio
import logging
import signal

from modbot.bot.console_channel import ConsoleChannel
from modbot.bot.runner import configured_services, run_services
from modbot.config.keys import hide_secrets
from modbot.config.schema import Config
from modbot.desk.core import Desk
from modbot.platforms.service import Service
from modbot.text import plain


class SafeFormatter(logging.Formatter):
    """Covers libraries' logs and tracebacks too."""

    def __init__(self, config: Config) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
        self._config = config

    def format(self, record: logging.LogRecord) -> str:
        text = hide_secrets(self._config, super().format(record))
        return "\n".join(map(plain, text.split("\n")))


async def run_bot(desk: Desk) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(SafeFormatter(desk.config))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("modbot").setLevel(logging.INFO)

    stop = asyncio.Event()
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))

    with desk.home.exclusive():
        services = [*configured_services(desk), Service(channels=[ConsoleChannel()])]
        await run_services(desk, services, stop)
    logging.getLogger(__name__).info("Stopped.")
