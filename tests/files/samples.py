"""Invented records for the tests of sources."""

from datetime import UTC, datetime, timedelta

from modbot.detectors.accounts.record import Account, Post, Profile
from modbot.detectors.matches.record import Match, Player

SLOTS = (0, 1, 2, 3, 4, 128, 129, 130, 131, 132)
NOON = datetime(2024, 3, 25, 12, tzinfo=UTC)


def match(n):
    players = [
        Player(
            account_id=100 + i,
            player_slot=slot,
            hero_id=1 + i,
            leaver_status=0,
            gold_per_min=(520 if i < 5 else 380) + 45 * (i % 5) + n % 7,
            xp_per_min=(680 if i < 5 else 520) + 50 * (i % 5),
            kills=(4 if i < 5 else 2) + 2 * (i % 5),
            deaths=(4 if i < 5 else 6) + i % 5,
            assists=(12 if i < 5 else 8) + 2 * (i % 5),
        )
        for i, slot in enumerate(SLOTS)
    ]
    return Match(7000 + n, players, 500 + n, 1_711_368_000, 2400, True, 22, 7)


def account(n, posts=0, **changes):
    profile = Profile(
        screen_name=f"person{n}",
        name=f"Person {n}",
        description="Supports, mostly; coffee",
        location="",
        url="",
        created_at=NOON - timedelta(days=3000),
        followers_count=1234,
        friends_count=300,
        statuses_count=5200,
        favourites_count=9000,
        listed_count=3,
        protected=False,
    )
    for name, value in changes.items():
        setattr(profile, name, value)
    timeline = [Post(f"post {i} of {n}", NOON - timedelta(hours=i)) for i in range(posts)]
    return Account("x", str(9000 + n), profile, timeline)
