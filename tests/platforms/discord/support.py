from contextlib import asynccontextmanager

import discord
from discord.http import Route

from modbot.bot.outbox_worker import OutboxWorker
from modbot.desk.reports import delivery
from modbot.platforms.discord.client import CommandClient
from modbot.platforms.discord.connection import plain_failures
from modbot.platforms.discord.posting import BotChannel
from modbot.platforms.discord.settings import DiscordSettings
from modbot.platforms.registry import layout
from tests.servers.discord import SERVER, text_of


def configure(desk, **settings):
    desk.config = desk.config.changed("discord", **settings)


def simulated_client(desk):
    client = CommandClient(desk)
    # simcord replaces the transport, and recognises routes only by Discord's own address.
    Route.BASE = layout().endpoints["discord"]
    return client


async def workers(desk, channels):
    await desk.write(delivery.register, [channel.name for channel in channels])
    return [OutboxWorker(desk, channel) for channel in channels]


def read(message):
    embeds = [embed.to_dict() for embed in message.embeds]
    return text_of({"content": message.content, "embeds": embeds})


def said(result):
    """All that an interaction was answered with."""
    assert result.acknowledged
    answers = {found.id: found for found in [result.response, *result.followups] if found}
    return "\n".join(map(read, answers.values()))


def buttons(message):
    rows = getattr(message, "message", message).components
    return [item.label for row in rows for item in row.children if hasattr(item, "label")]


class Guild:
    """Two moderators, a member without rights, and a channel that alerts go to."""

    @classmethod
    async def create(cls, env, desk):
        self = cls()
        self.env, self.desk = env, desk
        self.handle = env.create_guild("League", id=SERVER)
        self.channel = self.handle.create_text_channel("alerts")
        mods = self.handle.create_role(
            "Mods", permissions=discord.Permissions(moderate_members=True)
        )
        self.dana, self.eli = self.join("dana", mods), self.join("eli", mods)
        self.member = self.join("sam")
        configure(desk, channel=self.channel.id)
        (route,) = desk.config.of(DiscordSettings).routes
        (self.worker,) = await workers(desk, [BotChannel(self, desk, route)])
        return self

    def join(self, name, *roles, **options):
        return self.handle.add_member(self.env.create_user(name), roles=roles, **options)

    @asynccontextmanager
    async def client(self, fix):
        """Stands in for `Rest`, which cannot reach a simulated Discord."""
        async with plain_failures(fix, None):
            yield self.env.bot

    async def run(self, name, /, **options):
        return await self.dana.slash(self.channel, name, **options)

    async def ask(self, name, /, **options):
        return said(await self.run(name, **options))

    async def deliver(self):
        """The latest alert, once the outbox is empty."""
        await self.worker.drain()
        await self.env.settle()
        return self.alert

    @property
    def alert(self):
        posted = [found for found in self.channel.history() if not found.flags.ephemeral]
        return posted[-1] if posted else None
