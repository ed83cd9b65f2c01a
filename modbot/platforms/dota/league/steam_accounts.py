"""Accounts' ages and bans from Steam, a hundred to a call."""

import logging
from collections.abc import Sequence

import msgspec
from msgspec import Struct

from modbot.desk.core import Desk
from modbot.errors import ServiceError
from modbot.platforms.dota.ids import STEAM_ID_BASE
from modbot.platforms.dota.settings import DotaSettings
from modbot.platforms.dota.steam_pace import steam_client
from modbot.store.league import AccountFacts
from modbot.units import count

log = logging.getLogger(__name__)

BATCH = 100


class _Summary(Struct):
    steamid: int
    timecreated: int | None = None


class _Bans(Struct):
    steamid: int = msgspec.field(name="SteamId")
    community: bool = msgspec.field(name="CommunityBanned", default=False)
    vac: int = msgspec.field(name="NumberOfVACBans", default=0)
    game: int = msgspec.field(name="NumberOfGameBans", default=0)
    days: int = msgspec.field(name="DaysSinceLastBan", default=0)

    def __str__(self) -> str:
        bans = [count(n, kind) for n, kind in ((self.vac, "VAC ban"), (self.game, "game ban")) if n]
        bans += [f"the last {count(self.days, 'day')} ago, in any game"] if bans else []
        return ", ".join(bans + ["a community ban"] * self.community)


_SUMMARIES = msgspec.json.Decoder(dict[str, dict[str, list[_Summary]]], strict=False)
_BANS = msgspec.json.Decoder(dict[str, list[_Bans]], strict=False)


async def account_facts(desk: Desk, accounts: Sequence[int]) -> dict[int, AccountFacts]:
    """At most `BATCH`. Empty without a key, or when Steam fails: vetting can do without."""
    if not (accounts and desk.config.of(DotaSettings).steam_key):
        return {}
    steam = steam_client(desk)
    query = {"steamids": ",".join(str(account + STEAM_ID_BASE) for account in accounts)}
    try:
        summaries = await steam.ask("/ISteamUser/GetPlayerSummaries/v2/", query, _SUMMARIES)
        bans = await steam.ask("/ISteamUser/GetPlayerBans/v1/", query, _BANS)
    except ServiceError as error:
        log.warning("Accounts' ages and bans are left out. %s", error)
        return {}
    listed = summaries.get("response", {}).get("players", [])
    created = {it.steamid: it.timecreated for it in listed if 0 < (it.timecreated or 0) < 2**32}
    banned = {each.steamid: str(each) for each in bans.get("players", [])}
    ids = {account: account + STEAM_ID_BASE for account in accounts}
    return {account: AccountFacts(created.get(it), banned.get(it)) for account, it in ids.items()}
