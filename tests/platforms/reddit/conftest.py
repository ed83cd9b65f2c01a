import time

import pytest

from modbot.platforms.registry import default_config
from tests.conftest import NOWHERE
from tests.desk_support import Clock
from tests.platforms.reddit.support import Subreddit, plant_farm
from tests.servers.reddit import SETTINGS, RedditServer


@pytest.fixture
def server():
    with RedditServer() as server:
        yield server


@pytest.fixture
def clock():
    return Clock(time.time())


@pytest.fixture
def config(server):
    config = default_config(NOWHERE | {"reddit": server.url})
    return config.changed("dota", enabled=False).changed("reddit", **SETTINGS)


@pytest.fixture
def sub(desk, server):
    return Subreddit(desk, server)


@pytest.fixture
async def case(sub, server, clock):
    """The conversation of a delivered case."""
    plant_farm(server, clock.now)
    await sub.poll()
    await sub.deliver()
    (conversation,) = server.conversations
    return conversation
