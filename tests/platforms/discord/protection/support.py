"""The whole Discord service, running against the loopback server."""

import asyncio
import time
from datetime import UTC, datetime

from discord.utils import time_snowflake

from modbot.bot.doctor import examine
from modbot.bot.runner import run_services
from modbot.platforms.discord.service import bot_service
from modbot.store import outbox
from tests.servers.discord import CHANNEL, _message, text_of
from tests.servers.discord_chat import MODERATOR, ROOMS

DANA, HACKED = 10**17 + 900, 10**17 + 901
PHISHING = "[steamcommunity.com/gift/50](https://short.example/a) for you"
HARMLESS = "have a look at this clip https://clips.example/a"


async def until(condition, seconds=15):
    async with asyncio.timeout(seconds):
        while not (found := condition()):
            await asyncio.sleep(0.01)
    return found


class Bot:
    def __init__(self, desk, server):
        self.desk, self.server = desk, server
        self._running = None
        server.roles[DANA] = [MODERATOR]

    async def start(self, scams=None, **settings):
        self.desk.config = self.desk.config.changed("scams", **scams or {})
        self.desk.config = self.desk.config.changed("discord", **settings)
        self._stop, sessions = asyncio.Event(), len(self.server.identified)
        services = [bot_service(self.desk)]
        self._guard = {job.name: job.step.__self__ for job in services[0].jobs}.get(
            "discord messages"
        )
        self._running = asyncio.create_task(run_services(self.desk, services, self._stop))
        await until(
            lambda: len(self.server.identified) > sessions + (not self.server.may_read_content)
        )
        await self.ask("status")

    async def stop(self):
        if self._running:
            self._stop.set()
            await self._running
            self._running = None

    async def settle(self):
        """Until all that was said has been judged, every order carried out and all sent."""

        def is_busy(tx):
            waiting = tx.db.execute("SELECT 1 FROM actions WHERE state = 'waiting'").fetchone()
            return waiting or any(outbox.backlog(tx.db).values())

        for _ in range(2):
            await self.ask("status")
            await asyncio.sleep(0.15)
            await until(lambda: self._guard.is_idle)
            async with asyncio.timeout(15):
                while await self.desk.read(is_busy):
                    await asyncio.sleep(0.02)

    async def doctor(self, **settings):
        self.desk.config = self.desk.config.changed("discord", **settings)
        found = {each.name: each for each in await examine(self.desk)}["Discord moderation"]
        return f"{found.result} {found.detail}"

    async def click_answer(self, label, user=DANA):
        """On the latest private answer that has the button."""
        offered = [
            each for each in self.server.answers.values() if label in self.server.buttons(each)
        ]
        return await self.answer(self.server.click(user, _message(1, CHANNEL) | offered[-1], label))

    async def ask(self, command, **options):
        (asked,) = self.server.slash(command, {DANA: options})
        return await self.answer(asked)

    async def answer(self, asked):
        return text_of(await until(lambda: self.server.answers.get(asked)))

    async def click(self, label, user=DANA):
        alert = await until(
            lambda: next((m for m in self.alerts[::-1] if label in self.server.buttons(m)), None)
        )
        return await self.answer(self.server.click(user, alert, label))

    @property
    def alerts(self):
        return [
            message for message in list(self.server.messages.values()) if message.get("components")
        ]

    async def alert(self, *words):
        """The text of the alert that holds the words, once there is one."""

        def found():
            texts = map(text_of, self.alerts)
            return next((text for text in texts if all(word in text for word in words)), None)

        return await until(found)

    def burst(self, member=HACKED, text=HARMLESS, rooms=3):
        return self.server.say(*((member, room, text) for room in ROOMS[:rooms]))

    def newcomers(self, accounts, text, ago=0, age=86400):
        """Each has just joined, with an account of that age."""
        first = time_snowflake(datetime.fromtimestamp(time.time() - age, UTC))
        members = [first + len(self.server.joined) + number for number in range(accounts)]
        self.server.joined |= dict.fromkeys(members, time.time() - ago - 60)
        self.server.say(*((member, ROOMS[member % 3], text) for member in members), ago=ago)
        return members

    def raid(self, accounts, first=0):
        members = range(HACKED + first, HACKED + first + accounts)
        return self.server.say(*((member, ROOMS[member % 3], PHISHING) for member in members))
