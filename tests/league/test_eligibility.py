import pytest

from modbot.desk.league import bars, eligibility, members, vetting
from modbot.desk.league.account import Account
from modbot.errors import ModbotError
from modbot.files.sign_ups.sheet import SignUp
from modbot.targets import Target
from modbot.units import DAY, HOUR, utc_day
from tests.desk_support import DANA

OWLS, ANTS = [1, 2, 3, 4, 5], [6, 7, 8, 9, 10]


@pytest.fixture(autouse=True)
async def _season(league):
    """Player 1 has the alternate 11, and 16 has 12, over the cap. 13 and 16 are on no team."""
    for account in range(1, 17):
        league.add(account, (league.person(), 3), tier=75 if account in (12, 15) else 43)
    league.rules(division_caps={"Division 1": "Ancient"})
    rows = [league.row(n, name=f"p{n}", division="1") for n in (*range(2, 11), 13)]
    await league.enter(league.row(1, 11, division="1"), league.row(16, 12, division="1"), *rows)
    teams = [league.row(n, team="Owls" if n == 1 else "OWLS") for n in OWLS]
    await league.enter(*teams, *(league.row(n, team="Ants") for n in ANTS), sheet="teams")


async def objected(league, *sides, hours=0):
    targets = [[Target("dota", str(account)) for account in side] for side in sides]
    at = league.desk.clock() + hours * HOUR
    found = await league.desk.read(eligibility.objections, targets, at)
    return {int(target.name): [each.kind for each in why] for target, why in found.items()}


async def approve(league, account, team, night=""):
    orders = vetting.Orders(DANA, stand_in=team, night=night)
    await league.vet(SignUp(0, "", [f"dota:{account}"]), orders=orders)
    return league.last.done[0]


async def test_who_may_play(league):
    assert await objected(league, OWLS, ANTS) == {}
    assert await objected(league, [11, 2, 3, 4, 13], ANTS) == {}
    assert await objected(league, [1, 12, 3, 4, 14], [6, 7, 8, 9, 5]) == {
        12: ["over_rank"],
        14: ["unregistered"],
        5: ["wrong_team"],
    }
    assert await objected(league, [6, 7, 8, 9, 11]) == {11: ["wrong_team"]}
    assert await objected(league, [1, 2, 6, 7, 13]) == {}
    third = await league.desk.read(Account, Target("dota", "3"))
    assert (third.watch.member_name, third.entrants[0].team) == ("p3", "Owls")


async def test_a_bar_counts_as_it_stood_at_the_time(league):
    await league.desk.write(bars.bar, DANA, Target("dota", "1"), "A private matter", "2 days")
    assert await objected(league, OWLS, [11], hours=1) == {1: ["barred"], 11: ["barred"]}
    assert await objected(league, OWLS, hours=-1) == await objected(league, OWLS, hours=49) == {}


async def test_a_declared_mmr_counts_as_it_stood_at_the_time(league, clock):
    await league.enter(league.row(2, name="p2", mmr=2700))
    clock.now += 3 * DAY
    await league.enter(league.row(2, name="p2", mmr=7000), sheet="later")
    assert await objected(league, OWLS, hours=1) == {2: ["over_rank"]}
    assert await objected(league, OWLS, hours=-24) == {}


async def test_a_stand_in_over_the_teams_cap_fails(league):
    await approve(league, 15, "Owls")
    assert league.last.rows[0].result == "fail"


async def test_nobody_is_objected_to_outside_a_season(league):
    assert await objected(league, [14], hours=-48) == {}
    await league.desk.write(members.end_season, DANA, "S1")
    assert await objected(league, [14]) == {}


async def test_a_stand_in_is_for_one_team_and_one_night(league):
    assert "may stand in for Owls" in await approve(league, 14, "owls")
    assert await objected(league, [1, 2, 3, 4, 14], hours=3) == {}
    assert await objected(league, [6, 7, 8, 9, 14], hours=3) == {14: ["wrong_team"]}
    assert await objected(league, [1, 2, 3, 4, 14], hours=24) == {14: ["unregistered"]}
    now = league.desk.clock()
    await approve(league, 6, "any", utc_day(now + 3 * DAY))
    evening = 3 * 24 + 20 - now % DAY / HOUR
    assert await objected(league, [1, 2, 3, 4, 6], hours=evening) == {}
    assert await objected(league, [1, 2, 3, 4, 6]) == {6: ["wrong_team"]}


async def test_an_approval_does_not_lift_the_cap_and_says_so(league):
    assert "still be reported: Holds Divine 5" in await approve(league, 15, "Owls")
    assert await objected(league, [1, 2, 3, 4, 15]) == {15: ["over_rank"]}


async def test_a_slip_in_an_approval_is_named_before_any_call(league):
    league.server.requests.clear()
    with pytest.raises(ModbotError, match="one of: Ants, Owls"):
        await approve(league, 14, "Owl")
    with pytest.raises(ModbotError, match="no date"):
        await approve(league, 14, "Owls", "Friday")
    assert league.server.requests == []


async def test_a_stand_in_from_a_higher_division_plays_under_the_teams_cap(league):
    await league.enter(league.row(15, team="Elks", division="Open"), sheet="open")
    await approve(league, 15, "Owls")
    assert await objected(league, [1, 2, 3, 4, 15]) == {15: ["over_rank"]}
    assert await objected(league, [15]) == {}


async def test_a_medal_won_after_a_game_is_not_held_against_it(league):
    league.add(3, (league.person(), 3), tier=71)
    for _ in range(2):
        league.desk.clock.now += DAY
        await league.vet(SignUp(0, "", ["dota:3"]), fresh=True)
    assert await objected(league, OWLS, hours=-25) == {}
    assert await objected(league, OWLS, hours=-23) == {3: ["over_rank"]}


async def test_whoever_fails_on_the_cap_may_not_play(league):
    assert await objected(league, [1, 2, 3, 4, 16]) == {16: ["over_rank"]}
    for declared, found in ((4700, {}), (6500, {14: ["over_rank"]})):
        await league.enter(league.row(14, mmr=declared), sheet="late")
        assert await objected(league, [1, 2, 3, 4, 14]) == found


async def test_an_account_that_only_free_text_names_keeps_nobody_from_playing(league):
    await league.enter(league.row(14, mentioned=(("dota:15", True),)), sheet="late")
    assert await objected(league, [1, 2, 3, 14, 15]) == {15: ["over_rank"]}
