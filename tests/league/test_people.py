"""A person across sheets and seasons, and one answer about them everywhere."""

import pytest

from modbot.desk.core import Actor
from modbot.desk.league import bars, members, results, vetting
from modbot.desk.league.roster import roster
from modbot.desk.moderation import checking, forgetting, labels
from modbot.files.sign_ups.sheet import Origin, SignUp
from modbot.store.retention import prune_some
from modbot.targets import Target
from modbot.units import DAY
from tests.desk_support import DANA
from tests.platforms.discord.conftest import guild as guild
from tests.platforms.discord.support import said

ONE, TWO = Target("dota", "1"), Target("dota", "2")
ID = 812345678901234567


@pytest.fixture(autouse=True)
def _players(league):
    for account in range(1, 5):
        league.add(account)


async def later(league, days):
    league.desk.clock.now += days * DAY
    await league.desk.write(lambda tx: prune_some(tx.db, tx.horizon, []))


@pytest.mark.parametrize(
    ("before", "after", "result"),
    [
        ({"discord_id": ID, "name": "ann"}, {"discord_id": ID, "name": "zed"}, "review"),
        ({"discord_id": ID, "name": "ann"}, {"name": "Ann"}, "review"),
        ({"discord_id": ID, "name": "ann"}, {"discord_id": ID + 1, "name": "ann"}, "pass"),
        ({}, {}, "pass"),
    ],
)
async def test_a_barred_person_on_a_new_account(league, before, after, result):
    await league.enter(league.row(1, **before))
    await league.desk.write(bars.bar, DANA, ONE, "A private matter")
    await league.desk.write(members.end_season, DANA, "S1")
    await later(league, 800)
    assert (await league.enter(league.row(2, **after), season="S2"))[0][0] == result
    report = await checking.check(league.desk, TWO)
    assert ("dota:1, which is barred" in " ".join(report.reasons)) == (result == "review")
    assert "private matter" not in " ".join(report.reasons)
    await league.desk.write(labels.label, DANA, [TWO], "dismissed", "Another Ann")
    await later(league, 1)
    assert await league.enter(league.row(2, **after), season="S2") == [("pass",)]


async def test_a_barred_member_who_was_never_on_a_sheet(league):
    await league.desk.write(members.link, Actor("ann", "discord"), ID, "Annie", [ONE])
    await league.desk.write(bars.bar, DANA, ONE, "Threats")
    assert await league.enter(league.row(2, discord_id=ID)) == [("review", "duplicate")]


async def test_a_sign_up_is_dropped_after_two_years(league, scene):
    await league.vet(league.row(1, 2, name="ann"))
    await later(league, 700)
    assert await scene.sql("SELECT member_name FROM sign_ups") == [("ann",)]
    await later(league, 100)
    assert await scene.sql("SELECT 1 FROM sign_ups UNION SELECT 1 FROM subjects") == []


async def test_one_person_entered_twice(league):
    ann, again, bo = (league.row(n, name=name) for n, name in enumerate(("ann", "Ann", "bo"), 1))
    twice = ("review", "duplicate")
    assert await league.enter(ann, again, bo) == [twice, twice, ("pass",)]
    assert await league.enter(ann, bo) == [("pass",)] * 2
    assert await league.enter(league.row(4, name="bo"), sheet="late") == [twice]
    assert await league.enter(league.row(2, name="ann"), season="Cup") == [("pass",)]


async def test_a_sharp_fall_in_declared_mmr(league):
    await league.enter(league.row(1, name="ann", mmr=3900), league.row(2, name="bo", mmr=3300))
    await later(league, 120)
    rows = league.row(3, name="ann", mmr=2700), league.row(2, name="bo", mmr=2700)
    for _ in range(2):
        assert await league.enter(*rows, season="S2") == [("review", "sandbagging"), ("pass",)]
    assert "2,700 MMR, but 3,900" in league.last.rows[0].findings[0].reason


async def test_choosing_a_column_takes_back_what_the_wrong_guess_declared(league):
    await league.vet(league.row(1, mmr=5000), origin=Origin("sheet"))
    corrected = Origin("sheet", is_corrected=True)
    assert await league.vet(league.row(1, mmr=2700), origin=corrected) == [("pass",)]


async def test_vet_roster_and_check_give_one_answer(league):
    league.rules(medal_cap="Ancient")
    league.add(5, (league.person(tier=64), 30), tier=64), league.add(6, tier=75, private=True)
    rows = [league.row(5, name="a", mmr=1500), league.row(1, 6, name="b"), league.row(2, name="c")]
    rows += [league.row(3, name="c"), league.row(4, name="d", problems=("An odd cell.",))]
    await league.enter(*rows, season=None)
    vetted = {row.accounts[0]: (row.result, row.findings) for row in league.last.rows}
    assert [result for result, _ in vetted.values()] == [
        *("review", "fail", "review", "review", "unknown")
    ]
    listed = await league.desk.read(roster)
    assert {row.account: (row.result, row.findings) for row in listed} == vetted
    for account, (result, findings) in vetted.items():
        assert (await league.vet(SignUp(0, "", [account])))[0][0] == result
        assert (await checking.check(league.desk, Target("dota", account[5:]))).findings == findings


async def test_a_corrected_link_is_listed_once(league):
    await league.vet(league.row(1, name="ann"))
    await league.vet(league.row(2, name="ann"))
    assert [row.account for row in await league.desk.read(roster)] == ["dota:2"]


async def test_an_account_in_a_statement(league):
    league.rules(medal_cap="Ancient")
    league.add(6, tier=75, private=True)
    own, friends = (league.row(n, mentioned=(("dota:6", n == 1),)) for n in (1, 2))
    assert await league.enter(own, friends) == [("review", "rank_mismatch"), ("pass",)]
    first, second = league.last.rows
    assert first.accounts == ["dota:1", "dota:6"] and "vetted as an alternate" in first.remarks[0]
    assert first.mmr_estimate == 5500 and first.mmr_basis.startswith("alternate dota:6")
    card = (await checking.check(league.desk, ONE)).card
    assert dict(card.facts)["MMR"].startswith("5,500")
    assert second.remarks == ["The row's text names dota:6: not vetted."]


@pytest.mark.parametrize(
    ("row", "answer"),
    [
        ({"discord_id": ID, "name": "Real Name"}, "linked to you"),
        ({"name": "ann"}, "linked to you"),
        ({"discord_id": ID + 1, "name": "bo"}, "somebody else"),
    ],
)
async def test_linking_the_account_on_ones_own_row(league, row, answer):
    await league.enter(league.row(1, **row))
    (line,) = await league.desk.write(members.link, Actor("ann", "discord"), ID, "Nick", [ONE])
    assert answer in line


async def test_a_member_sees_rules_and_no_findings(league):
    league.rules(min_games=50)
    league.add(5, (league.sim.expert(), 60)), league.add(6, (league.sim.expert(), 40))
    assert await league.enter(league.row(5, name="ann"), league.row(6, discord_id=ID)) == [
        ("review", "smurf"),
        ("fail", "few_games", "smurf"),
    ]

    async def told(name, member_id):
        (row,) = await vetting.vet_member(league.desk, Actor(name, "discord"), member_id)
        return results.own_eligibility(row)

    assert await told("ann", 1) == ["dota:5 meets the league's rules."]
    await league.desk.write(bars.bar, DANA, Target("dota", "6"), "A private matter")
    verdict, games, bar = await told("bo", ID)
    assert "does not meet" in verdict and "asks for 50" in games
    assert bar == "An account of yours is barred. Ask a moderator."


async def test_a_member_asks_in_discord(guild, league):
    assert "No account is known" in said(await guild.member.slash(guild.channel, "link"))
    await guild.member.slash(guild.channel, "link", accounts="dota:1")
    result = await guild.member.slash(guild.channel, "link")
    assert "meets the league's rules" in said(result) and result.response.ephemeral


@pytest.mark.parametrize(
    ("name", "result"),
    [
        *((name, "review") for name in ("Smurf King", "smurfking#1234", "\u0455murfk1ng (he/him)")),
        *((name, "pass") for name in ("smurfking2", "smurfkin")),
    ],
)
async def test_a_barred_person_under_a_respelled_name(league, name, result):
    await league.enter(league.row(1, name="smurf.king"))
    await league.desk.write(bars.bar, DANA, ONE, "Threats")
    assert (await league.enter(league.row(2, name=name), season="S2"))[0][0] == result


async def test_a_like_name_alone_ties_nobody(league):
    assert (
        await league.enter(league.row(1, name="ann_"), league.row(2, name="ann")) == [("pass",)] * 2
    )
    (line,) = await league.desk.write(members.link, Actor("ann.", "discord"), ID, "ann", [TWO])
    assert "somebody else" in line


async def test_linking_an_account_that_a_sheet_gave_without_a_name(league):
    await league.enter(league.row(1))
    (line,) = await league.desk.write(members.link, Actor("ann", "discord"), ID, "Nick", [ONE])
    assert "linked to you" in line


async def test_a_sheet_of_teams_takes_back_nothing_that_was_declared(league):
    league.add(6, tier=75, private=True)
    await league.enter(league.row(1, 6, name="ann", mmr=1200))
    for _ in range(2):
        await league.enter(league.row(1, team="Owls"), sheet="teams")
        assert (league.last.rows[0].name, league.last.done[1:]) == ("ann", [])
        (row,) = await league.desk.read(roster)
        assert (row.result, row.team, row.mmr, row.mmr_estimate) == ("review", "Owls", 1200, 5500)


async def test_a_barred_account_in_a_statement_fails_nobody(league):
    await league.desk.write(bars.bar, DANA, TWO, "A private matter")
    row = league.row(1, name="ann", mentioned=(("dota:2", True),))
    assert await league.enter(row) == [("review", "duplicate")]
    assert await league.enter(league.row(1, team="Owls"), sheet="teams") == [
        ("review", "duplicate")
    ]
    assert "private matter" not in " ".join((await checking.check(league.desk, ONE)).reasons)
    await later(league, 100)
    assert await league.enter(league.row(1, name="ann"), season="S2") == [("review", "duplicate")]
    assert await league.enter(league.row(3, 2), sheet="late") == [("fail", "barred")]


@pytest.mark.parametrize(
    ("days", "where", "result"),
    [
        (0.01, {}, "pass"),
        (0.01, {"season": None}, "pass"),
        (2, {}, "review"),
        (0.01, {"season": "S2"}, "review"),
        (0.01, {"sheet": "another"}, "review"),
    ],
)
async def test_a_mistyped_mmr_is_corrected_on_its_own_sheet(league, days, where, result):
    await league.enter(league.row(1, name="al", mmr=3900))
    await league.enter(league.row(1, team="Owls"), sheet="teams")
    await later(league, days)
    assert (await league.enter(league.row(1, name="al", mmr=2700), **where))[0][0] == result
    assert [(row.result, row.mmr) for row in await league.desk.read(roster)] == [(result, 2700)]


@pytest.mark.parametrize("pasted", [(2,), (1, 2)])
@pytest.mark.parametrize("was_barred", [True, False])
async def test_no_correction_takes_a_barred_account_back(league, pasted, was_barred):
    if was_barred:
        await league.desk.write(bars.bar, DANA, TWO, "Threats")
    await later(league, 0.01)
    await league.enter(league.row(*pasted, name="al", discord_id=ID))
    if not was_barred:
        await league.desk.write(bars.bar, DANA, TWO, "Threats")
    ((result, *_),) = await league.enter(league.row(1, name="al", discord_id=ID))
    assert result == ("fail" if pasted == (1, 2) else "review")


async def test_a_barred_persons_new_account_stays_tied_under_another_name(league):
    await league.enter(league.row(2, name="al", discord_id=ID))
    await league.desk.write(bars.bar, DANA, TWO, "Threats")
    await league.enter(league.row(1, name="al", discord_id=ID))
    ((result, *_),) = await league.enter(league.row(1, name="someone", discord_id=ID + 1))
    assert result == "review"


async def test_a_file_of_late_entries_under_the_same_name_takes_nobody_out(league):
    await league.enter(league.row(1, name="ann"))
    await league.enter(league.row(2, name="bo"))
    assert len(await league.desk.read(roster, "S1")) == 2


async def test_forgetting_does_not_call_a_name_on_a_sheet_a_note(league):
    await league.vet(league.row(1, name="Xan"), league.row(2, name="Xan"))
    answer = await forgetting.forget(league.desk, DANA, ONE)
    assert '"Xan" stays in names or records on dota:2' in answer and "in notes" not in answer


async def test_teams_added_to_the_sign_up_sheet_itself(league):
    for team in ("", "Owls", "Bats"):
        rows = (league.row(n, name=f"p{n}", team=team) for n in (1, 2))
        assert await league.enter(*rows) == [("pass",)] * 2
