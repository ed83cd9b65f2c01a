"""Every config key, with its default, its limits and the comment that explains it."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field


def _key(description: str, **limits: Any) -> Meta:
    return Meta(description=description, **limits)


def _secret(description: str, variable: str, **limits: Any) -> Meta:
    return Meta(description=description, extra={"variable": variable, "secret": True}, **limits)


def _setting(description: str, variable: str) -> Meta:
    return Meta(description=description, extra={"variable": variable})


_URL = r"^https?://\S+$"
_TOKEN = r"^[!-~]*$"


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    def __repr__(self) -> str:
        # Sections hold secrets, which must not reach a traceback.
        return f"{type(self).__name__}(...)"


class Dota(Section, frozen=True):
    enabled: Annotated[bool, _key("Whether to poll Dota 2 matches at all.")] = True
    steam_key: Annotated[
        str, _secret("A Steam Web API key, for the whole feed.", "MODBOT_STEAM_KEY", pattern=_TOKEN)
    ] = ""
    cutoff: Annotated[
        str | float, _key("Matches scoring under this are flagged. A tuned value overrides it.")
    ] = "1e-100"
    model: Annotated[Literal["default", "classic"], _key('"default" or "classic".')] = "default"
    steam_seconds: Annotated[
        float, _key("Seconds between calls to Steam, which refuses more than one in 5.", ge=0)
    ] = 5
    max_lag_hours: Annotated[
        float, _key("Further behind the feed than this, skip ahead to its head.", gt=0)
    ] = 6
    sample: Annotated[bool, _key("Without a Steam key, sample the feed through OpenDota.")] = True
    opendota_daily_calls: Annotated[
        int, _key("OpenDota calls a day. Half are kept for checks.", ge=0)
    ] = 3000


class Accounts(Section, frozen=True):
    bots_cost: Annotated[
        float,
        _key("Bot when p * bots_cost > 1 - p. A tuned value overrides it.", ge=1e-6, le=1e6),
    ] = 1
    base_rate: Annotated[
        float, _key("The share of bots among the accounts that you meet.", gt=0, lt=1)
    ] = 0.1
    model: Annotated[
        Literal["default", "classic", "logistic"], _key('"default", "classic" or "logistic".')
    ] = "default"
    text_hours: Annotated[float, _key("Fetched post text is deleted after this.", ge=0)] = 48


class X(Section, frozen=True):
    token: Annotated[str, _secret("An API v2 bearer token.", "MODBOT_X_TOKEN", pattern=_TOKEN)] = ""
    daily_cap: Annotated[float, _key("Dollars a UTC day, never exceeded.", ge=0, le=1e6)] = 5


class Reddit(Section, frozen=True):
    client_id: Annotated[
        str, _setting("The id of an existing script app.", "MODBOT_REDDIT_CLIENT_ID")
    ] = ""
    client_secret: Annotated[str, _secret("Its secret.", "MODBOT_REDDIT_CLIENT_SECRET")] = ""
    username: Annotated[str, _setting("A moderator account.", "MODBOT_REDDIT_USERNAME")] = ""
    password: Annotated[str, _secret("Its password.", "MODBOT_REDDIT_PASSWORD")] = ""
    subreddit: Annotated[str, _setting("The subreddit to serve.", "MODBOT_REDDIT_SUBREDDIT")] = ""
    alert_on_verdicts: Annotated[
        bool, _key("Alert on the Reddit model's verdict alone, not only in the digest.")
    ] = False


class Discord(Section, frozen=True):
    webhook: Annotated[
        str,
        _secret(
            "A webhook URL: alerts without buttons.", "MODBOT_DISCORD_WEBHOOK", pattern=f"^$|{_URL}"
        ),
    ] = ""
    token: Annotated[
        str,
        _secret("A bot token: buttons and slash commands.", "MODBOT_DISCORD_TOKEN", pattern=_TOKEN),
    ] = ""


class Alerts(Section, frozen=True):
    per_day: Annotated[
        int, _key("Alerts about strangers in 24 hours, for each source.", ge=0, le=100_000)
    ] = 10
    digest_hour: Annotated[int, _key("The UTC hour of the daily digest.", ge=0, le=23)] = 9


class Endpoints(Section, frozen=True):
    steam: Annotated[str, _key("Base URLs, for proxies and tests.", pattern=_URL)] = (
        "https://api.steampowered.com"
    )
    opendota: Annotated[str, Meta(pattern=_URL)] = "https://api.opendota.com/api"
    x: Annotated[str, Meta(pattern=_URL)] = "https://api.x.com"
    reddit: Annotated[str, Meta(pattern=_URL)] = "https://oauth.reddit.com"
    discord: Annotated[str, Meta(pattern=_URL)] = "https://discord.com/api/v10"


class Config(Section, frozen=True):
    discord: Discord = field(default_factory=Discord)
    alerts: Alerts = field(default_factory=Alerts)
    dota: Dota = field(default_factory=Dota)
    accounts: Accounts = field(default_factory=Accounts)
    x: X = field(default_factory=X)
    reddit: Reddit = field(default_factory=Reddit)
    endpoints: Endpoints = field(default_factory=Endpoints)
