"""The console with 100,000 cases and 1,000,000 pieces of evidence, against 100 cases.

The real app runs under Textual's pilot. Each time runs from the key until the result is drawn.
"""

import asyncio
import gc
import multiprocessing
import sqlite3
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from textual.events import Key

from benchmarks.tui_store import RING, build
from modbot.desk.core import Actor, open_desk
from modbot.desk.intake.matches import take_matches
from modbot.home import Home
from modbot.platforms.registry import default_config
from modbot.simulation.matches import MatchSimulator
from modbot.tui.app import open_console

ROUNDS = 3
# Cases, and the matches of one ring.
SMALL, LARGE = (100, 10), (100_000, 5000)
# Common text, one case's id, and text that nothing holds.
SEARCHES = ("dota:1", "100007919", "zq")
LOCK_SECONDS = 2
_NAMES = {":": "colon", "/": "slash"}


class Driver:
    """Sends keys without the pilot's fixed sleeps, which would hide any difference."""

    def __init__(self) -> None:
        self.app: Any = None
        self.times: dict[str, list[tuple[float, float]]] = defaultdict(list)

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        cpu, wall = time.process_time(), time.perf_counter()
        yield
        self.times[name].append((time.process_time() - cpu, time.perf_counter() - wall))

    async def until(self, done: Callable[[], object]) -> None:
        async with asyncio.timeout(30):
            while not (done() and self.app.screen.is_loaded):
                await asyncio.sleep(0.002)
            drawn = asyncio.Event()
            self.app.screen.call_after_refresh(drawn.set)
            await drawn.wait()

    async def press(self, name: str, key: str, state: Callable[[], object]) -> None:
        before = state()
        with self.timing(name):
            self.app.post_message(Key(_NAMES.get(key, key), key if len(key) == 1 else None))
            await self.until(lambda: state() != before)

    def shows(self, screen: str) -> bool:
        sheets = self.app.screen.query("Sheet")
        return self.app.current_mode == screen and any(sheet.lines for sheet in sheets)

    def subject(self) -> str | None:
        report = self.app.screen.pane.report
        return report.subject if report else None


@asynccontextmanager
async def console(home: Home, driver: Driver) -> AsyncIterator[None]:
    # As in a fresh process, the collector has only this app to sweep.
    gc.collect()
    gc.freeze()
    cpu, wall = time.process_time(), time.perf_counter()
    async with open_desk(home, default_config()) as desk:
        desk.offline = True
        driver.app = await open_console(desk, Actor("dana", "tui"))
        async with driver.app.run_test(size=(160, 48)):
            await driver.until(driver.subject)
            driver.times["open"].append((time.process_time() - cpu, time.perf_counter() - wall))
            yield


async def tour(home: Home, driver: Driver) -> None:
    async with console(home, driver):
        app = driver.app
        for _ in range(10):
            await driver.press("scroll a line", "down", driver.subject)
        for _ in range(3):
            await driver.press("scroll a page", "pagedown", driver.subject)
            await driver.press("scroll to the end", "end", driver.subject)
            await driver.press("scroll a page", "pageup", driver.subject)
            await driver.press("", "home", driver.subject)
        for _ in range(3):
            await driver.press("sort", "s", lambda: app.screen.shown)
        await driver.press("", "/", lambda: app.focused)
        for text in SEARCHES:
            for character in text:
                await driver.press(f"search {text}", character, lambda: app.screen.shown)
            await driver.press("", "ctrl+u", lambda: app.screen.shown)
        await driver.press("", "escape", lambda: app.focused)
        with driver.timing("show a ring"):
            app.screen.open_subject(RING)
            await driver.until(lambda: len(app.screen_stack) > 1 and driver.subject() == RING)
        await driver.press("open Tune", "2", lambda: getattr(app.screen, "preview", None))
        for dial in ("cutoff", "bots_cost"):
            for key in ["right"] * 5 + ["shift+left"] * 3:
                await driver.press(f"move {dial}", key, lambda: app.screen.preview.proposed)
            await driver.press("", "down", lambda: app.focused)
        for key, name in zip("345", ("Review", "Models", "Health"), strict=True):
            with driver.timing(f"open {name}"):
                app.post_message(Key(key, key))
                await driver.until(partial(driver.shows, name.lower()))


def write_pages(home: Home, first_id: int, started: Any, stop: Any) -> None:
    """As the bot does when it catches up with the feed: ten pages a second."""

    async def write() -> None:
        make = MatchSimulator(2)
        async with open_desk(home, default_config()) as desk:
            for first in range(first_id, 2**62, 100):
                page = [make.ordinary(first + index) for index in range(99)]
                page.append(make.abuse("feeder", first + 99, [first // 300 % 10**8 + 10**9]))
                await desk.write(take_matches, page, unfiltered=True)
                started.set()
                if stop.wait(0.1):
                    return

    asyncio.run(write())


@contextmanager
def bot_writing(home: Home) -> Iterator[None]:
    context = multiprocessing.get_context("spawn")
    started, stop = context.Event(), context.Event()
    bot = context.Process(target=write_pages, args=(home, time.time_ns() // 10**5, started, stop))
    bot.start()
    try:
        started.wait(60)
        yield
    finally:
        stop.set()
        bot.join()


async def scroll_while_locked(home: Home) -> float:
    """The slowest key while a verdict waits for another program's write lock."""
    driver = Driver()
    async with console(home, driver):
        with closing(sqlite3.connect(home.database)) as other:
            other.execute("BEGIN IMMEDIATE")
            await driver.press("key", "c", driver.subject)
            ends = time.monotonic() + LOCK_SECONDS
            while time.monotonic() < ends:
                for key in ("down", "up"):
                    await driver.press("key", key, driver.subject)
    return max(wall for _, wall in driver.times["key"])


def report(title: str, small: Driver, large: Driver) -> None:
    print(f"\n{title}: median ms, {SMALL[0]:,} cases / {LARGE[0]:,} cases")
    for name in filter(None, small.times):
        row = f"{name:20}"
        for clock, label in enumerate(("CPU", "wall")):
            a, b = (1000 * median(t[clock] for t in d.times[name]) for d in (small, large))
            row += f"  {label} {a:4.0f} /{b:4.0f} = {b / a:4.2f}x"
        print(row)


async def measure(folder: Path) -> None:
    homes = [await build(folder / str(size[0]), *size) for size in (SMALL, LARGE)]
    await tour(homes[0], Driver())
    quiet, busy = (Driver(), Driver()), (Driver(), Driver())
    for _ in range(ROUNDS):
        for home, driver in zip(homes, quiet, strict=True):
            await tour(home, driver)
    report("Alone", *quiet)
    for _ in range(ROUNDS):
        for home, driver in zip(homes, busy, strict=True):
            with bot_writing(home):
                await tour(home, driver)
    report("While another process writes", *busy)
    slowest = await scroll_while_locked(homes[1])
    print(f"\nSlowest key while the write lock is held {LOCK_SECONDS} s: {1000 * slowest:.0f} ms")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder)))


if __name__ == "__main__":
    main()
