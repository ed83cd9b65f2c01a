"""Fixtures for the live X source: a desk wired to a loopback X."""

from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from modbot.platforms.x import buying
from modbot.simulation.accounts import AccountSimulator
from tests.servers.x import TOKEN, XServer


class World:
    """Puts simulated accounts on the server, and reads the bill."""

    def __init__(self, desk, server):
        self.desk, self.server = desk, server
        desk.config = desk.config.changed("endpoints", x=server.url).changed("x", token=TOKEN)

    @property
    def now(self):
        return datetime.fromtimestamp(self.desk.clock(), UTC)

    def configure(self, **settings):
        self.desk.config = self.desk.config.changed("x", **settings)

    def add(self, handle, label="human", posts=200):
        account = getattr(AccountSimulator(1), label)("x", handle, posts, self.now)
        self.server.add(account)
        return account

    def rename(self, account, handle):
        profile = replace(account.profile, screen_name=handle)
        self.server.add(replace(account, profile=profile, posts=[]))

    def calls(self, ending=""):
        return [request for request in self.server.requests if request.path.endswith(ending)]


@pytest.fixture
def world(desk):
    with XServer() as server:
        yield World(desk, server)


@pytest.fixture
def doubtful(monkeypatch):
    """A verdict that stays in doubt through every stage."""

    def wanted(model, account, policy, asked):
        return next((stage for stage in (20, 50, 100, 200) if stage > len(account.posts)), 0)

    monkeypatch.setattr(buying, "posts_wanted", wanted)
