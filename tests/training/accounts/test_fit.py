import numpy as np
import pytest
from msgspec.structs import replace

from modbot.detectors.accounts.detector import judge
from modbot.detectors.accounts.features.prose import hashed_runs
from modbot.detectors.accounts.record import Account, Profile
from modbot.detectors.accounts.result import Policy
from modbot.errors import ModbotError
from modbot.model_files.accounts import load_account_model, save_account_model
from modbot.training.accounts.balance import balanced_weights, hide_telling_gaps
from modbot.training.accounts.figures import figures
from modbot.training.accounts.fit import fit
from modbot.training.accounts.folds import cross_validation, leave_out
from modbot.training.accounts.lexicon import fit_lexicon
from modbot.training.accounts.samples import collect
from tests.detectors.accounts.support import SIMULATOR, crowd


@pytest.mark.parametrize(("platform", "posts"), [("x", 0), ("x", 12), ("reddit", 12)])
def test_a_small_file_gives_a_working_model(tmp_path, platform, posts):
    save_account_model(fit(iter(crowd(60, platform, posts)), platform), tmp_path)
    fresh = [SIMULATOR.human(platform, "ann", posts), SIMULATOR.bot(platform, "spam", posts)]
    for method in ("default", "classic", "logistic"):
        results = judge(load_account_model(tmp_path), fresh, Policy(), method)
        assert [result.verdict for result in results] == ["human", "bot"]


def test_timelines_of_any_length_can_be_learnt_from():
    accounts = [replace(account, profile=None) for account in crowd(20, posts=7)]
    assert "text" in fit(accounts, "x").trees


@pytest.mark.parametrize(
    ("accounts", "message"),
    [
        ([], "0 bots and 0 humans"),
        (crowd(10, posts=0), "5 bots and 5 humans"),
        (crowd(40, posts=0)[:20], "0 bots and 20 humans"),
        (crowd(40, "reddit", 0), "0 bots and 0 humans"),
        ([replace(a, label=None) for a in crowd(40, posts=0)], '"label"'),
        ([replace(a, profile=None) for a in crowd(40, posts=0)], "too little to learn from"),
    ],
)
def test_unusable_files_are_explained(accounts, message):
    with pytest.raises(ModbotError, match=message):
        fit(accounts, "x")


def member(dataset, number, label, **profile):
    return Account("x", str(number), Profile(**profile), label=label, dataset=dataset)


def test_no_account_is_on_both_sides_of_a_split():
    accounts = [replace(a, dataset="ab"[n % 2]) for n, a in enumerate(crowd(24, posts=12))]
    samples = collect([*accounts, replace(accounts[0], dataset="b")], "x")
    for training, held in [*cross_validation(samples), leave_out(samples, "a")]:
        assert samples[training].has_both_classes
        assert not set(samples.account[training]) & set(samples.account[held])


def test_weights_give_no_data_set_a_leaning():
    labels = {"a": ["bot"] * 30 + ["human"] * 3, "b": ["bot"] * 4 + ["human"] * 50}
    accounts = [member(d, f"{d}{n}", y) for d in labels for n, y in enumerate(labels[d])]
    samples = collect(accounts, "x")
    signed = balanced_weights(samples, by_length=False) * np.where(samples.is_bot, 1, -1)
    assert [signed[samples.dataset == d].sum() for d in labels] == pytest.approx([0, 0], abs=1e-9)


def test_a_field_that_only_one_class_has_is_hidden():
    bots = [member("a", n, "bot", followers_count=n, friends_count=n) for n in range(20)]
    humans = [member("b", -n, "human", followers_count=n) for n in range(1, 20)]
    samples = collect(bots + humans, "x")
    hide_telling_gaps(samples.table, samples, np.random.default_rng(0))
    assert not np.isnan(samples.table[:, 0]).any()
    assert np.isnan(samples.table[:, 1]).all()


def test_figures_match_a_worked_example():
    measured = figures(np.array([5, 3, 1, np.nan, 4, -1, -2, -3]), np.arange(8) < 4)
    assert (measured.recall, measured.false_alarms, measured.auc) == (0.5, 0.25, 13 / 16)
    assert measured.precision == pytest.approx(0.05 / (0.05 + 0.225))
    assert measured.recall_interval == pytest.approx((0.0676, 0.9324), abs=1e-4)


def test_the_lexicon_is_learnt_from_the_posts_and_keeps_no_lone_account():
    accounts = crowd(24, posts=8)
    accounts[-1].posts = [replace(post, text="ЖЖЖЖЖЖЖЖЖЖЖЖ") for post in accounts[-1].posts]
    lexicon = fit_lexicon(collect(accounts, "x"))
    fresh = [make("x", "new").posts[0].text for make in (SIMULATOR.human, SIMULATOR.bot)]
    human, bot = lexicon.scores(fresh)
    assert human < 0 < bot
    assert np.median(np.abs(lexicon.weights[hashed_runs(["ЖЖЖЖЖЖЖЖЖЖЖЖ"])[0]])) == 0
