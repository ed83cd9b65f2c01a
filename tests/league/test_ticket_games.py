import pytest

from modbot.desk.league import bars, eligibility
from modbot.desk.league.vetting import Orders
from modbot.desk.moderation import checking, forgetting, labels
from modbot.desk.operations import gaps
from modbot.desk.reports.building import stored_report
from modbot.platforms.discord import rendering
from modbot.platforms.discord.player_card import card_embed
from modbot.platforms.dota.league.ticket import TicketedGames
from modbot.targets import Target
from modbot.units import DAY, HOUR
from tests.desk_support import DANA
from tests.league.ticket_support import publish, ticket_game

TEAMS = ("Owls", "Bats", "Cats")


def dota(account):
    return Target("dota", str(account))


class Season:
    """Accounts 1 to 5 are the Owls, 6 to 10 the Bats and 11 to 15 the Cats."""

    def __init__(self, league, clock):
        self.league, self.desk, self.clock = league, league.desk, clock
        self.people = {n: league.person(cluster=133, abandon_rate=0) for n in range(1, 16)}

    def game(self, match_id, swaps=None, ago=HOUR, **options):
        seats = [(swaps or {}).get(account, account) for account in range(1, 11)]
        seats = [(each, self.people.get(each) or self.league.person()) for each in seats]
        return ticket_game(self.league.sim, match_id, seats, self.clock() - ago, **options)

    async def follow(self, *games):
        """As a bot that has just started."""
        publish(self.league.server, games)
        poller = TicketedGames(self.desk)
        while (wait := await poller.step()) < 600:
            self.clock.now += wait

    async def report(self, target):
        return await self.desk.read(stored_report, target)


@pytest.fixture
async def season(league, clock):
    made = Season(league, clock)
    league.rules(id=[15000, 15001], medal_cap="Divine 2")
    for account, person in made.people.items():
        league.add(account, (person, 60))
    league.add(30, tier=80)
    rows = [league.row(n, name=f"p{n}", team=TEAMS[(n - 1) // 5]) for n in range(1, 15)]
    await league.enter(*rows, league.row(15, 30, name="p15", team="Cats"))
    return made


async def test_one_alert_names_everyone_who_should_not_have_played(season, scene):
    await season.desk.write(bars.bar, DANA, dota(2), "Threw a final")
    season.clock.now += 2 * HOUR
    swaps = {3: 99, 4: 11, 7: 30}
    await season.follow(season.game(1, ago=3 * HOUR), season.game(2, swaps, ticket=15001))
    await season.follow()
    cases = {case.subject: case for case in await scene.cases()}
    accused = ["dota:11", "dota:2", "dota:30", "dota:99"]
    assert sorted(cases) == [*accused, "match:2"] and sorted(cases["match:2"].accounts) == accused
    assert (await scene.outbox("alert"), await scene.outbox("reply")) == (1, 0)
    alert = rendering.alert(await season.report(Target("match", "2")))
    said = alert.embeds[0]["description"]
    assert all(words in said for words in ("Barred by", "no sheet", "entered for Cats", "Immortal"))
    assert "Threw" not in said
    await forgetting.forget(season.desk, DANA, dota(99))
    assert "dota:99" not in str(await season.report(Target("match", "2")))


async def test_the_same_two_again_are_a_new_alert_and_no_ring(season, scene):
    await season.follow(*(season.game(number, {1: 98, 2: 99}) for number in (1, 2, 3)))
    cases = {case.subject: case.occurrences for case in await scene.cases()}
    assert cases == {"dota:98": 3, "dota:99": 3, "match:1": 1, "match:2": 1, "match:3": 1}
    assert (await scene.outbox("alert"), await scene.outbox("reply")) == (3, 0)


async def test_dismissing_the_game_clears_its_players_until_undone(season, scene):
    await season.follow(season.game(1, {1: 99}))
    await season.desk.write(labels.label, DANA, [Target("match", "1")], "dismissed")
    assert await scene.subjects() == []
    await season.desk.write(labels.undo, DANA, Target("match", "1"))
    assert sorted(await scene.subjects()) == ["dota:99", "match:1"]


async def test_a_stand_in_is_approved_for_one_night_even_afterwards(season, scene):
    await season.desk.write(eligibility.approve_stand_in, DANA, dota(98), "Owls")
    await season.follow(season.game(1, {1: 98}), season.game(2, {6: 99}))
    assert sorted(await scene.subjects()) == ["dota:99", "match:2"]
    await season.desk.write(eligibility.approve_stand_in, DANA, dota(99), "Bats")
    assert await scene.subjects() == []
    season.clock.now += 2 * DAY
    await season.follow(season.game(3, {1: 98}))
    assert sorted(await scene.subjects()) == ["dota:98", "match:3"]


async def test_a_late_approval_does_not_clear_a_stranger_who_is_over_the_cap(season, scene):
    season.league.add(99, tier=80)
    await season.follow(season.game(1, {1: 99}))
    await season.league.vet(season.league.row(99, number=0), orders=Orders(DANA, stand_in="Owls"))
    assert sorted(await scene.subjects()) == ["dota:99", "match:1"]


async def test_every_game_of_a_night_offline_is_checked_but_not_years_of_old_ones(season, scene):
    old = [season.game(number, {1: 97}, ago=400 * DAY) for number in range(1, 41)]
    await season.follow(
        *old, *(season.game(100 + n, {1: 99} if n < 2 else None) for n in range(60))
    )
    await season.follow()
    assert sorted(await scene.subjects()) == ["dota:99", "match:100", "match:101"]
    assert sum("/api/matches/" in each.path for each in season.league.server.requests) == 70
    assert not await season.desk.read(gaps.listed)


async def test_games_that_grew_too_old_while_the_bot_was_down_are_said(season):
    await season.follow(season.game(1))
    season.clock.now += 40 * DAY
    await season.follow(season.game(2, {1: 99}, ago=35 * DAY))
    assert "match:2" in (await season.desk.read(gaps.listed))["old league games"]


async def test_a_listed_game_that_cannot_be_had_is_said_and_tried_again(season, scene):
    season.league.server.leagues[15000] = [5]
    await season.follow(season.game(1, {1: 98}))
    assert "match:5" in (await season.desk.read(gaps.listed))["league games"]
    await season.follow(season.game(5, {1: 99}))
    assert len(await scene.subjects()) == 4 and not await season.desk.read(gaps.listed)


async def test_a_ringer_alerts_and_a_check_shows_why(season, scene):
    game = season.game(1)
    carry, owner = game["players"][0], season.people[1]
    carry |= {"hero_id": 155, "kills": 24, "deaths": 1} | {f"item_{n}": 0 for n in range(6)}
    carry |= {
        f"item_{(at + 1) % 6}": id_ for at, id_ in zip(owner.item_slots, (63, 1, 36), strict=True)
    }
    game["players"][1]["hero_id"] = 145
    await season.follow(game)
    cases = {case.subject: case.kind for case in await scene.cases()}
    assert (cases, await scene.outbox("alert")) == ({"dota:1": "ringer", "match:1": "lineup"}, 1)
    checked = await checking.check(season.desk, Target("match", "1"))
    lines = [said for _, said in checked.card.facts]
    assert lines[0].startswith("dota:1 (p1, Owls). ") and "another player, by hero" in lines[0]
    assert (
        "another player" not in lines[1] and "dota:10 " in card_embed(checked.card)["description"]
    )
    player = await checking.check(season.desk, dota(1))
    assert any("Ticket game match:1" in each and "0 of 60" in each for each in player.reasons)


async def test_a_check_names_ten_and_fetches_histories_only_for_a_ticket_game(league, clock):
    season = Season(league, clock)
    league.add(1, (season.people[1], 80))
    public = season.game(2) | {"leagueid": 0, "lobby_type": 7}
    del public["players"][9]["account_id"]
    league.server.add([season.game(1), public])
    checked = await checking.check(league.desk, Target("match", "2"))
    names = [said for _, said in checked.card.facts]
    assert names == [*(f"dota:{n} (steam{n})" for n in range(1, 10)), "anonymous"]
    assert len(league.server.requests) == 1
    facts = (await checking.check(league.desk, Target("match", "1"))).card.facts
    assert "other games" in facts[0][1] and "No history" in facts[1][1]


async def test_a_check_agrees_with_a_case_that_is_older_than_the_teams(season):
    await season.follow(season.game(1, {1: 11}))
    await season.league.enter(season.league.row(11, team="Owls"), sheet="late")
    checked = await checking.check(season.desk, Target("match", "1"))
    assert checked.headline == (await season.report(Target("match", "1"))).headline
    assert "entered for Cats" in checked.reasons[0] and "today's teams" in checked.reasons[0]
