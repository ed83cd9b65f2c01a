"""API v2 replies as account records. Both the "tweet" and the "post" spellings are read."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Generic, TypeVar

from msgspec import Struct, field

from modbot.detectors.accounts.record import Account, Int, Post, Profile

T = TypeVar("T")

# A mark that the detectors know as no post.
WITHHELD = "[withheld]"
_MEDIA_LINK = re.compile(r"https?://([\w-]+\.)*(x|twitter)\.com/.*status/\d+/(photo|video)/\d")
_LOOKUP_PARAMETERS = {"id", "ids", "username", "usernames"}


class Metrics(Struct):
    followers_count: Int | None = None
    following_count: Int | None = None
    listed_count: Int | None = None
    like_count: Int | None = None
    tweet_count: Int | None = None
    post_count: Int | None = None
    retweet_count: Int | None = None
    repost_count: Int | None = None


class User(Struct):
    id: str
    username: str
    name: str | None = None
    description: str | None = None
    location: str | None = None
    url: str | None = None
    created_at: datetime | None = None
    protected: bool | None = None
    public_metrics: Metrics = field(default_factory=Metrics)


class Link(Struct):
    expanded_url: str | None = None


class Entities(Struct):
    urls: list[Link] | None = None

    def links(self) -> list[str]:
        return without_media(link.expanded_url for link in self.urls or ())


def without_media(urls: Iterable[str | None]) -> list[str]:
    """Attached pictures are written as links, but lead nowhere else."""
    return [url for url in urls if url and not _MEDIA_LINK.match(url)]


class Reference(Struct):
    type: str
    id: str
    # Present once twarc has flattened the reply.
    author_id: str | None = None


class Note(Struct):
    text: str


class Tweet(Struct):
    id: str
    text: str
    author_id: str | None = None
    author: User | None = None
    created_at: datetime | None = None
    source: str | None = None
    entities: Entities | None = None
    public_metrics: Metrics = field(default_factory=Metrics)
    referenced_tweets: list[Reference] | None = None
    referenced_posts: list[Reference] | None = None
    note_tweet: Note | None = None
    note_post: Note | None = None
    # Where this is present, the text is X's notice.
    withheld: dict[str, object] | None = None


class Includes(Struct):
    users: list[User] = []
    tweets: list[Tweet] = []
    posts: list[Tweet] = []


class Problem(Struct):
    title: str = ""
    detail: str = ""
    message: str = ""
    type: str = ""
    parameter: str = ""
    resource_type: str = ""
    resource_id: str = ""
    value: str | list[str] | None = None

    @property
    def asked_for(self) -> str:
        """The id or handle that the problem is about."""
        return self.value if self.value and isinstance(self.value, str) else self.resource_id

    @property
    def is_about_a_handle(self) -> bool:
        if self.parameter:
            return self.parameter.startswith("username")
        return "username" in self.detail or not self.asked_for.isdecimal()

    @property
    def unavailable(self) -> str | None:
        """Why the account that was asked for cannot be seen, if that is the problem."""
        if self.resource_type in ("tweet", "post"):
            return None
        # Some errors name no parameter, only the resource.
        about_a_user = not self.parameter and self.resource_type == "user"
        if self.parameter not in _LOOKUP_PARAMETERS and not about_a_user:
            return None
        if "suspended" in self.detail:
            return "suspended"
        if self.type.endswith("not-authorized-for-resource"):
            return "protected"
        if self.type.endswith("resource-unavailable"):
            return "unavailable"
        return "not found" if self.type.endswith("resource-not-found") or not self.type else None


class Meta(Struct):
    result_count: Int | None = None
    next_token: str | None = None


class Twarc(Struct):
    url: str = ""
    retrieved_at: datetime | None = None


class Reply(Struct, Generic[T]):
    data: T | None = None
    includes: Includes = field(default_factory=Includes)
    errors: list[Problem] = []
    meta: Meta = field(default_factory=Meta)
    twarc: Twarc = field(default_factory=Twarc, name="__twarc")
    # A refused request may give its reason here and list no errors.
    title: str = ""
    detail: str = ""

    @property
    def reason(self) -> str:
        """What X says went wrong, most specific first. Empty if it says nothing."""
        said = [problem.detail or problem.message or problem.title for problem in self.errors]
        return next(filter(None, [*said, self.detail, self.title]), "")


def user_account(user: User, observed_at: datetime | None) -> Account:
    metrics = user.public_metrics
    profile = Profile(
        screen_name=user.username,
        name=user.name,
        description=user.description,
        location=user.location,
        url=user.url,
        created_at=user.created_at,
        followers_count=metrics.followers_count,
        friends_count=metrics.following_count,
        statuses_count=metrics.tweet_count if metrics.post_count is None else metrics.post_count,
        favourites_count=metrics.like_count,
        listed_count=metrics.listed_count,
        protected=user.protected,
    )
    return Account("x", user.id, profile, observed_at=observed_at)


def unavailable_accounts(errors: list[Problem], observed_at: datetime | None) -> list[Account]:
    """Accounts that a lookup could not find. Those asked for by handle have "@handle" as id."""
    return [
        missing_handle(problem.asked_for, cause, observed_at)
        if problem.is_about_a_handle
        else Account("x", problem.asked_for, observed_at=observed_at, unavailable=cause)
        for problem in errors
        if (cause := problem.unavailable) and problem.asked_for
    ]


def missing_handle(handle: str, cause: str, observed_at: datetime | None) -> Account:
    return Account("x", f"@{handle}", Profile(screen_name=handle), [], observed_at, cause)


def to_posts(tweets: list[Tweet], includes: Includes) -> list[Post]:
    authors = {tweet.id: tweet.author_id for tweet in includes.tweets + includes.posts}
    return [_post(tweet, authors) for tweet in tweets]


def _post(tweet: Tweet, authors: dict[str, str | None]) -> Post:
    references = {ref.type: ref for ref in tweet.referenced_posts or tweet.referenced_tweets or ()}
    repost = references.get("retweeted") or references.get("reposted")
    note, metrics = tweet.note_post or tweet.note_tweet, tweet.public_metrics
    text = note.text if note and not repost else tweet.text
    # Without references, they may just not have been asked for: the text then has to tell.
    return Post(
        text=text if tweet.withheld is None else WITHHELD,
        created_at=tweet.created_at,
        id=tweet.id,
        is_reply="replied_to" in references if references else None,
        is_repost=repost is not None if references else None,
        reposted_account=(repost.author_id or authors.get(repost.id)) if repost else None,
        retweet_count=(
            metrics.retweet_count if metrics.repost_count is None else metrics.repost_count
        ),
        client=tweet.source,
        urls=tweet.entities.links() if tweet.entities else None,
    )


def authors_of(
    tweets: list[Tweet], includes: Includes, observed_at: datetime | None
) -> list[Account]:
    """The posts grouped by author, in order of first appearance."""
    users = {user.id: user for user in includes.users}
    accounts: dict[str, Account] = {}
    for tweet, post in zip(tweets, to_posts(tweets, includes), strict=True):
        author = tweet.author.id if tweet.author else tweet.author_id
        if author is None:
            continue
        if author not in accounts:
            user = tweet.author or users.get(author)
            accounts[author] = (
                user_account(user, observed_at)
                if user
                else Account("x", author, observed_at=observed_at)
            )
        accounts[author].posts.append(post)
    return list(accounts.values())
