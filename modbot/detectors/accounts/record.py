"""An account and its posts. None means unknown, never zero."""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from modbot.detectors.accounts.conventions import NAME_IS_HANDLE

# Decoding refuses what SQLite and NumPy cannot hold.
Int = Annotated[int, Meta(ge=-(2**62), le=2**62)]


class Post(Struct, gc=False, omit_defaults=True):
    text: str | None = None
    created_at: datetime | None = None
    id: str | None = None
    is_reply: bool | None = None
    is_repost: bool | None = None
    # The id of the account whose post this one reposts.
    reposted_account: str | None = None
    retweet_count: Int | None = None
    client: str | None = None
    geotagged: bool | None = None
    # Where the shortened links in the text lead.
    urls: list[str] | None = None
    kind: str | None = None
    subreddit: str | None = None
    score: Int | None = None
    permalink: str | None = None
    # When the text was last changed. It dates from then, not from `created_at`.
    edited_at: datetime | None = None


class Profile(Struct, gc=False, omit_defaults=True):
    screen_name: str | None = None
    name: str | None = None
    description: str | None = None
    location: str | None = None
    url: str | None = None
    created_at: datetime | None = None
    followers_count: Int | None = None
    friends_count: Int | None = None
    statuses_count: Int | None = None
    favourites_count: Int | None = None
    listed_count: Int | None = None
    protected: bool | None = None
    link_karma: Int | None = None
    comment_karma: Int | None = None
    # Since the previous observation, where there was one.
    followers_change: Int | None = None
    friends_change: Int | None = None


class Account(Struct, gc=False, omit_defaults=True):
    platform: str
    id: str
    profile: Profile | None = None
    # Newest first, where the order is known.
    posts: list[Post] = []
    observed_at: datetime | None = None
    # Why there is nothing to judge: "suspended", "not found", "hidden"...
    unavailable: str | None = None
    label: Literal["bot", "human"] | None = None
    dataset: str | None = None
    extra: dict[str, Any] = {}
    # "random_sample" where posts were thinned out, so that the gaps between them mean nothing.
    posts_are: str | None = None

    @property
    def handle(self) -> str:
        """The name that moderators know the account by."""
        profile = self.profile or Profile()
        return (profile.name if self.platform in NAME_IS_HANDLE else profile.screen_name) or self.id
