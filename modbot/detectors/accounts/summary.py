"""An account in a few plain sentences: its age, its pace and where it posts."""

from collections import Counter
from collections.abc import Sequence
from math import isnan

from modbot.detectors.accounts.conventions import COMMUNITY_PREFIX
from modbot.detectors.accounts.features.posts import originals
from modbot.detectors.accounts.features.profile import account_age, times_of
from modbot.detectors.accounts.record import Account, Post, Profile
from modbot.units import DAY, count, duration


def summarise(account: Account, posts: Sequence[Post]) -> str:
    return " ".join(filter(None, (_standing(account), _pace(posts), _places(posts))))


def _lasting(span: float) -> str:
    return count(int(span / DAY // 365), "year") if span >= 730 * DAY else duration(span)


def _standing(account: Account) -> str:
    profile, age = account.profile or Profile(), account_age(account)
    facts = [] if isnan(age) or age < 0 else [f"{_lasting(age * DAY)} old"]
    if karmas := [k for k in (profile.link_karma, profile.comment_karma) if k is not None]:
        facts.append(f"{sum(karmas):,} karma")
    if (made := profile.statuses_count) is not None:
        daily = f" (about {made / age:,.0f} a day)" if age >= 1 and made >= age else ""
        facts.append(count(made, "post") + daily)
    if profile.followers_count is not None:
        facts.append(count(profile.followers_count, "follower"))
    if profile.friends_count is not None:
        facts.append(f"follows {profile.friends_count:,}")
    return ", ".join(facts).capitalize() + "." if facts else ""


def _pace(posts: Sequence[Post]) -> str:
    times = times_of(posts)
    if len(times) < 2:
        return ""
    return f"Its {len(times):,} newest posts span {_lasting(max(times) - min(times))}."


def _places(posts: Sequence[Post]) -> str:
    if places := Counter(post.subreddit for post in posts if post.subreddit):
        named = [f"{COMMUNITY_PREFIX}{name[:30]} ({n})" for name, n in places.most_common(3)]
        others = f" and {len(places) - 3} more" if len(places) > 3 else ""
        return f"It posts in {', '.join(named)}{others}."
    texts, own = sum(bool(post.text) for post in posts), originals(posts)
    if texts < 2:
        return ""
    replies = sum((p.text or "")[0] == "@" if p.is_reply is None else p.is_reply for p in own)
    kinds = (
        (replies, "reply to others", "replies to others"),
        (len(own) - replies, "post of its own", "posts of its own"),
        (texts - len(own), "repost", "reposts"),
    )
    return f"Among them: {', '.join(count(*kind) for kind in kinds if kind[0])}."
