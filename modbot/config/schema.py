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
    check_share: Annotated[
        float, _key("The share of the cap that polling leaves for checks.", ge=0, le=1)
    ] = 0.2
    queries: Annotated[
        tuple[Annotated[str, Meta(min_length=1, max_length=512)], ...],
        _key('Searches whose authors are judged, such as ["#ourcup -is:retweet"].'),
    ] = ()
    own_account: Annotated[
        str, _key("Your handle. Accounts that mention it are judged.", pattern=r"^@?\w{0,15}$")
    ] = ""
    poll_minutes: Annotated[float, _key("Minutes between searches.", ge=0.01, le=1e5)] = 15
    watch_hours: Annotated[float, _key("Hours between polls of a watched account.", gt=0)] = 6
    rescore_days: Annotated[float, _key("Days for which a verdict is reused.", ge=0)] = 7
    spelling: Annotated[
        Literal["tweet", "post"], _key('Whether X wants "tweet".fields or "post".fields.')
    ] = "tweet"


class Reddit(Section, frozen=True):
    client_id: Annotated[
        str, _setting("The id of an existing script app.", "MODBOT_REDDIT_CLIENT_ID")
    ] = ""
    client_secret: Annotated[str, _secret("Its secret.", "MODBOT_REDDIT_CLIENT_SECRET")] = ""
    username: Annotated[str, _setting("A moderator account.", "MODBOT_REDDIT_USERNAME")] = ""
    password: Annotated[str, _secret("Its password.", "MODBOT_REDDIT_PASSWORD")] = ""
    subreddit: Annotated[str, _setting("The subreddit to serve.", "MODBOT_REDDIT_SUBREDDIT")] = ""
    modmail: Annotated[bool, _key("Send reports to its modmail, and take commands there.")] = True
    poll_seconds: Annotated[
        float, _key("Seconds between reads of the subreddit and of modmail.", gt=0, le=3600)
    ] = 15
    rescore_hours: Annotated[float, _key("An author is scored once in this period.", gt=0)] = 24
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
    channel: Annotated[
        int, _key("The id of the text channel for the bot's alerts and notices.", ge=0)
    ] = 0
    dota_channel: Annotated[int, _key("The id of another channel for one source.", ge=0)] = 0
    x_channel: Annotated[int, Meta(ge=0)] = 0
    reddit_channel: Annotated[int, Meta(ge=0)] = 0
    server: Annotated[
        int, _key("The id of the one server to answer. By default, the channel's.", ge=0)
    ] = 0
    watched_only: Annotated[
        tuple[Literal["dota", "x", "reddit"], ...],
        _key('Sources that alert on watched accounts only, such as ["dota"].'),
    ] = ()
    check_roles: Annotated[
        tuple[int, ...], _key("Ids of the roles that may check and browse. Empty: moderators.")
    ] = ()
    label_roles: Annotated[
        tuple[int, ...], _key("Ids of the roles that may label, note and watch. Empty: moderators.")
    ] = ()
    tune_roles: Annotated[
        tuple[int, ...],
        _key("Ids of the roles that may tune, pause and forget. Empty: moderators."),
    ] = ()
    checks_per_minute: Annotated[int, _key("Checks that one user may ask for.", ge=1)] = 6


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

    def lacks_key_for(self, platform: str) -> bool:
        keys = {"x": self.x.token, "reddit": self.reddit.client_id, "steam": self.dota.steam_key}
        return keys.get(platform) == ""
