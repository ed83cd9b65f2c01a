"""What a release stored must open whole in every later one."""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from msgspec import convert

from modbot.desk.cases import suspects
from modbot.desk.cases.reconciling import reconcile_due
from modbot.desk.core import open_desk
from modbot.desk.intake.accounts import take_accounts
from modbot.desk.intake.chat_files import scan_messages
from modbot.desk.intake.judging import judge_accounts
from modbot.desk.intake.matches import judge_matches
from modbot.desk.league import members
from modbot.desk.league.roster import HEADINGS, roster
from modbot.desk.models import learning
from modbot.desk.moderation import labels, scam_lists
from modbot.desk.operations.status import status
from modbot.desk.reports import delivery
from modbot.detectors.accounts.record import Account
from modbot.detectors.matches.record import Match
from modbot.detectors.messages.record import ChatMessage
from modbot.home import Home
from modbot.platforms.naming import parse_target
from modbot.store import schema, settings
from tests.desk_support import DANA
from tests.fixtures.build import BLOCKED_PICTURE

FIXTURES = Path(__file__).parents[1] / "fixtures"
FORMATS = sorted((path.name for path in FIXTURES.glob("format-*")), key=lambda name: int(name[7:]))
since_leagues = pytest.mark.parametrize("stored", FORMATS[1:], indirect=True)
since_seasons = pytest.mark.parametrize("stored", FORMATS[2:], indirect=True)


@pytest.fixture(params=FORMATS)
def stored(request):
    return FIXTURES / request.param


@pytest.fixture
def expected(stored):
    return json.loads((stored / "expected.json").read_bytes())


@pytest.fixture
async def desk(stored, home, config, clock):
    shutil.copytree(stored, home)
    (home / "modbot.db").write_bytes(gzip.decompress((home / "modbot.db.gz").read_bytes()))
    async with open_desk(Home(home), config, clock=clock) as opened:
        yield opened


async def test_it_has_the_schema_of_a_new_database(scene):
    query = "SELECT type, name, tbl_name, sql FROM sqlite_master ORDER BY name"
    new = schema.connect(None)
    assert await scene.sql(query) == new.execute(query).fetchall()
    new.close()


async def test_cases_evidence_and_history(scene):
    desk = scene.desk
    assert {"dota:7", "ring:1", "reddit:sim_karma_farm"} <= set(await scene.subjects())
    report = (await desk.read(suspects.dossier, parse_target("dota:7"))).report
    assert (report.accounts[0].member_name, len(report.occurrences)) == ("Sam", 3)
    assert [row.subject for row in report.scoreboard.rows if row.culprit] == ["dota:7"]
    spammer = await desk.read(suspects.dossier, parse_target("x:spammer"))
    assert (spammer.report.verdict, spammer.history[0].note) == ("confirmed", "sells follows")
    assert len(spammer.account.posts) == 10
    await desk.write(labels.undo, DANA, parse_target("dota:8"))
    await scene.abuse("feeder", [9], times=30)
    assert {"dota:8", "dota:9"} & set(await scene.subjects()) == {"dota:8"}


async def test_settings_cursors_baselines_and_the_outbox(desk):
    found = await desk.read(status)
    assert (found.tuning.cutoff, found.tuning.bots_cost) == (-105, 0.8)
    assert found.baselines[0].matches == 40
    assert await desk.read(lambda tx: settings.get(tx.db, "steam cursor")) == 41
    assert (await desk.read(delivery.next_delivery, "discord webhook")).kind == "alert"


async def test_trained_models_score_as_they_did(desk, expected):
    matches = await desk.read(judge_matches, convert(expected["matches"], list[Match]))
    accounts = await desk.read(judge_accounts, convert(expected["accounts"], list[Account]))
    assert [result.log10_density for result in matches] == pytest.approx(expected["densities"])
    assert [result.p_bot for result in accounts] == pytest.approx(expected["p_bots"], rel=1e-3)


async def test_stored_features_can_be_weighed_by_todays_model(scene):
    before = await scene.sql("SELECT weight FROM accounts WHERE source = 'x'")
    await learning.roll_back(scene.desk, DANA, "x")
    assert await scene.sql("SELECT weight FROM accounts WHERE source = 'x'") != before


async def test_indexed_texts_are_still_recognised(scene):
    farmer = await scene.desk.read(suspects.dossier, parse_target("reddit:sim_karma_farm"))
    copier = scene.account("second_farm", "reddit", "human")
    for own, copied in zip(copier.posts, farmer.account.posts[:4], strict=False):
        own.text, own.created_at = copied.text, copier.observed_at
    await scene.desk.write(take_accounts, [copier])
    assert "reddit:second_farm" in await scene.subjects()


async def test_cases_come_out_the_same_when_judged_again(scene):
    before = [(case.subject, case.status, case.accounts) for case in await scene.cases(None)]
    await reconcile_due(scene.desk)
    assert [
        (case.subject, case.status, case.accounts) for case in await scene.cases(None)
    ] == before


def test_an_account_declared_by_its_name_is_so_no_longer(tmp_path):
    path = tmp_path / "modbot.db"
    path.write_bytes(gzip.decompress((FIXTURES / "format-1/modbot.db.gz").read_bytes()))
    said = ["Declared bot: its name says that it is automated.", "Another reason."]
    with closing(sqlite3.connect(path)) as old, old:
        old.execute("UPDATE accounts SET declared = 1, reasons = ?", (json.dumps(said),))
    with closing(schema.connect(path)) as new:
        found = new.execute("SELECT DISTINCT declared, reasons FROM accounts").fetchall()
    assert found == [(0, '["Another reason."]')]


@since_leagues
async def test_the_league(desk, expected):
    headings = expected.get("headings") or [it for it in HEADINGS if it not in ("MMR", "Team")]
    rows = [dict(zip(HEADINGS, row.cells(), strict=True)) for row in await desk.read(roster)]
    assert [[row[title] for title in headings] for row in rows] == expected["roster"]
    assert await desk.read(members.seasons) == {"Season 1": 10}


@since_leagues
async def test_scams_and_what_was_learnt_from_them(scene, expected):
    desk = scene.desk
    assert len(await scene.cases("confirmed")) == 8
    assert "blocked" in " ".join(await desk.read(scam_lists.lines))
    messages = convert(expected["messages"], list[ChatMessage])
    (result,) = (await scan_messages(desk, messages, save=False)).results
    assert result.flagged and {"repost", "wording"} <= set(result.rules)


@since_seasons
async def test_teams_stand_ins_responses_and_what_was_said(scene):
    desk = scene.desk
    assert await scene.sql("SELECT DISTINCT team FROM entrants") == [("Owls",)]
    assert await scene.sql("SELECT team FROM stand_ins") == [("Owls",)]
    assert await scene.sql("SELECT count(*) FROM sign_ups") == [(10,)]
    rules = await desk.read(scam_lists.rules, "discord")
    assert rules.responses.advert == "ignore"
    assert list(rules.blocked_pictures) == [BLOCKED_PICTURE.hash]
    scams = [case.subject for case in await scene.cases() if case.subject.startswith("discord:")]
    dossier = await desk.read(suspects.dossier, parse_target(scams[0]))
    assert "gift for you" in dossier.quotes[0][1]
