"""A whole platform in one module: a forum whose members the X model judges."""

from collections import deque
from datetime import UTC, datetime
from typing import Annotated

from msgspec.structs import replace

from modbot.config.section import Section, secret
from modbot.desk.intake.accounts import check_account, take_accounts
from modbot.desk.moderation import watching
from modbot.platforms.capabilities import Accounts
from modbot.platforms.service import Job, Service
from modbot.simulation.accounts import AccountSimulator
from modbot.targets import NAME, Target, whole


class ForumSettings(Section, frozen=True):
    table = "forum"

    token: Annotated[str, secret("The forum's API token.", "MODBOT_FORUM_TOKEN")] = ""


class Forum(Accounts):
    name, title = "forum", "Forum"
    usage = ("forum:<name>",)
    pages = {"forum": "https://forum.example/members/"}  # noqa: RUF012
    model = "x"
    settings_type = ForumSettings

    def __init__(self):
        self.newcomers = deque()

    def is_on(self, config):
        return bool(config.of(ForumSettings).token)

    def readings(self, text):
        found = whole(text, rf"forum:{NAME}", rf"https://forum\.example/members/{NAME}")
        return [Target("forum", found[1])] if found else []

    async def check(self, desk, target, asked):
        return await desk.write(check_account, _fetch(desk, target.name))

    def services(self, desk):
        async def poll():
            watched = [watch.name for watch in await desk.read(watching.watched, "forum")]
            names = watched + [self.newcomers.pop() for _ in list(self.newcomers)]
            await desk.write(take_accounts, [_fetch(desk, name) for name in names])
            return 0.01

        return [Service([Job("forum", poll, "forum")])]


def _fetch(desk, name):
    """Stands in for a client. Names that start with "spam" are bots."""
    simulator = AccountSimulator()
    make = simulator.bot if name.startswith("spam") else simulator.human
    account = make("x", name, now=datetime.fromtimestamp(desk.clock(), UTC))
    return replace(account, platform="forum", id=name)
