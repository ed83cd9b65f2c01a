"""The Reddit service's parts, stepped by hand against the loopback server."""

from modbot.bot.outbox_worker import OutboxWorker
from modbot.desk.reports import delivery
from modbot.platforms.reddit.channel import ModmailChannel
from modbot.platforms.reddit.client import RedditClient
from modbot.platforms.reddit.commands import ModmailCommands
from modbot.platforms.reddit.modmail import Modmail
from modbot.platforms.reddit.poller import RedditPoller
from modbot.platforms.reddit.settings import RedditSettings
from modbot.targets import Target
from tests.detectors.copying.texts import KETTLE, KETTLE_REWORDED, sentence

FARM = Target("reddit", "Karma_Farm")


class Subreddit:
    def __init__(self, desk, server):
        self.desk, self.server = desk, server
        self.restart()

    def restart(self):
        """Lose everything that is not in the database."""
        self.client = RedditClient(self.desk.config.of(RedditSettings), self.server.url)
        self.poller = RedditPoller(self.desk, self.client)
        self.commands = ModmailCommands(self.desk, self.client)
        self.worker = OutboxWorker(
            self.desk, ModmailChannel(Modmail(self.client), self.desk.config)
        )

    async def poll(self):
        await self.poller.poll()
        while await self.poller.score_next():
            pass

    async def deliver(self):
        await self.desk.write(delivery.register, ["modmail"])
        await self.worker.drain()

    def fetched(self):
        paths = [request.path.split("/") for request in self.server.requests]
        return sorted(path[2].lower() for path in paths if path[1] == "user" and path[3] == "about")


def plant_farm(server, now, copier="Karma_Farm"):
    """A comment and a title, each followed by its copy."""
    return [
        server.comment("Origin", KETTLE, now - 50),
        server.comment(copier, KETTLE_REWORDED, now - 20),
        server.submit("Origin", sentence(1), now - 40),
        server.submit(copier, sentence(1), now - 10),
    ]


def write_like_a_bot(scene, server, name):
    for post in scene.account(name, "reddit").posts:
        server.comment(name, post.text, scene.desk.clock() - 5)
