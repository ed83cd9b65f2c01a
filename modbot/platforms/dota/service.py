"""Dota 2: Steam's feed where there is a key, and OpenDota."""

from modbot.desk.core import Desk
from modbot.platforms.dota import opendota_quota
from modbot.platforms.dota.description import PLATFORM
from modbot.platforms.dota.feed_sample import FeedSample
from modbot.platforms.dota.league.ticket import TicketedGames
from modbot.platforms.dota.league.watched_players import WatchedPlayers
from modbot.platforms.dota.settings import DotaSettings
from modbot.platforms.dota.steam_feed import SteamFeed
from modbot.platforms.dota.steam_pace import steam_client
from modbot.platforms.service import Job, Probe, Service


def dota_service(desk: Desk) -> Service:
    dota = desk.config.of(DotaSettings)
    service = Service()
    if dota.steam_key:
        steam = steam_client(desk)
        feed = SteamFeed(desk, steam)

        async def probe_steam() -> str:
            return f"the key works; the feed is at sequence number {await steam.head()}"

        retry = max(dota.steam_seconds, 0.1)
        service.jobs.append(
            Job("steam", feed.step, "dota", retry, lambda: feed.lag, feed.is_reading)
        )
        service.probes.append(Probe("Steam", probe_steam))
    elif dota.sample and PLATFORM.is_read(desk.config):
        sample = FeedSample(desk)
        service.jobs.append(
            Job("opendota sample", sample.step, "dota", proven=lambda: sample.called)
        )

    async def probe_opendota() -> str:
        await opendota_quota.client(desk, "check").public_matches()
        left = await desk.read(opendota_quota.calls_left, "check")
        hint = "" if dota.steam_key else "; without a Steam key only 0.1% of matches are seen"
        return f"reachable, {left:,} calls left today{hint}"

    players = WatchedPlayers(desk)
    service.jobs.append(Job("opendota watch", players.step, "dota", proven=lambda: players.called))
    if desk.config.league.tickets:
        service.jobs.append(Job("league games", TicketedGames(desk).step, "dota"))
    if PLATFORM.is_read(desk.config):
        service.probes.append(Probe("OpenDota", probe_opendota))
    return service
