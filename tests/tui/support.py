"""An operator at the real console, who sees only what is drawn."""

import asyncio
from contextlib import asynccontextmanager

from rich.cells import cell_len
from textual.events import Key
from textual.keys import key_to_character

from modbot.desk.core import Actor
from modbot.tui.app import open_console

OPERATOR = Actor("olga", "tui")
_NAMES = {"/": "slash", "?": "question_mark"}


class Operator:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def text(self):
        update = self.app.screen._compositor.render_full_update()
        return "\n".join("".join(strip.text for strip in line) for line in update.strips)

    async def press(self, *keys, settle=True):
        """Faster than the pilot's own `press`, which sleeps after every key."""
        for key in keys:
            name = _NAMES.get(key, key)
            self.app.post_message(Key(name, key if len(key) == 1 else key_to_character(name)))
            await self._drain()
            while settle and not all(worker.is_finished for worker in self.app.workers):
                await asyncio.sleep(0.002)
                await self._drain()

    async def _drain(self):
        """A key bubbles through several widgets' queues."""
        while True:
            await self.pilot.pause(0)
            nodes = [self.app, *self.app.screen.walk_children(with_self=True)]
            if not any(node.message_queue_size for node in nodes):
                return await self.pilot.pause(0)

    async def type(self, text, then="enter"):
        self.app.focused.value = text
        await self._drain()
        await self.press(*filter(None, [then]))

    async def until(self, condition):
        """The limit only keeps a broken test from hanging."""
        try:
            async with asyncio.timeout(60):
                while not condition():
                    await self.pilot.pause(0.005)
        except TimeoutError:
            raise AssertionError(f"The screen stayed as:\n{self.text}") from None

    async def settle(self):
        """A new screen takes several frames to be sized, filled and given its footer."""
        before = None
        while before != self.text:
            before = self.text
            await self.pilot.pause()
            await self.pilot.wait_for_scheduled_animations()
            await self.app.workers.wait_for_complete()
            await self.pilot.pause(0.05)

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.text for text in texts))

    async def sees_no(self, text):
        await self.until(lambda: text not in self.text)

    async def is_on(self, subject):
        await self.sees(f"╭─ {subject} ─")

    async def click(self, text, **options):
        await self.sees(text)
        y, line = next(pair for pair in enumerate(self.text.splitlines()) if text in pair[1])
        await self.pilot.click(offset=(cell_len(line[: line.index(text)]) + 1, y), **options)


@asynccontextmanager
async def console(desk, size=(140, 44), simulated=False):
    app = await open_console(desk, OPERATOR, simulated)
    async with app.run_test(size=size, notifications=True) as pilot:
        operator = Operator(pilot)
        await operator.sees("Open cases" if app._first == "suspects" else "Roster")
        await app.screen.catch_up()
        yield operator


async def feeders(scene, *accounts):
    """The last is the newest."""
    for account in accounts:
        scene.desk.clock.now += 1
        await scene.feeder(account)
