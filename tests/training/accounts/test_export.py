import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from threadpoolctl import threadpool_limits

from modbot.training.accounts.export import from_boosting, from_forest

COLUMNS = np.array([4, 0, 2, 3])


@pytest.fixture(autouse=True)
def one_thread():
    with threadpool_limits(1):
        yield


@pytest.fixture(params=[0, 1])
def data(request):
    """Negative, tied and unknown values; one column is unknown only after fitting."""
    random = np.random.default_rng(request.param)
    table = random.normal(size=(1200, 5)).astype(np.float32)
    table[:, 2] = table[:, 2].round()
    is_bot = table[:, 0] * table[:, 2] + table[:, 4] + random.normal(size=1200) > 0
    table[(random.random(1200) < 0.4) & is_bot, 3] = np.nan
    table[random.random(1200) < 0.1, 4] = -np.nan
    table[1100:, 0] = np.nan
    return table, is_bot


def test_a_forest_scores_as_scikit_learn_does(data):
    table, is_bot = data
    forest = RandomForestClassifier(10, max_depth=7, random_state=0)
    forest.fit(table[:900, COLUMNS], is_bot[:900])
    expected = forest.predict_proba(table[:, COLUMNS])[:, 1]
    np.testing.assert_allclose(from_forest(forest, COLUMNS).score(table), expected, atol=1e-5)


def test_boosted_trees_score_as_scikit_learn_does(data):
    table, is_bot = data
    boosting = HistGradientBoostingClassifier(max_iter=15).fit(table[:900, COLUMNS], is_bot[:900])
    expected = boosting.decision_function(table[:, COLUMNS])
    np.testing.assert_allclose(from_boosting(boosting, COLUMNS).score(table), expected, atol=1e-4)


def test_the_effect_goes_to_the_feature_that_decides(data):
    table, _ = data
    is_bot = table[:, 2] > 0
    boosting = HistGradientBoostingClassifier(max_iter=5).fit(table[:, COLUMNS], is_bot)
    effects = from_boosting(boosting, COLUMNS).explain(table)
    assert ((effects[:, 2] > 0) == is_bot).all()
    assert np.abs(effects[:, [0, 1, 3]]).max() < 1e-3
