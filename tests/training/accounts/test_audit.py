from datetime import timedelta

import numpy as np
from msgspec.structs import replace

from modbot.detectors.accounts.record import Account, Post, Profile
from modbot.files.reader import read_accounts
from modbot.training.accounts.audit import audit
from modbot.training.accounts.samples import collect
from tests.detectors.accounts.support import NOW

RATIO = "Followers per account followed"


def population(count=600):
    """Labels have nothing to do with anything else."""
    random = np.random.default_rng(0)
    friends = random.lognormal(6, 1, count)
    followers = friends * random.lognormal(0, 0.5, count)
    return [
        Account(
            "x",
            str(n),
            Profile(followers_count=int(followers[n]), friends_count=int(friends[n])),
            observed_at=NOW + timedelta(days=n // 2),
            label=("bot", "human")[n % 2],
        )
        for n in range(count)
    ]


def found(accounts, platform="x"):
    return {(f.kind, f.subject): f for f in audit(collect(accounts, platform), platform)}


def with_bots(change):
    return [change(a) if a.label == "bot" else a for a in population()]


def test_a_fair_set_is_clean():
    assert found(population(10_000)) == {}


def test_a_filter_on_the_follower_ratio_is_found():
    kept = [
        a
        for a in population(10_000)
        if a.label == "bot" or a.profile.followers_count > 0.7 * a.profile.friends_count
    ]
    edge = found(kept)["edge", RATIO]
    assert abs(edge.value - 0.7) < 0.01
    assert "humans" in edge.message


def test_one_threshold_is_found():
    accounts = with_bots(lambda a: replace(a, profile=replace(a.profile, followers_count=0)))
    assert found(accounts)["threshold", "followers"].reaches_model


def test_a_missing_field_is_found():
    accounts = with_bots(lambda a: replace(a, profile=replace(a.profile, description="")))
    assert set(found(accounts)) == {("missing", "The description")}


def test_a_crawl_date_is_found():
    accounts = with_bots(lambda a: replace(a, observed_at=NOW - timedelta(days=1)))
    assert "2026-03-01" in found(accounts)["date", "Observation date"].message


def test_a_collector_s_habit_is_found_across_sets_and_cannot_reach_the_reddit_model():
    accounts = [
        Account("reddit", f"{label}{n}", posts=[Post(text)], label=label, dataset=label)
        for label, text in (("bot", "One.Two."), ("human", "One.\nTwo."))
        for n in range(20)
    ]
    (finding,) = found(accounts, "reddit").values()
    assert (finding.subject, finding.reaches_model) == ("A line break", False)


def test_the_honeypot_s_edge_is_found(real_data):
    accounts = read_accounts([real_data / "x/train/caverlee-2011.jsonl.gz"])
    assert abs(found(replace(a, posts=[]) for a in accounts)["edge", RATIO].value - 0.9) < 0.02
