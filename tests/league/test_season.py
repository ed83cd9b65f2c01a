import pytest

from modbot.desk.core import Actor
from modbot.desk.league import members
from modbot.desk.league.roster import roster
from modbot.desk.moderation import checking, labels, watching
from modbot.desk.operations import gaps
from modbot.desk.reports.building import stored_report
from modbot.errors import ModbotError
from modbot.platforms.dota.league.ticket import TicketedGames
from modbot.platforms.dota.league.watched_players import WatchedPlayers
from modbot.targets import Target
from modbot.units import DAY, HOUR
from tests.desk_support import DANA

SEVEN = Target("dota", "7")
SAM, MAX = Actor("sam", "discord"), Actor("max", "discord")


async def poll(league, steps=12):
    poller = WatchedPlayers(league.desk)
    for _ in range(steps):
        await poller.step()


async def watched(league):
    return sorted(str(each.target) for each in await league.desk.read(watching.watched))


async def sign_up(league, *rows, season="S1"):
    await league.vet(*rows)
    return await league.desk.write(members.start_season, DANA, season, league.last.rows)


async def test_going_private_alerts_once_and_passes(league, scene, clock):
    games = league.add(7)
    league.add(8, private=True)
    await sign_up(league, 7, 8)
    league.server.add_player(7, games, private=True)
    for _ in range(2):
        clock.now += DAY
        await poll(league)
    (case,) = await scene.cases()
    assert (case.subject, case.kind, case.members) == ("dota:7", "private", ["p2"])
    assert (await scene.outbox("alert"), await scene.outbox("reply")) == (1, 0)
    league.server.add_player(7, games)
    clock.now += DAY
    await poll(league)
    assert await scene.cases() == []


async def test_only_what_is_new_since_vetting_alerts(league, scene, clock):
    league.rules(medal_cap="Legend")
    games = league.add(7, (league.person(), 300), (league.person(), 110))
    await sign_up(league, 7)
    clock.now += DAY
    await poll(league)
    assert await scene.cases() == []
    for game in games[-10:]:
        game.leaver_status = 3
    league.server.add_player(7, games, tier=61)
    clock.now += DAY
    await poll(league)
    report = await league.desk.read(stored_report, SEVEN)
    assert report.summary == "Many abandons; Over the cap"
    assert "Holds Ancient 1; the league's cap is Legend." in report.reasons


async def test_only_suspect_games_are_fetched_but_all_count(league, scene, clock):
    for number in range(1, 11):
        make = scene.matches
        feeds = number in (2, 4, 6, 8)
        league.server.add(
            [make.abuse("feeder", number, [7]) if feeds else make.ordinary(number, [7])]
        )
    await league.desk.write(watching.watch, DANA, [watching.Request(SEVEN, "Sam")])
    await poll(league)
    fetched = {each.path for each in league.server.requests if "/api/matches/" in each.path}
    assert fetched == {f"/api/matches/{number}" for number in (2, 4, 6, 8)}
    assert "4 abuse matches among 7 seen" in (await scene.cases())[0].summary
    checked = await checking.check(league.desk, SEVEN)
    assert "4 of its last 10 games, as listed just now" in checked.reasons[-1]
    await league.desk.write(labels.label, DANA, [SEVEN], "dismissed")
    cleared = await checking.check(league.desk, SEVEN)
    assert (cleared.headline, cleared.findings) == ("Not abuse", [])
    assert "blame" not in " ".join([cleared.summary, *cleared.reasons])


async def test_too_many_watched_players_are_said_once(league, scene, clock):
    league.desk.config = league.desk.config.changed("dota", opendota_daily_calls=10)
    requests = [watching.Request(Target("dota", str(account))) for account in range(1, 6)]
    await league.desk.write(watching.watch, DANA, requests)
    for _ in range(2):
        clock.now += HOUR
        await poll(league, 1)
    (text,) = (await league.desk.read(gaps.listed)).values()
    assert "5 Dota players" in text and await scene.outbox("notice") == 1


async def test_one_flagged_game_under_the_ticket_alerts_past_the_budget(league, scene, clock):
    league.rules(id=15000)
    league.desk.config = league.desk.config.changed("alerts", per_day=0)
    games = [scene.matches.abuse("feeder", 1, [7]), scene.matches.ordinary(2)]
    games += [scene.matches.abuse("feeder", 3, [8])]
    for game, age in zip(games, (HOUR, HOUR, 90 * DAY), strict=True):
        game.start_time, game.lobby_type = int(clock.now - age), 1
    league.server.add(games)
    league.server.leagues[15000] = [1, 2, 3]
    await league.desk.write(watching.watch, DANA, [watching.Request(SEVEN, "Sam")])
    poller = TicketedGames(league.desk)
    for _ in range(5):
        await poller.step()
    assert (await scene.subjects(), await scene.outbox("alert")) == (["match:1"], 1)
    assert len(league.server.requests) == 5
    report = await league.desk.read(stored_report, Target("match", "1"))
    assert report.headline == "Flagged league game"
    assert f"Sam played {report.scoreboard.rows[0].hero}." in report.reasons


async def test_a_second_claim_is_a_case_and_takes_nothing_over(league, scene):
    assert await league.desk.write(members.link, SAM, 1, "Sam", [SEVEN]) == [
        "dota:7: linked to you"
    ]
    for _ in range(2):
        (answer,) = await league.desk.write(members.link, MAX, 2, "Sam", [SEVEN])
    assert "Sam" not in answer and "moderators" in answer
    assert await league.desk.read(watching.accounts_of_member, 1) == [SEVEN]
    assert ([case.kind for case in await scene.cases()], await scene.outbox("alert")) == (
        ["duplicate"],
        1,
    )
    assert (await league.desk.read(roster))[0].result == "review"
    with pytest.raises(ModbotError, match="5 accounts"):
        await league.desk.write(members.link, SAM, 1, "", [Target("dota", n) for n in "12345"])


async def test_a_season_ends_and_others_stay(league):
    for account in range(1, 6):
        league.add(account)
    await league.desk.write(watching.watch, DANA, [watching.Request(Target("dota", "1"))])
    await sign_up(league, 1, [2, 5], 3, 4)
    await sign_up(league, SEVEN.name, 8, 3, season="Cup")
    await league.desk.write(members.link, Actor("p5", "discord"), 9, "Pat", [Target("dota", "4")])
    assert "2 accounts no longer watched" in await league.desk.write(members.end_season, DANA, "s1")
    assert await watched(league) == ["dota:1", "dota:3", "dota:4", "dota:7", "dota:8"]
    with pytest.raises(ModbotError, match='Seasons: "Cup"'):
        await league.desk.write(members.end_season, DANA, "S1")
