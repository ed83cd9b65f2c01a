"""OpenDota's allowance: half is kept for checks, then come watched players, then sampling."""

from typing import Literal

from modbot.config.schema import Config
from modbot.desk.core import Desk, Transaction
from modbot.errors import AllowanceError
from modbot.platforms.dota.opendota import OpenDotaClient
from modbot.platforms.dota.settings import DotaSettings
from modbot.store import usage, watches
from modbot.units import DAY, HOUR, MINUTE, utc_day, utc_minute

Purpose = Literal["check", "watch", "sample"]

_PER_MINUTE, _PER_MINUTE_WITH_KEY = 60, 300
# A request to refresh, the profile and the history, and now and then a suspect match.
_CALLS_PER_REFRESH = 3.2
# A look at the list, and a few new matches.
_CALLS_PER_WATCHED_DAY = 30
_SAMPLE_HEAD_START = 50


def client(desk: Desk, purpose: Purpose) -> OpenDotaClient:
    return OpenDotaClient(
        desk.http,
        desk.config.endpoints["opendota"],
        lambda: desk.write(spend, purpose),
        desk.config.of(DotaSettings).opendota_key,
    )


def calls_a_minute(config: Config) -> int:
    return _PER_MINUTE_WITH_KEY if config.of(DotaSettings).opendota_key else _PER_MINUTE


def spend(tx: Transaction, purpose: Purpose) -> None:
    if calls_left(tx, purpose) <= 0:
        raise AllowanceError(
            f"Today's OpenDota calls for this ({purpose}) are used up, until midnight UTC.",
            DAY - tx.now % DAY,
        )
    minute = utc_minute(tx.now)
    allowed = calls_a_minute(tx.config)
    ceiling = allowed if purpose == "check" else allowed // 2
    if usage.used(tx.db, minute, "opendota") >= ceiling:
        wait = MINUTE - tx.now % MINUTE
        raise AllowanceError(
            f"OpenDota allows {allowed} calls a minute. Try in {wait:.0f} s.", wait
        )
    usage.add(tx.db, minute, "opendota", 1)
    usage.add(tx.db, utc_day(tx.now), f"opendota {purpose} calls", 1)


def calls_left(tx: Transaction, purpose: Purpose) -> int:
    daily = tx.config.of(DotaSettings).opendota_daily_calls
    checks, watched, sampled = (
        usage.used(tx.db, utc_day(tx.now), f"opendota {name} calls")
        for name in ("check", "watch", "sample")
    )
    left = daily - checks - watched - sampled
    if purpose == "check":
        return left
    left = min(left, daily // 2 - watched - sampled)
    if purpose == "watch":
        return left
    reserved = _CALLS_PER_WATCHED_DAY * len(watches.listed(tx.db, "dota"))
    share = daily // 2 - max(reserved, watched)
    # Spread over the day, so that a player watched at noon still finds calls.
    so_far = min(share, int(share * (tx.now % DAY) / DAY) + _SAMPLE_HEAD_START)
    return min(left, so_far - sampled)


def players_covered(tx: Transaction) -> int:
    """How many watched players can be refreshed daily."""
    return int(tx.config.of(DotaSettings).opendota_daily_calls / 2 / _CALLS_PER_REFRESH)


def watch_interval(tx: Transaction, players: int) -> float:
    """Between looks at a player's latest games, which get half of what the refreshes leave."""
    spare = (players_covered(tx) - players) * _CALLS_PER_REFRESH / 2
    return max(HOUR, DAY * players / max(spare, 0.5))
