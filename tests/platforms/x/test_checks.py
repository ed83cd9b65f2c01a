import asyncio
import subprocess

import pytest
from msgspec.structs import replace

from modbot.desk.intake.accounts import take_accounts
from modbot.desk.moderation.checking import check
from modbot.desk.moderation.forgetting import forget
from modbot.desk.tuning import limits
from modbot.errors import AllowanceError, ModbotError, ServiceError
from modbot.platforms.x import budget
from modbot.platforms.x.client import XClient
from modbot.targets import Target
from modbot.units import DAY
from tests.cli_support import MODBOT, write_config
from tests.desk_support import DANA
from tests.platforms.x import support
from tests.servers.x import TOKEN

world, doubtful = support.world, support.doubtful


def x(handle):
    return Target("x", handle)


async def test_check_costs_cents_accuses_nobody_and_is_cached(desk, scene, world, clock):
    world.add("spammer", "bot")
    world.add("ann")
    reports = await asyncio.gather(*(check(desk, x(n)) for n in ("spammer", "Spammer", "ann")))
    assert [report.kind for report in reports] == ["bot", "bot", "unflagged"]
    assert await scene.cases() == []
    assert await desk.read(budget.spent_dollars) == world.server.billed / 1000 < 0.6
    assert len([call for call in world.calls() if "username" in call.path]) == 2
    clock.now += DAY
    await check(desk, x("ann"))
    assert len(world.calls("/ann")) == 2


@pytest.mark.parametrize("polled", [False, True])
async def test_a_check_reads_the_posts_behind_a_pleasant_profile(desk, world, clock, polled):
    account = world.add("ann", posts=20)
    for post in account.posts:
        post.text, post.is_reply = "Free skins for all at https://skins.example", False
    world.server.add(account)
    if polled:
        await desk.write(take_accounts, [replace(account, posts=[])])
        clock.now += 1
    for _ in range(2):
        report = await check(desk, x("ann"))
        assert (report.kind, report.reasons[-1]) == ("bot", "Judged from its profile and 20 posts.")
    assert world.server.billed == 10 + 20 * 5


async def test_a_quiet_profile_opens_no_case_until_a_miss_costs_more(desk, scene, world):
    account = world.add("quiet", "bot", posts=0)
    account.profile.statuses_count, account.profile.favourites_count = 0, 4
    await desk.write(take_accounts, [account])
    report = await check(desk, x("quiet"))
    assert (report.kind, report.summary) == ("unknown", "Could be either")
    assert "quiet_reader" in report.rules
    assert await scene.cases() == []
    await limits.apply(desk, DANA, bots_cost=1.2)
    (case,) = await scene.cases()
    assert int(case.summary.split("%")[0]) > 60


async def test_stages_buy_each_post_once(desk, world, doubtful):
    world.add("ann")
    world.add("quiet", posts=30)
    await check(desk, x("ann"))
    assert [call.query["max_results"] for call in world.calls("tweets")] == [
        "20",
        "30",
        "50",
        "100",
    ]
    await check(desk, x("quiet"))
    assert world.server.billed == 2 * 10 + 230 * 5


async def test_unavailable_accounts_are_unknown_with_the_cause(desk, world):
    world.add("gone").unavailable = "suspended"
    world.add("shy").profile.protected = True
    for handle, cause in (("gone", "suspended"), ("shy", "protected"), ("nobody", "not found")):
        report = await check(desk, x(handle))
        assert (report.subject, report.kind) == (f"x:{handle}", "unknown")
        assert cause in report.reasons[0]
    assert not world.calls("tweets")


@pytest.mark.parametrize("asked", ["old", "new"])
async def test_rename_and_suspension_keep_the_case(desk, scene, world, clock, asked):
    account = world.add("old", "bot")
    await scene.sight("old")
    world.rename(account, "new")
    clock.now += DAY
    report = await check(desk, x(asked))
    assert (report.subject, report.case_id) == ("x:new", 1)
    world.server.accounts[account.id].unavailable = "suspended"
    clock.now += DAY
    assert (await check(desk, x("new"))).case_id == 1
    assert await scene.sql("SELECT key FROM subjects") == [(account.id,)]


async def test_at_the_cap_a_check_says_what_it_rests_on(desk, world, clock, doubtful):
    world.add("ann")
    world.add("bob")
    await check(desk, x("ann"))
    clock.now += DAY
    world.configure(daily_cap=0.01)
    assert "Fewer posts" in (await check(desk, x("bob"))).reasons[-1]
    assert "Judged 1 day ago" in (await check(desk, x("ann"))).reasons[-1]
    with pytest.raises(AllowanceError, match=r"x\.daily_cap"):
        await check(desk, x("bob"))


async def test_unanswered_calls_count_in_full_and_refusals_not_at_all(desk, world):
    world.add("ann")
    for fault, spent in (("outage", 0), ("html", 0), ("cut", 0.01)):
        world.server.fail(fault)
        with pytest.raises(ServiceError):
            await check(desk, x("ann"))
        assert await desk.read(budget.spent_dollars) == spent


async def test_call_at_midnight_counts_on_both_days(desk, world, clock):
    world.add("ann")
    clock.now += DAY - clock.now % DAY - 1
    await XClient(desk, "check").user("ann")
    clock.now += 2
    assert await desk.read(budget.spent_dollars) == 0.01


async def test_a_forgotten_account_is_not_judged(desk, scene, world):
    world.add("spammer", "bot")
    await forget(desk, DANA, x("spammer"))
    assert (await check(desk, x("spammer"))).kind == "unknown"
    assert await scene.sql("SELECT * FROM subjects") == []


async def test_without_a_token_only_stored_accounts_can_be_checked(desk, scene):
    await scene.sight("spammer")
    assert (await check(desk, x("spammer"))).kind == "bot"
    with pytest.raises(ModbotError, match="MODBOT_X_TOKEN"):
        await check(desk, x("ann"))


async def test_processes_share_one_cap(desk, world, home):
    write_config(home, f'[x]\ntoken = "{TOKEN}"\ndaily_cap = 0.025', x=world.server.url)
    handles = [world.add(f"person{n}").handle for n in range(4)]
    running = [subprocess.Popen([*MODBOT, "check", f"x:{handle}"]) for handle in handles]
    assert sorted(process.wait() for process in running) == [0, 0, 1, 1]
    assert world.server.billed == 20
