"""What the desk keeps of an account's verdict, and how it follows settings and models."""

import pytest

from modbot.config.loading import load_config
from modbot.desk.models import learning
from modbot.desk.models.reweighing import follow_models
from modbot.desk.moderation import labels
from modbot.desk.reports.building import stored_report
from modbot.desk.tuning import flow, limits
from modbot.detectors.accounts.detector import judge
from modbot.detectors.accounts.result import Policy
from modbot.platforms.registry import layout
from modbot.targets import Target
from modbot.units import DAY
from tests.desk_support import DANA


@pytest.mark.parametrize(("platform", "site"), [("x", "x.com"), ("reddit", "reddit.com")])
async def test_the_summary_and_links_outlive_the_text(desk, scene, clock, platform, site):
    await scene.sight("spam", platform)
    clock.now += 5 * DAY
    report = await desk.read(stored_report, Target(platform, "spam"))
    assert "old, " in report.profile
    assert "Its 25 newest posts span" in report.profile
    assert report.reasons[-1].endswith("25 posts.")
    assert sum(site in url for label, url in report.links if label.startswith("Repeated")) == 3


async def costs(desk):
    tuning = await desk.read(lambda tx: tx.tuning)
    return tuning.cost("x"), tuning.cost("reddit")


async def test_each_platform_has_its_own_bots_cost(desk, scene):
    await scene.sight("spam", "x")
    await scene.sight("spam", "reddit")
    found = await flow.propose_or_undo(desk, DANA, None, None, "reddit", {"bots_cost": 1e-6}, False)
    assert found.preview.proposed.bots_costs == {"reddit": 1e-6}
    assert "bots_cost 1 (Reddit 1e-06)" in found.then
    assert [(effect.source, effect.leaving) for effect in found.preview.effects] == [("reddit", 1)]
    assert "On Reddit" in found.basis
    assert "Measured on public research sets" in found.basis
    await limits.apply(desk, DANA, bots_cost=1e-6, source="reddit")
    assert await scene.subjects() == ["x:spam"]
    await limits.apply(desk, DANA, bots_cost=2)
    assert await costs(desk) == (2, 2)
    await limits.revert(desk, DANA)
    assert await costs(desk) == (1, 1e-6)
    await limits.revert(desk, DANA)
    assert await scene.subjects() == ["reddit:spam", "x:spam"]


async def test_the_config_gives_a_platforms_starting_cost(desk, tmp_path):
    (tmp_path / "own.toml").write_text("[accounts]\nbots_cost = 3\nreddit_bots_cost = 0.5\n")
    desk.config = load_config(tmp_path / "own.toml", layout())
    assert await costs(desk) == (3, 0.5)
    await limits.apply(desk, DANA, bots_cost=4, source="x")
    assert await costs(desk) == (4, 0.5)


async def test_stored_weights_follow_the_configured_method(desk, scene):
    await scene.sight("spam")
    await follow_models(desk)
    desk.config = desk.config.changed("accounts", model="classic")
    await follow_models(desk)
    (expected,) = judge(
        desk.models.account_model("x"), [scene.account("spam")], Policy(), "classic"
    )
    assert await scene.sql("SELECT weight FROM accounts") == [(pytest.approx(expected.weight),)]


async def test_a_person_whom_an_earlier_model_accused_loses_the_case(desk, scene):
    await scene.sight("ann", label="human")
    await desk.write(lambda tx: tx.db.execute("UPDATE evidence SET score = -6").close())
    await desk.write(lambda tx: tx.db.execute("UPDATE subjects SET due_at = 0").close())
    await limits.apply(desk, DANA)
    assert await scene.subjects() == ["x:ann"]
    await follow_models(desk)
    assert await scene.subjects() == []


async def test_retraining_that_offers_nothing_names_a_better_cost(desk, scene):
    for kind, verdict in (("bot", "confirmed"), ("human", "dismissed")):
        names = [f"{kind}{number}" for number in range(12)]
        for name in names:
            await scene.sight(name, label=kind)
        await desk.write(labels.label, DANA, [Target("x", name) for name in names], verdict)
    await limits.apply(desk, DANA, bots_cost=100_000, source="x")
    result = await learning.retrain(desk, "x")
    assert result.version is None
    assert result.current.precision < 0.9
    assert (result.retuned.precision, result.retuned.recall) == (1, 1)
    assert "precision and 100% recall; the new one has" in str(result)
    assert f"--platform x --bots-cost {result.retuned.bots_cost:g}" in result.advice
