"""Features of the profile."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from math import nan

import numpy as np

from modbot.detectors.accounts.declared import declaration
from modbot.detectors.accounts.features.feature import Feature, Floats
from modbot.detectors.accounts.record import Account, Post, Profile
from modbot.units import DAY

_READ = (
    Feature("followers", "Followers"),
    Feature("friends", "Accounts followed"),
    Feature("statuses", "Posts ever made"),
    Feature("likes", "Likes given"),
    Feature("listed", "Lists that include it"),
    Feature("age", "Age in days"),
    Feature("handle_length", "Characters in the handle"),
    Feature("handle_digits", "Digits that end the handle"),
    Feature("name_length", "Characters in the name"),
    Feature("bio_length", "Characters in the description"),
    Feature("bio_words", "Words in the description"),
    Feature("bio_links", "Links in the description"),
    Feature("bio_mentions", "Mentions in the description"),
    Feature("bio_hashtags", "Hashtags in the description"),
    Feature("has_url", "Gives a website"),
    Feature("has_location", "Gives a location"),
    Feature("followers_change", "Change in followers since last seen"),
    Feature("friends_change", "Change in accounts followed since last seen"),
    Feature("declared", "Says that it is automated"),
)
# Each is a feature above divided by another.
_RATIOS = (
    (Feature("friends_per_follower", "Accounts followed per follower"), 1, 0),
    (Feature("statuses_per_follower", "Posts per follower"), 2, 0),
    (Feature("statuses_per_friend", "Posts per account followed"), 2, 1),
    (Feature("likes_per_status", "Likes given per post"), 3, 2),
    (Feature("likes_per_friend", "Likes given per account followed"), 3, 1),
    (Feature("listed_per_follower", "Lists per follower"), 4, 0),
    (Feature("followers_per_day", "Followers gained a day"), 0, 5),
    (Feature("friends_per_day", "Accounts followed a day"), 1, 5),
    (Feature("statuses_per_day", "Posts a day"), 2, 5),
    (Feature("likes_per_day", "Likes given a day"), 3, 5),
)
FEATURES = (*_READ, *(feature for feature, _, _ in _RATIOS))
_, _ABOVE, _BELOW = (list(column) for column in zip(*_RATIOS, strict=True))
STANDING = (Feature("named_bot", "Has a bot's name"), Feature("karma", "Karma"))
_BLANK = Profile()
LARGEST = 1e12


def seconds(moment: datetime) -> float:
    """Epoch seconds. A time with no zone is UTC, so that results do not depend on the machine."""
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def times_of(posts: Iterable[Post]) -> list[float]:
    return [seconds(post.created_at) for post in posts if post.created_at]


def given(account: Account, name: str) -> float:
    """A value that the file's source had already derived."""
    value = account.extra.get(name)
    return value if isinstance(value, int | float) and 0 <= value < LARGEST else nan


def profile_features(accounts: Sequence[Account]) -> Floats:
    """A row for each of FEATURES and STANDING, and a column for each account."""
    found = np.array(list(map(_read, accounts)), float).reshape(-1, len(_READ) + len(STANDING)).T
    counts = found[: max(_BELOW) + 1]
    counts[counts < 0] = nan
    ratios = counts[_ABOVE] / np.maximum(counts[_BELOW], 1)
    return np.vstack([found[: len(_READ)], ratios, found[len(_READ) :]])


def _read(account: Account) -> tuple[float | None, ...]:
    """_READ, then STANDING. None is unknown."""
    of = account.profile or _BLANK
    handle, bio, says = of.screen_name, of.description, declaration(of)
    # Sites omit an empty website or location, so in an otherwise whole profile absent means none.
    absent = None if bio is None or of.listed_count is None or of.listed_count < 0 else 0
    has_url = absent if of.url is None else bool(of.url)
    unrated = of.link_karma is None and of.comment_karma is None
    return (
        *(of.followers_count, of.friends_count, of.statuses_count),
        *(of.favourites_count, of.listed_count, account_age(account)),
        len(handle) if handle else given(account, "screen_name_length"),
        len(handle) - len(handle.rstrip("0123456789")) if handle else None,
        given(account, "name_length") if of.name is None else len(of.name),
        given(account, "description_length") if bio is None else len(bio),
        given(account, "description_words") if bio is None else len(bio.split()),
        *([None] * 3 if bio is None else map(bio.count, ("://", "@", "#"))),
        given(account, "has_url") if has_url is None else has_url,
        absent if of.location is None else bool(of.location),
        *(of.followers_change, of.friends_change, says == "description", says == "name"),
        None if unrated else (of.link_karma or 0) + (of.comment_karma or 0),
    )


def account_age(account: Account) -> float:
    """Today's date is never used: it would make every account in an old file look idle."""
    created = account.profile.created_at if account.profile else None
    if created and (observed := account.observed_at):
        return (seconds(observed) - seconds(created)) / DAY
    if "account_age_days" in account.extra:
        return given(account, "account_age_days")
    return (max(times_of(account.posts), default=nan) - seconds(created)) / DAY if created else nan
