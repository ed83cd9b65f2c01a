"""Reddit: the subreddit and watched names as a source, modmail as a channel."""

from modbot.desk.core import Desk
from modbot.errors import CredentialError
from modbot.platforms.reddit.channel import ModmailChannel
from modbot.platforms.reddit.checks import reddit_client
from modbot.platforms.reddit.commands import ModmailCommands
from modbot.platforms.reddit.modmail import Modmail
from modbot.platforms.reddit.poller import RedditPoller
from modbot.platforms.reddit.settings import CLOSING, RedditSettings
from modbot.platforms.service import Job, Probe, Service
from modbot.units import count


def reddit_service(desk: Desk) -> Service:
    settings = desk.config.of(RedditSettings)
    client = desk.shared(reddit_client)
    modmail = Modmail(client)
    poller = RedditPoller(desk, client)

    async def probe_sign_in() -> str:
        name = await client.own_name()
        found = f"signed in as u/{name}" if name else "the app works; no account is signed in"
        return f"{found}. {CLOSING}"

    async def probe_subreddit() -> str:
        if not (settings.username and settings.password):
            raise CredentialError("Serving a subreddit needs reddit.username and reddit.password.")
        await client.newest("new", None)
        exempt = await client.members("moderators") | await client.members("contributors")
        return f"r/{client.subreddit} is readable; {count(len(exempt), 'account')} exempt"

    async def probe_modmail() -> str:
        await modmail.recent("mod")
        return "readable; nothing was sent"

    retry = min(5, settings.poll_seconds)
    service = Service(
        jobs=[Job("reddit", poller.step, "reddit", retry, proven=lambda: poller.answered)],
        probes=[Probe("Reddit", probe_sign_in)],
    )
    if client.subreddit:
        service.probes.append(Probe("Subreddit", probe_subreddit))
    if client.subreddit and settings.username and settings.modmail:
        commands = ModmailCommands(desk, client)
        service.jobs.append(Job("modmail commands", commands.step, retry=retry))
        service.channels.append(ModmailChannel(modmail, desk.config))
        service.probes.append(Probe("Modmail", probe_modmail))
    return service
