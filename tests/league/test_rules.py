"""Caps and activity, and that no answer rests on old or missing data."""

import pytest

from modbot.config.loading import parse_config
from modbot.desk.league.results import write_roster
from modbot.desk.league.roster import roster
from modbot.errors import ModbotError
from modbot.files.grid import read_grid
from modbot.files.sign_ups.sheet import Origin
from modbot.platforms import registry
from modbot.platforms.dota.league.watched_players import WatchedPlayers
from modbot.units import DAY, MINUTE
from tests.servers.base import html_page, json_reply

PASS, OVER = ("pass",), ("fail", "over_rank")


def test_the_keys(tmp_path):
    def league(text):
        return parse_config(tmp_path, f"[league]\n{text}", registry.layout()).league

    assert [league(f"id = {ids}").tickets for ids in ("0", "5", "[5, 6]")] == [(), (5,), (5, 6)]
    rules = league('mmr_cap = 3000\n[league.division_caps]\n"Div. 1" = 6000\nOpen = 0')
    assert [[cap for cap, _ in rules.caps(name)] for name in ("division 1", "open", "2")] == [
        *([6000], [0], [3000])
    ]
    with pytest.raises(ModbotError, match='cap of "A"'):
        league('division_caps = { A = "high" }')


async def test_a_cap_in_mmr_or_by_division(league):
    league.rules(mmr_cap=3000, division_caps={"Top": "Divine"})
    for account, tier in enumerate((43, 43, 61, 61, 51, None), 1):
        league.add(account, (league.person(tier=tier or 61), 30), tier=tier)
    rows = [league.row(1, mmr=3000), league.row(2, mmr=3100), league.row(3)]
    rows += [league.row(4, division="top"), league.row(5), league.row(6)]
    near = ("review", "rank_mismatch")
    assert await league.enter(*rows) == [PASS, OVER, OVER, PASS, near, near]


async def test_a_medal_for_an_mmr_is_judged_as_a_medal(league):
    veteran = (league.person(tier=80), 600)
    league.add(1, veteran, tier=80, place=40), league.add(2, veteran, tier=80)
    rows = league.row(1, mmr=5620, tier=80), league.row(2, mmr=2541, tier=42)
    assert await league.enter(*rows) == [PASS, ("review", "rank_mismatch")]
    assert league.last.rows[0].leaderboard_rank == 40


async def test_recent_activity(league, clock):
    league.rules(min_recent_games=10, recent_days=30)
    league.add(1), league.add(2), league.add(3, (league.person(), 600), tier=80, place=100)
    clock.now += 40 * DAY
    league.add(4), league.add(5, (league.person(), 9))
    idle = ("fail", "inactive")
    assert await league.vet([4, 2], 1, 5, 3) == [PASS, idle, idle, ("unknown", "unavailable")]


@pytest.mark.parametrize(
    "reply",
    [
        lambda _: html_page(404, "Not Found"),
        lambda _: json_reply([None, None]),
        lambda _: json_reply([{"match_id": 5, "start_time": None}]),
        lambda _: json_reply([]),
    ],
)
async def test_a_public_profile_without_games_is_not_private(league, reply):
    league.rules(require_public_data=True)
    league.add(1)
    league.server.fail(reply, path="/matches")
    assert await league.vet(1) == [("unknown", "unavailable")]


async def test_one_failing_player_keeps_nobodys_results_alive(league, clock):
    league.rules(medal_cap="Legend")
    games = league.add(1)
    league.add(2), league.server.fail("outage", times=None, path="/players/2")
    await league.vet(1, 2)
    clock.now += 3 * DAY
    league.server.add_player(1, games, 61)
    assert (await league.vet(1, 2))[0] == OVER


async def test_resuming_belongs_to_its_own_sheet_and_shows_the_date(league, clock):
    league.add(1), league.add(2), league.add(3)
    league.desk.config = league.desk.config.changed("dota", opendota_daily_calls=4)
    await league.vet(1, 2, origin=Origin("a"))
    await league.vet(1, 2, 3, origin=Origin("a"))
    clock.now += 3 * DAY
    await league.vet(1, origin=Origin("b"))
    assert league.last.rows[0].looked_up_at == clock.now
    assert await league.vet(1, 2, 3, origin=Origin("a")) == [PASS] * 3
    assert [len(row.remarks) for row in league.last.rows] == [0, 1, 0]


async def test_a_stale_privacy_flag_is_refreshed_within_the_vetting(league, clock):
    league.rules(require_public_data=True)
    league.server._clock, league.server.refresh_seconds = clock, 1
    league.add(2)
    clock.now += 20 * DAY
    league.add(1, private=True)
    league.server.set_private(1, False), league.server.set_private(2)
    assert await league.vet(1) + await league.vet(2) == [PASS, ("fail", "private")]


async def test_a_few_players_are_all_refreshed_on_request(league, clock):
    league.server._clock = clock
    for account in (1, 2, 3):
        league.add(account)
        league.server.set_private(account)
    assert await league.vet(1, 2, 3, fresh=True) == [("unknown", "private")] * 3


async def test_refreshes_keep_vetting_under_two_and_a_half_calls(league, clock):
    league.rules(require_public_data=True)
    for account in range(1, 41):
        league.add(account, (league.person(), 3), private=account % 8 == 0)
    clock.now += 20 * DAY
    await league.vet(*range(1, 41))
    assert 2.2 < len(league.server.requests) / 40 <= 2.5


async def test_a_watched_player_who_goes_private_is_seen_after_a_refresh(league, scene, clock):
    league.server._clock, league.server.refresh_seconds = clock, 5 * MINUTE
    league.add(1)
    await league.enter(league.row(1))
    league.server.set_private(1)
    poller = WatchedPlayers(league.desk)
    for kinds in ([], ["private"]):
        clock.now += DAY
        for _ in range(3):
            await poller.step()
        assert [case.kind for case in await scene.cases()] == kinds


@pytest.mark.parametrize(
    ("written", "is_known"),
    [
        *((it, True) for it in ("Division B (up to Legend)", "B (up to Legend)", "b - Legend")),
        *((it, False) for it in ("Lower", "A, B", "A (open), B (Legend)", "not a clue")),
    ],
)
async def test_a_division_is_recognised_or_the_row_says_so(league, written, is_known):
    league.rules(mmr_cap=5500, division_caps={"A": 7000, "B": "Legend"})
    league.add(1, (league.person(tier=64), 30), tier=64)
    assert await league.enter(league.row(1, division=written)) == [OVER if is_known else PASS]
    assert ("is not one of A and B" in " ".join(league.last.rows[0].remarks)) != is_known


async def test_the_sign_ups_vetted_again_keep_the_teams_division(league):
    league.rules(division_caps={"A": 7000, "B": "Legend"})
    league.add(1, (league.person(tier=64), 30), tier=64)
    row = league.row(1, name="ann", division="B")
    assert await league.enter(row) == [OVER]
    await league.enter(league.row(1, team="Cats", division="A"), sheet="teams")
    for season in ("s1", None, "S1"):
        assert await league.enter(row, season=season) == [PASS]
        (listed,) = await league.desk.read(roster)
        assert (listed.result, listed.division, listed.team) == ("pass", "A", "Cats")
    assert await league.enter(row, season="S2") == [OVER]


async def test_an_alternate_is_judged_by_the_division_of_the_row(league):
    league.rules(mmr_cap=5500, division_caps={"B": "Legend"})
    league.add(1), league.add(2, (league.person(tier=64), 30), tier=64)
    await league.enter(league.row(2, name="bo", division="B", team="Owls"), sheet="b")
    for _ in range(2):
        assert await league.enter(league.row(1, 2, name="ann", team="Cats")) == [PASS]
    listed = {row.member: (row.division, row.team) for row in await league.desk.read(roster)}
    assert listed == {"ann": ("", "Cats"), "bo": ("B", "Owls")}


async def test_the_export_spells_a_division_once_and_lists_failures_last(league, tmp_path):
    league.rules(medal_cap="Ancient")
    spellings = ("A", "B", "a", "Division A", "A")
    for account in range(1, 6):
        league.add(account, tier=75 if account == 1 else 43)
    await league.enter(*(league.row(n, division=it) for n, it in enumerate(spellings, 1)))
    write_roster(await league.desk.read(roster), tmp_path / "captains.csv")
    _, *rows = read_grid(tmp_path / "captains.csv")
    assert [row[1] == rows[0][1] for row in rows] == [True, True, True, False, True]
    assert rows[-1][-1] == "fail"
