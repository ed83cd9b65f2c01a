"""The [dota] table of the config file."""

from typing import Annotated, Literal

from modbot.config.section import (
    TOKEN,
    MatchSettings,
    key,
    secret,
)


class DotaSettings(MatchSettings, frozen=True):
    table = "dota"

    enabled: Annotated[
        bool | Literal["auto"],
        key('true, false, or "auto": on, unless the config only protects a server.'),
    ] = "auto"
    steam_key: Annotated[
        str, secret("A Steam Web API key, for the whole feed.", "MODBOT_STEAM_KEY", pattern=TOKEN)
    ] = ""
    steam_seconds: Annotated[
        float, key("Seconds between calls to Steam, which refuses more than one in 5.", ge=0)
    ] = 5
    max_lag_hours: Annotated[
        float, key("Further behind the feed than this, skip ahead to its head.", gt=0)
    ] = 6
    sample: Annotated[bool, key("Without a Steam key, sample the feed through OpenDota.")] = True
    opendota_key: Annotated[
        str,
        secret("An OpenDota key, for 300 calls a minute.", "MODBOT_OPENDOTA_KEY", pattern=TOKEN),
    ] = ""
    opendota_daily_calls: Annotated[
        int,
        key(
            "OpenDota calls a day. Half are kept for checks. A key is billed above 3000.",
            ge=0,
        ),
    ] = 3000
