import zlib
from datetime import timedelta
from itertools import combinations
from math import isnan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from modbot.detectors.accounts.features.table import COLUMN, pack, unpack
from modbot.detectors.accounts.record import Account, Post
from modbot.errors import ModbotError
from tests.detectors.accounts.support import (
    FORMAT_1_WIDTH,
    NOW,
    SIMULATOR,
    as_format_1,
    bundled,
    crowd,
    features_of,
    poster,
    profiled,
    table_of,
    writer,
)

sentences = st.lists(st.sampled_from(["a", "b", "c", "dé", "E"]), min_size=1, max_size=8)


@given(st.lists(sentences.map(" ".join), min_size=2, max_size=12), st.sampled_from([1, 2, 3]))
def test_jaccard_equals_the_definition_on_sets(texts, size):
    words = [text.lower().split() for text in texts]
    sets = [set(zip(*(post[n:] for n in range(size)), strict=False)) for post in words]
    expected = np.mean([len(a & b) / (len(a | b) or 1) for a, b in combinations(sets, 2)])
    assert features_of(writer(*texts))[f"jaccard_{size}"] == pytest.approx(expected, abs=1e-5)


@given(st.lists(st.text(st.characters() | st.sampled_from("\0\1 \n#@\ud800")), max_size=8))
def test_any_text_gives_numbers_that_are_finite_or_unknown(texts):
    for platform in ("x", "reddit"):
        assert not np.isinf(table_of([writer(*texts, platform=platform)])).any()


def test_counts_replies_reposts_links_and_tags():
    found = features_of(
        writer(
            "@ann the #best cake",
            "RT @ann: see https://t.co/a",
            "fish &amp; chips #food",
            "Look https://t.co/a.",
        )
    )
    expected = {
        "replies": 0.25,
        "reposts": 0.25,
        "links": 0.5,
        "mentions": 0.5,
        "unique_mentions": 0.25,
        "hashtags": 0.5,
        "forced_hashtags": 0.25,
        "ends_hashtag": 0.25,
        "ends_link": 0.5,
        "with_comma": 0,
    }
    assert {name: found[name] for name in expected} == expected


def test_flags_from_the_api_outrank_guesses_from_the_text():
    posts = [Post("no mention", is_reply=True), Post("@ann is great", is_reply=False)] * 2
    assert features_of(Account("x", "1", posts=[*posts, posts[0]]))["replies"] == pytest.approx(0.6)


def test_link_domains_are_unknown_behind_the_shortener():
    hidden = [Post(f"see https://t.co/{n}") for n in range(4)]
    sites = ["www.shop.example", "shop.example", "SHOP.example", "news.example"]
    shown = [replace(p, urls=[f"https://{site}/x"]) for p, site in zip(hidden, sites, strict=True)]
    assert isnan(features_of(Account("x", "1", posts=hidden))["top_domain"])
    assert features_of(Account("x", "1", posts=shown))["top_domain"] == 0.75


def test_what_a_collector_drops_from_reddit_comments_changes_nothing():
    kept = writer('He said "no".\n\nFine.', "Sure\ufffd thing", platform="reddit")
    dropped = writer("He said no.Fine.", "Sure thing", platform="reddit")
    assert pack(table_of([kept])) == pack(table_of([dropped]))


def test_unknown_is_not_zero():
    known = {name for name, value in features_of(Account("x", "1")).items() if not isnan(value)}
    assert known == {"declared", "named_bot"}
    assert features_of(profiled(followers_count=0, friends_count=7))["friends_per_follower"] == 7
    assert isnan(features_of(profiled(followers_count=-1))["followers"])


def test_age_never_depends_on_today():
    account = profiled(created_at=NOW - timedelta(days=100), statuses_count=500)
    assert isnan(features_of(account)["age"])
    assert features_of(replace(account, observed_at=NOW))["statuses_per_day"] == 5
    assert features_of(replace(account, observed_at=NOW.replace(tzinfo=None)))["age"] == 100
    assert features_of(replace(account, extra={"account_age_days": 50}))["age"] == 50
    assert features_of(replace(account, posts=[Post("hi", NOW - timedelta(days=10))]))["age"] == 90


@pytest.mark.parametrize("junk", ["many", None, [], [1] * 3, {"retweet_count": "x"}, 10**400, -1])
def test_derived_values_of_the_wrong_kind_are_unknown(junk):
    names = ("account_age_days", "name_length", "posts_per_weekday", "timeline_means")
    found = features_of(replace(writer("hello"), extra=dict.fromkeys(names, junk)))
    assert all(isnan(found[name]) for name in ("age", "name_length", "mondays", "mean_reposted"))


def test_a_timer_shows_in_the_rhythm_and_a_person_sleeps():
    timer = features_of(poster([3600] * 47))
    assert (timer["same_gap"], timer["same_minute"], timer["sleepless"]) == (1, 1, 0.25)
    assert (timer["mondays"], timer["sundays"], timer["longest_rest"]) == (13, 24, 1)
    person = features_of(SIMULATOR.human("x", "ann", 100))
    assert person["sleepless"] == 0
    assert person["same_gap"] < 0.05


def test_dates_without_times_and_thinned_timelines_have_no_rhythm():
    assert isnan(features_of(poster([86400] * 30))["same_gap"])
    assert isnan(features_of(replace(poster([3600] * 30), posts_are="random_sample"))["same_gap"])


def test_an_account_gets_the_same_row_alone_or_in_a_batch():
    accounts = [*crowd(4), writer("", " "), poster([60] * 9), *crowd(12, posts=200), writer("hi")]
    alone = np.concatenate([bundled().table([account]) for account in accounts])
    np.testing.assert_allclose(bundled().table(accounts), alone, rtol=1e-6, atol=1e-9)


def test_blobs_are_small_and_round_trip():
    table = table_of(crowd(4, posts=200))
    blobs = pack(table)
    assert max(map(len, blobs)) < 700
    np.testing.assert_array_equal(unpack(blobs), table)


def test_the_layout_of_each_format_is_fixed():
    assert zlib.crc32(" ".join(list(COLUMN)[:FORMAT_1_WIDTH]).encode()) == 2758940712
    assert zlib.crc32(" ".join(COLUMN).encode()) == 299935707


def test_a_blob_of_format_1_is_read_with_the_rest_unknown():
    table = table_of(crowd(2))
    old = unpack([as_format_1(blob) for blob in pack(table)])
    np.testing.assert_array_equal(old[:, :FORMAT_1_WIDTH], table[:, :FORMAT_1_WIDTH])
    assert np.isnan(old[:, COLUMN["karma"] :]).all()


def test_sleep_is_unknown_until_five_days_are_seen():
    assert isnan(features_of(poster([3600] * 47))["nights"])
    assert features_of(poster([3600] * 143))["nights"] == 0.25


def test_later_and_damaged_blobs_are_refused():
    (blob,) = pack(table_of([writer("hello")]))
    with pytest.raises(ModbotError, match="later release"):
        unpack([b"\x03" + blob[1:]])
    for damaged in (b"", blob[:-1]):
        with pytest.raises(ModbotError, match="damaged"):
            unpack([damaged])
