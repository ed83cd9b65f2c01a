import json

import pytest

from modbot.accounts.detector import judge
from modbot.accounts.model import AccountModel
from modbot.accounts.result import Policy
from modbot.errors import ModbotError
from tests.accounts.support import bundled, crowd


@pytest.fixture
def folder(tmp_path):
    bundled("reddit").save(tmp_path / "model")
    return tmp_path / "model"


@pytest.mark.parametrize("method", ["default", "classic", "logistic"])
def test_a_saved_model_judges_alike(folder, method):
    accounts = crowd(4, "reddit")
    expected = judge(bundled("reddit"), accounts, Policy(), method)
    assert judge(AccountModel.load(folder), accounts, Policy(), method) == expected


def test_the_card_credits_the_data_and_states_the_terms(folder):
    card = (folder / "README.md").read_text(encoding="utf-8")
    assert all(words in card for words in ("Costa", "non-commercial", "digest", "Developer Terms"))


@pytest.mark.parametrize("platform", ["x", "reddit"])
def test_a_model_describes_itself(platform):
    model = bundled(platform)
    shares = [share for _, share in model.importances()]
    assert shares == sorted(shares, reverse=True)
    assert sum(shares) == pytest.approx(1, abs=0.01)
    bots, humans = model.evaluation()
    assert sum(bots) / len(bots) > 0 > sum(humans) / len(humans)


@pytest.mark.parametrize("name", ["model.json", "arrays.npz"])
@pytest.mark.parametrize(
    "damage", [lambda d: d[: len(d) // 2], lambda d: b"", lambda d: b"\xff" + d]
)
def test_a_damaged_file_is_refused(folder, name, damage):
    (folder / name).write_bytes(damage((folder / name).read_bytes()))
    with pytest.raises(ModbotError, match=r"is damaged"):
        AccountModel.load(folder)


def test_a_missing_file_is_named(folder):
    (folder / "arrays.npz").unlink()
    with pytest.raises(ModbotError, match=r"arrays\.npz"):
        AccountModel.load(folder)


@pytest.mark.parametrize(
    ("change", "message"), [({"format": 2}, "later release"), ({"features": {}}, "damaged")]
)
def test_an_altered_manifest_is_refused(folder, change, message):
    path = folder / "model.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change))
    with pytest.raises(ModbotError, match=message):
        AccountModel.load(folder)
