import pytest
import simcord

from tests.platforms.discord.support import Guild, configure, simulated_client
from tests.servers.discord import CHANNEL, SERVER, TOKEN, DiscordServer


@pytest.fixture
def server(desk):
    """A loopback Discord, with the desk set up to use its bot and its webhook."""
    with DiscordServer() as started:
        desk.config = desk.config.changed("endpoints", discord=started.url)
        configure(desk, token=TOKEN, channel=CHANNEL, webhook=started.webhook)
        yield started


@pytest.fixture
async def guild(desk, caplog, monkeypatch):
    """A simulated server, with the real client in it and every job's commands."""
    monkeypatch.setattr("modbot.platforms.discord.client.in_use", lambda every, *_: every)
    configure(desk, server=SERVER)
    client = simulated_client(desk)
    # `simcord.run` must end in the task that began it, which a fixture cannot do.
    env = simcord.Env(client)
    await env.start()
    yield await Guild.create(env, desk)
    await env.shutdown()
    await client.close()
    assert [r.getMessage() for r in caplog.get_records("call") if r.levelname == "ERROR"] == []
