import asyncio

import pytest

from modbot.desk.league import bars, members, results
from modbot.desk.league.roster import roster
from modbot.desk.moderation import checking, labels
from modbot.desk.moderation.forgetting import forget
from modbot.errors import ModbotError
from modbot.files.sign_ups.sheet import SignUp
from modbot.store.retention import prune_some
from modbot.targets import Target
from modbot.units import DAY, HOUR
from tests.desk_support import DANA
from tests.servers.steam import KEY, SteamServer

SEVEN = Target("dota", "7")


async def test_two_calls_a_player_and_none_the_second_time(league):
    games = league.add(7)
    games[0].game_mode = 23
    league.server.add_player(7, games, 43)
    assert await league.vet(7) == await league.vet(7) == [("pass",)]
    (row,) = league.last.rows
    assert (row.games, row.wins) == (30, sum(game.radiant_win for game in games))
    assert len(league.server.requests) == 2
    await league.vet(7, fresh=True)
    assert [each.method for each in league.server.requests[2:]] == ["GET", "GET", "POST", "GET"]


async def test_the_leagues_rules(league):
    league.add(1), league.add(3, private=True)
    league.add(4, (league.person(), 10))
    plain = [("pass",), ("pass",), ("unknown", "private"), ("pass",), ("unknown", "unavailable")]
    league.add(2, (league.person(), 400), tier=73)
    assert await league.vet(1, 2, 3, 4, 5) == plain
    league.rules(min_games=20, medal_cap="Divine 2", require_public_data=True)
    failing = [("fail", "over_rank"), ("fail", "private"), ("fail", "few_games")]
    assert await league.vet(1, 2, 3, 4) == [("pass",), *failing]


async def test_an_alternate_may_be_new_and_private_but_not_barred_or_over_the_cap(league):
    league.rules(min_games=25, medal_cap="Ancient", require_public_data=True)
    league.add(1), league.add(2, (league.person(win_rate=1), 20)), league.add(3, private=True)
    league.add(4, tier=71, private=True), league.add(7)
    await league.desk.write(bars.bar, DANA, SEVEN, "Smurfed in season 4")
    assert await league.vet([1, 2, 3]) == [("pass",)]
    assert await league.vet([1, 4, 7]) == [("fail", "over_rank", "barred")]
    assert league.last.rows[0].findings[1].reason.startswith("Alternate dota:7: Barred by dana")


async def test_a_bar_ends_and_follows_the_member(league, clock):
    league.add(7), league.add(8)
    await league.desk.write(members.link, DANA, 55, "Sam", [SEVEN, Target("dota", "8")])
    await league.desk.write(bars.bar, DANA, SEVEN, "Threats", "2 weeks")
    assert await league.vet(7, 8) == [("fail", "barred")] * 2
    assert (await checking.check(league.desk, SEVEN)).headline == "Barred"
    clock.now += 15 * DAY
    assert await league.vet(7, 8) == [("pass",)] * 2
    for end in ("soon", "2020-01-01"):
        with pytest.raises(ModbotError, match="end"):
            await league.desk.write(bars.bar, DANA, SEVEN, "Threats", end)


async def test_bad_cells_and_duplicates_mark_their_own_rows(league):
    league.add(7), league.add(8), league.add(9, (league.person(tier=64), 30))
    rows = (7, "steamcommunity.com/id/someone", "match:5", [8, 7], SignUp(9, "", ["9"], 1500))
    assert await league.vet(*rows) == [
        ("review", "duplicate"),
        ("unknown", "unreadable"),
        ("unknown", "unreadable"),
        ("review", "duplicate"),
        ("review", "rank_mismatch"),
    ]
    assert "row 5 (p5)" in league.last.rows[0].findings[0].reason


async def test_a_bot_stretch_is_confirmed_by_three_whole_matches(league, scene):
    for account, make in ((7, lambda id_: scene.matches.abuse("stomp", id_)), (8, None)):
        games = league.add(account, (None, 60))
        league.server.add((make or scene.matches.ordinary)(game.match_id) for game in games)
    assert await league.vet(7, 8) == [("review", "bot_levelled"), ("pass",)]
    assert len(league.server.requests) == 10


async def test_a_spent_allowance_resumes_without_buying_twice(league, clock):
    for account in range(1, 11):
        league.add(account, private=account == 1)
    league.desk.config = league.desk.config.changed("dota", opendota_daily_calls=12)
    assert ("unknown", "unavailable") in await league.vet(*range(1, 11))
    assert "midnight UTC" in league.last.unfinished
    clock.now += 2 * DAY
    assert (await league.vet(*range(1, 11)))[1:] == [("pass",)] * 9
    paths = [request.path for request in league.server.requests]
    assert len(paths) == len(set(paths)) == 20 and not league.last.unfinished


async def test_an_interruption_keeps_what_was_bought(league):
    league.add(7)
    league.server.fail("hang", path="/matches")
    running = asyncio.create_task(league.vet(7))
    while len(league.server.requests) < 2:
        await asyncio.sleep(0.005)
    running.cancel()
    assert await league.vet(7) == [("pass",)]
    assert len(league.server.requests) == 3


async def test_one_broken_history_stops_nobody_and_an_outage_stops_soon(league):
    for account in range(1, 41):
        league.add(account, (league.person(), 3))
    league.server.fail("html", path="/players/2/matches")
    assert await league.vet(1, 2, 3) == [("pass",), ("unknown", "unavailable"), ("pass",)]
    league.server.fail("outage", times=None)
    league.server.requests.clear()
    assert set(await league.vet(*range(4, 41))) == {("unknown", "unavailable")}
    assert len(league.server.requests) < 15


async def test_calls_are_paced_and_a_refusal_is_waited_out(league, clock):
    league.server._clock, started = clock, clock.now
    for account in range(1, 46):
        league.add(account, (league.person(), 3))
    league.server.fail("rate_limit", path="/players/40")
    assert set(await league.vet(*range(1, 46))) == {("pass",)}
    assert league.server.refused == 0 and 60 <= clock.now - started < 200


async def test_keys(league):
    league.add(7), league.add(8)
    league.server.key = "open-sesame"
    with SteamServer() as steam:
        steam.created[7], steam.game_bans[7] = 1_400_000_000, 1
        config = league.desk.config.changed("endpoints", steam=steam.url)
        keys = {"steam_key": KEY, "steam_seconds": 0, "opendota_key": "open-sesame"}
        league.desk.config = config.changed("dota", **keys)
        await league.vet(7, 8)
        assert len(steam.requests) == 2
        assert league.last.rows[0].remarks == [
            "Bans: 1 game ban, the last 40 days ago, in any game."
        ]
        assert ("Account made", "13 May 2014") in (
            await checking.check(league.desk, SEVEN)
        ).card.facts
    assert league.server.requests[0].headers["Authorization"] == "Bearer open-sesame"
    league.server.key = "another"
    assert await league.vet(7, fresh=True) == [("unknown", "unavailable")]
    assert "refused the key" in league.last.unfinished and "sesame" not in league.last.unfinished


async def test_a_forgotten_player_is_gone_and_not_fetched(league, scene):
    league.add(7, name="Zebedee")
    await league.vet(7)
    await league.desk.write(members.start_season, DANA, "S1", league.last.rows)
    await league.desk.write(bars.bar, DANA, SEVEN, "Zebedee threw the final")
    assert "Its bar" in await forget(league.desk, DANA, SEVEN)
    assert await league.vet(7) == [("unknown", "unavailable")]
    assert len(league.server.requests) == 2
    for table in ("players", "bars", "entrants", "subjects"):
        assert await scene.sql(f"SELECT 1 FROM {table}") == []
    assert all(b"Zebedee" not in file.read_bytes() for file in league.desk.home.path.glob("*.db*"))


async def test_a_dismissal_clears_what_it_was_about(league, scene, clock):
    owner = league.person()
    league.add(7, (league.person(), 300), (owner, 110))
    await scene.feeder(7)
    assert await league.vet(7) == [("review", "feeding", "changed_hands")]
    clock.now += HOUR
    await league.desk.write(labels.label, DANA, [SEVEN], "dismissed", "Lag")
    assert await league.vet(7) == [("review", "changed_hands")]
    await league.desk.write(labels.label, DANA, [SEVEN], "dismissed", "Switched to support")
    assert await league.vet(7) == [("pass",)]
    assert "Switched to support" in " ".join(league.last.rows[0].remarks)


async def test_a_vanity_name_is_asked_about_once_or_not_at_all(league):
    league.add(7)
    vanity = "steamcommunity.com/id/someone"
    assert await league.vet(SignUp(2, "ann", [vanity], repeats=("dota:7",))) == [("pass",)]
    with SteamServer() as steam:
        steam.vanity["someone"] = 7
        config = league.desk.config.changed("endpoints", steam=steam.url)
        league.desk.config = config.changed("dota", steam_key=KEY, steam_seconds=0)
        assert await league.vet(vanity) == await league.vet(vanity) == [("pass",)]
        assert len(steam.requests) == 1


async def rostered(league):
    return {row.account: row for row in await league.desk.read(roster)}


async def test_a_confirmed_abuser_does_not_pass(league):
    league.add(7)
    await league.desk.write(labels.label, DANA, [SEVEN], "confirmed", "Sold the account")
    assert await league.vet(7) == [("review", "confirmed")]
    assert (await rostered(league))["dota:7"].result == "review"


async def test_leaving_a_barred_alternate_off_the_sheet_does_not_help(league, clock):
    league.add(1), league.add(7)
    await league.vet([1, 7])
    await league.desk.write(bars.bar, DANA, SEVEN, "Threats")
    assert (await rostered(league))["dota:1"].result == "fail"
    assert (await checking.check(league.desk, Target("dota", "1"))).headline == "Barred"
    clock.now += 200 * DAY
    await league.desk.write(lambda tx: prune_some(tx.db, tx.horizon, []))
    assert await league.vet(1) == [("fail", "barred")]
    assert results.reasons(league.last.rows[0])[0].startswith("An earlier sheet gave dota:7")
    await league.desk.write(labels.label, DANA, [Target("dota", "1")], "dismissed", "A typo")
    assert await league.vet(1) == [("pass",)]
    clock.now += DAY
    await league.vet([1, 7])
    assert await league.vet(1) == [("fail", "barred")]


async def test_nobody_fails_because_a_barred_player_named_their_account(league):
    league.add(1), league.add(7), league.add(8)
    await league.vet([7, 1])
    await league.desk.write(bars.bar, DANA, SEVEN, "Threats")
    assert await league.vet(1) == [("review", "duplicate")]
    await forget(league.desk, DANA, SEVEN)
    assert await league.vet(1, 8) == [("pass",)] * 2


async def test_being_called_an_alternate_excuses_a_smurf_openly_and_only_so_long(league):
    league.add(1), league.add(7, (league.person(win_rate=1), 20))

    async def after(row):
        await league.vet(row)
        if row != 7:
            await league.desk.write(members.start_season, DANA, "S1", league.last.rows)
        return (await league.desk.read(roster))[0], await checking.check(league.desk, SEVEN)

    row, report = await after([1, 7])
    assert row.result == "pass" and row.gist == "alternate dota:7"
    assert "Alternate dota:7: Declared, so it is not called a smurf" in row.remark
    assert "Declared as an alternate of dota:1." in report.reasons
    assert "not called a smurf: Won 20" in " ".join(report.reasons)
    for entered in (7, [1, 7]):
        row, report = await after(entered)
        assert (row.result, report.kind) == ("review", "smurf")


async def test_games_far_above_the_cap_need_a_look(league):
    league.rules(medal_cap="Legend")
    (
        league.add(1, (league.person(tier=74), 30), tier=None),
        league.add(2, (league.person(tier=61), 30)),
    )
    assert await league.vet(1, 2) == [("review", "rank_mismatch"), ("pass",)]


async def test_leaving_a_confirmed_alternate_off_the_sheet_does_not_help(league):
    league.add(1), league.add(7)
    await league.vet([1, 7])
    await league.desk.write(labels.label, DANA, [SEVEN], "confirmed")
    assert await league.vet(1) == [("review", "confirmed")]


async def test_a_verdict_taken_back_from_a_clean_player_leaves_no_case(league):
    league.add(7)
    await league.vet(7)
    await league.desk.write(labels.label, DANA, [SEVEN], "confirmed")
    await league.desk.write(labels.undo, DANA, SEVEN)
    assert (await checking.check(league.desk, SEVEN)).standing == "No case"
