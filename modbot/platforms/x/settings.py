"""The [x] table of the config file."""

from typing import Annotated, Literal

from msgspec import Meta

from modbot.config.section import TOKEN, Section, key, secret


class XSettings(Section, frozen=True):
    table = "x"

    token: Annotated[str, secret("An API v2 bearer token.", "MODBOT_X_TOKEN", pattern=TOKEN)] = ""
    daily_cap: Annotated[float, key("Dollars a UTC day, never exceeded.", ge=0, le=1e6)] = 5
    check_share: Annotated[
        float, key("The share of the cap that polling leaves for checks.", ge=0, le=1)
    ] = 0.2
    queries: Annotated[
        tuple[Annotated[str, Meta(min_length=1, max_length=512)], ...],
        key('Searches whose authors are judged, such as ["#ourcup -is:retweet"].'),
    ] = ()
    own_account: Annotated[
        str, key("Your handle. Accounts that mention it are judged.", pattern=r"^@?\w{0,15}$")
    ] = ""
    poll_minutes: Annotated[float, key("Minutes between searches.", ge=0.01, le=1e5)] = 15
    watch_hours: Annotated[float, key("Hours between polls of a watched account.", gt=0)] = 6
    rescore_days: Annotated[float, key("Days for which a verdict is reused.", ge=0)] = 7
    spelling: Annotated[
        Literal["tweet", "post"], key('Which to try first: "tweet".fields or "post".fields.')
    ] = "tweet"
