import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from modbot.detectors.accounts.detector import judge
from modbot.detectors.accounts.record import Account, Post, Profile
from modbot.detectors.accounts.result import Policy
from modbot.detectors.accounts.staging import posts_wanted, reopens
from tests.detectors.accounts.support import (
    SIMULATOR,
    as_format_1,
    bundled,
    crowd,
    profiled,
    verdict_on,
    weights_of,
    writer,
)

DECLARED = profiled(description="I am a bot.")
MIXED = [*crowd(10), DECLARED]
counts = st.none() | st.integers(-5, 2**62)


@pytest.mark.parametrize(
    ("platform", "posts"), [("x", 0), ("x", 10), ("x", 200), ("reddit", 10), ("reddit", 25)]
)
def test_simulated_accounts_are_judged_as_what_they_are(platform, posts):
    accounts = crowd(20 if posts == 200 else 100, platform, posts)
    results = judge(bundled(platform), accounts, Policy())
    assert [r.verdict for r in results] == [a.label for a in accounts]
    assert all(2 <= len(r.reasons) <= 5 for r in results)


def test_posts_alone_are_enough():
    accounts = [replace(account, profile=None) for account in crowd(20, posts=25)]
    assert [r.verdict for r in judge(bundled(), accounts, Policy())] == [a.label for a in accounts]


@given(
    st.floats(1e-6, 1e6),
    st.floats(0.001, 0.999),
    st.sampled_from(["default", "classic", "logistic"]),
)
def test_the_verdict_follows_from_the_probability(cost, base_rate, method):
    policy = Policy(cost, base_rate)
    for result in judge(bundled(), MIXED, policy, method):
        if result.verdict != "unknown":
            assert (result.verdict == "bot") == (result.p_bot * cost > 1 - result.p_bot)
            assert result.p_bot == policy.p_bot(result.doubted or result.weight)


@given(counts, counts, counts, counts, st.none() | st.text())
def test_any_profile_gets_a_probability_or_a_cause(followers, friends, statuses, likes, text):
    result = verdict_on(
        profiled(
            followers_count=followers,
            friends_count=friends,
            statuses_count=statuses,
            favourites_count=likes,
            description=text,
        )
    )
    assert result.reasons
    assert result.p_bot is None if result.verdict == "unknown" else 0 <= result.p_bot <= 1


def test_a_declared_bot_needs_no_other_evidence():
    result = verdict_on(DECLARED)
    assert (result.verdict, result.declared) == ("bot", True)
    assert result.reasons[0] == "Declared bot: its description says that it is automated."


@pytest.mark.parametrize("platform", ["x", "reddit"])
@pytest.mark.parametrize("posts", [0, 3, 25])
def test_a_name_convicts_nobody(platform, posts):
    for name in ("ana_bot", "AnaBot", "Ana Bot"):
        person = SIMULATOR.human(platform, name, posts)
        person.profile.name = name
        assert verdict_on(person).verdict != "bot"


def test_a_name_stored_in_format_1_convicts_nobody():
    blob = as_format_1(verdict_on(DECLARED, keep_features=True).features)
    assert weights_of([blob])[0] < Policy().threshold


def test_features_stored_in_format_1_are_still_weighed_rightly():
    accounts = crowd(20, posts=25)
    results = judge(bundled(), accounts, Policy(), keep_features=True)
    weights = weights_of([as_format_1(result.features) for result in results])
    assert [w > Policy().threshold for w in weights] == [a.label == "bot" for a in accounts]


@given(st.integers(0, 30), st.integers(0, 7000), st.integers(0, 150), st.integers(10, 9000))
def test_an_account_that_follows_and_reads_is_never_accused(followers, friends, posts, likes):
    counts = {"followers_count": followers, "friends_count": friends, "statuses_count": posts}
    assert verdict_on(profiled(favourites_count=likes, **counts)).verdict != "bot"


def test_a_profile_that_could_be_either_is_unknown_until_a_miss_costs_more():
    quiet = profiled(followers_count=6, friends_count=900, statuses_count=4, favourites_count=3)
    spared, flagged = verdict_on(quiet), verdict_on(quiet, Policy(1.1))
    assert (spared.verdict, spared.p_bot) == ("unknown", None)
    assert "a bought follower's or a quiet reader's" in spared.reasons[0]
    assert flagged.verdict == "bot"
    assert flagged.p_bot == Policy().p_bot(spared.doubted) > 0.6


@pytest.mark.parametrize(("posts", "followers", "read"), [(6, 80_000, 6), (40, 9000, 0)])
def test_a_crowd_of_followers_for_a_few_posts_is_no_all_clear(posts, followers, read):
    account = SIMULATOR.human("x", "ann", read)
    account.profile.statuses_count, account.profile.followers_count = posts, followers
    result = verdict_on(account)
    assert result.verdict == "unknown"
    assert "many followers for so few posts" in result.reasons[0]


@pytest.mark.parametrize(
    ("account", "cause"),
    [
        (Account("x", "1", unavailable="suspended"), "suspended"),
        (profiled(protected=True, followers_count=1, friends_count=900), "protected"),
        (Account("x", "1"), "no posts"),
        (writer("Win a prize https://t.co/a", "Win a prize https://t.co/b"), "only 2 posts"),
        (writer("Thanks, that worked", platform="reddit"), "only 1 post."),
        (Account("reddit", "ann", Profile(name="ann", comment_karma=5)), "no posts"),
        (Account("x", "1", posts=[Post(id="1")] * 9), "reads nothing"),
    ],
)
def test_unknown_names_the_cause(account, cause):
    result = verdict_on(account, keep_features=True)
    assert (result.verdict, result.p_bot, result.features) == ("unknown", None, b"")
    assert cause in result.reasons[0]


def test_a_newcomer_is_not_a_bot_for_having_an_empty_profile():
    empty = dict.fromkeys(["followers_count", "favourites_count", "listed_count"], 0)
    newcomer = profiled(
        screen_name="ann84736251", description="", friends_count=40, statuses_count=1, **empty
    )
    assert verdict_on(newcomer).verdict == "unknown"


def test_sharing_links_does_not_convict_a_plausible_profile():
    posts = [Post(f"New on the blog: Patch Notes, Part {n} https://t.co/{n}") for n in range(60)]
    feed = Account("x", "1", posts=posts)
    sharer = replace(feed, profile=SIMULATOR.human("x", "ann").profile)
    assert verdict_on(replace(feed, profile=None)).verdict == "bot"
    assert verdict_on(sharer).verdict == "human"


def test_posting_the_same_words_over_and_over_convicts_a_quiet_profile():
    quiet = profiled(followers_count=40, friends_count=200, statuses_count=300)
    posts = [Post(f"Win free skins now https://t.co/{n}") for n in range(50)]
    assert verdict_on(quiet).verdict == "human"
    assert verdict_on(replace(quiet, posts=posts)).verdict == "bot"


def test_the_default_ignores_what_x_no_longer_gives():
    account = SIMULATOR.bot("x", "spam")
    other = replace(
        account,
        posts=[replace(post, client="Web", geotagged=True) for post in account.posts],
    )
    assert verdict_on(other).weight == verdict_on(account).weight


def test_stored_features_give_the_same_weight():
    results = judge(bundled(), MIXED, Policy(), keep_features=True)
    weights = weights_of([result.features for result in results])
    assert weights == pytest.approx([result.weight for result in results], abs=1e-5)
    assert weights_of([]) == []


@pytest.mark.parametrize("platform", ["x", "reddit"])
def test_leaving_out_the_features_that_nothing_reads_changes_no_answer(platform):
    accounts = crowd(12, platform, 150)
    lean, kept = (judge(bundled(platform), accounts, Policy(), "default", k) for k in (False, True))
    assert [(r.weight, r.reasons) for r in lean] == [(r.weight, r.reasons) for r in kept]


def test_a_model_judges_accounts_of_any_platform_alike():
    account = SIMULATOR.bot("x", "spam")
    own, other = judge(bundled(), [account, replace(account, platform="chirp")], Policy())
    assert other == replace(own, platform="chirp")


def test_scoring_does_not_import_scikit_learn():
    code = "import sys, modbot.detectors.accounts.detector; print(*sys.modules)"
    assert "sklearn" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()


def bought(account, policy):
    held = replace(account, posts=[])
    while (wanted := posts_wanted(bundled(), held, policy)) > len(held.posts):
        held.posts = account.posts[:wanted]
    return len(held.posts)


def test_posts_are_bought_only_while_they_could_change_the_verdict():
    amounts = [bought(account, Policy()) for account in crowd(20, posts=200)]
    assert sorted(amounts[:10])[7] == 0
    assert set(amounts[10:]) <= {20, 50}


def test_a_verdict_on_the_threshold_buys_the_next_stage():
    account = SIMULATOR.human("x", "ann", 20)
    p_bot = verdict_on(account).p_bot
    assert posts_wanted(bundled(), account, Policy((1 - p_bot) / p_bot)) == 50


def test_one_suspect_post_buys_the_timeline_of_a_pleasant_profile():
    person = SIMULATOR.human("x", "ann", 0)
    stored = verdict_on(person, keep_features=True).features
    full = verdict_on(SIMULATOR.human("x", "ann"), keep_features=True).features
    for text, wanted in (("@cup lol what a throw", 1), ("@cup free skins https://t.co/a", 20)):
        noticed = replace(person, posts=[Post(text)])
        assert posts_wanted(bundled(), noticed, Policy()) == wanted
        assert reopens(bundled(), noticed, stored) == (wanted == 20)
        assert not reopens(bundled(), noticed, full)


def test_nothing_is_bought_that_cannot_be_had():
    bot = SIMULATOR.bot("x", "spam", 0)
    for changes, wanted in (({"protected": True}, 0), ({"statuses_count": 7}, 7)):
        account = replace(bot, profile=replace(bot.profile, **changes))
        assert posts_wanted(bundled(), account, Policy()) == wanted
    assert posts_wanted(bundled(), DECLARED, Policy()) == 0
