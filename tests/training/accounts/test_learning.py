import numpy as np
import pytest

from modbot.detectors.accounts.detector import judge
from modbot.detectors.accounts.result import Policy
from modbot.errors import ModbotError
from modbot.model_files.accounts import load_account_model, save_account_model
from modbot.training.accounts.figures import auc
from modbot.training.accounts.learning import retrain
from tests.detectors.accounts.support import bundled, crowd


def blobs_of(accounts):
    return [r.features for r in judge(bundled(), accounts, Policy(), keep_features=True)]


# A community whose bots look like people to the bundled model, but for a long description.
ACCOUNTS = crowd(600, posts=0)[:300]
IS_BOT = np.arange(300) % 3 == 0
for account in np.flatnonzero(IS_BOT):
    ACCOUNTS[account].profile.description += "!" * 60
BLOBS = blobs_of(ACCOUNTS)


@pytest.fixture(scope="module")
def candidate():
    labels = IS_BOT[:200] ^ (np.arange(200) % 10 == 1)
    return retrain(bundled(), BLOBS[:200], labels.tolist())


def test_it_learns_a_new_kind_of_bot_despite_twenty_wrong_labels(candidate, tmp_path):
    assert candidate.better
    assert candidate.labels == 200
    save_account_model(candidate.model, tmp_path)
    model = load_account_model(tmp_path)
    assert auc(bundled().weigh(BLOBS[200:]).weights, IS_BOT[200:]) < 0.7
    assert auc(model.weigh(BLOBS[200:]).weights, IS_BOT[200:]) > 0.95
    assert model.importances()[0][0] == "Characters in the description"


def test_labels_that_teach_nothing_are_not_offered():
    noise = np.random.default_rng(0).random(100) < 0.5
    assert not retrain(bundled(), BLOBS[:100], noise.tolist()).better


def test_a_model_that_is_already_right_is_not_replaced():
    accounts = crowd(40, posts=0)
    result = retrain(bundled(), blobs_of(accounts), [a.label == "bot" for a in accounts])
    assert (result.current_auc, result.better) == (1, False)


def test_a_retrained_model_is_compared_only_on_new_labels(candidate):
    with pytest.raises(ModbotError, match="since the current model was trained"):
        retrain(candidate.model, BLOBS[:200], IS_BOT[:200].tolist())
    assert retrain(candidate.model, BLOBS, IS_BOT.tolist()).current_auc > 0.95


@pytest.mark.parametrize("labels", [[], [True] * 30, [True] * 3 + [False] * 27])
def test_too_few_labels_are_explained(labels):
    with pytest.raises(ModbotError, match="10 confirmed bots and 10 confirmed humans"):
        retrain(bundled(), BLOBS[: len(labels)], labels)


def test_labels_that_contradict_the_general_model_are_learnt():
    blobs = blobs_of(crowd(120, posts=0))
    result = retrain(bundled(), blobs, [number < 30 for number in range(120)])
    assert result.better
    assert result.current_auc < 0.3 < 0.7 < result.candidate_auc
