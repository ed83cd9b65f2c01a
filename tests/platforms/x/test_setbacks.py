"""Odd items and odd refusals from X: the rest go on, and nothing is paid for without limit."""

import contextlib
import json

import pytest

from modbot.desk.moderation.checking import check
from modbot.desk.operations.status import status, status_lines
from modbot.errors import CredentialError, ServiceError
from modbot.platforms.x import budget, intake
from modbot.platforms.x.client import XClient
from modbot.platforms.x.pollers import MAX_TRIES, Strangers, WatchedAccounts
from modbot.targets import Target
from modbot.units import DAY, HOUR
from tests.platforms.x import support
from tests.platforms.x.test_pollers import drain, say, scored, watch_handles
from tests.servers.base import html_page, json_reply
from tests.servers.x import PROBLEMS

world, doubtful = support.world, support.doubtful


async def not_covered(desk):
    lines = status_lines(await desk.read(status))
    return [text for heading, text in lines if heading == "Not covered"]


async def persist(poller, clock, steps):
    for _ in range(steps):
        with contextlib.suppress(ServiceError):
            await poller.step()
        clock.now += 60


def refusal(status, **body):
    return lambda _: json_reply(body, status)


async def test_half_an_emoji_is_bought_once(desk, scene, world):
    say(world, world.add("ann"), "#ourcup \ud83d")
    say(world, world.add("bob"), "#ourcup")
    await drain(Strangers(desk, query="#ourcup"))
    assert await scored(scene) == {"ann", "bob"}
    assert len(world.calls("/recent")) == 1


@pytest.mark.parametrize("odd", [{"created_at": "yesterday"}, {"text": None}, {"id": None}])
async def test_a_malformed_post_spoils_no_other(desk, scene, world, odd):
    def spoil_the_first(request):
        body = json.loads(world.server._search(request).body)
        body["data"][0] |= odd
        return json_reply(body)

    say(world, world.add("bob"), "#ourcup")
    say(world, world.add("ann"), "#ourcup")
    world.server.fail(spoil_the_first, None, "/recent")
    await drain(Strangers(desk, query="#ourcup"))
    assert await scored(scene) == {"bob"}
    assert await desk.read(budget.spent_dollars) >= world.server.billed / 1000


async def test_a_post_that_cannot_be_stored_spoils_no_other(desk, scene, world, monkeypatch):
    def take_listing(tx, authors, real=intake.take_listing):
        if any(author.handle == "ann" for author in authors):
            raise OverflowError
        return real(tx, authors)

    monkeypatch.setattr(intake, "take_listing", take_listing)
    for handle in ("ann", "bob"):
        say(world, world.add(handle), "#ourcup")
    await drain(Strangers(desk, query="#ourcup"))
    assert (await scored(scene), len(world.calls("/recent"))) == ({"bob"}, 1)
    assert "1 item from X" in (await not_covered(desk))[0]


@pytest.mark.parametrize("fault", ["cut", "changed_type"])
async def test_a_page_that_never_arrives_whole_is_given_up(desk, scene, world, clock, fault):
    world.configure(daily_cap=100)
    for handle in ("ann", "eve"):
        say(world, world.add(handle), "#ourcup")
    world.server.fail(fault, MAX_TRIES, "/recent")
    clock.now += 1
    poller = Strangers(desk, query="#ourcup")
    await persist(poller, clock, MAX_TRIES)
    assert "skipped some posts" in (await not_covered(desk))[0]
    say(world, world.add("bob"), "#ourcup")
    clock.now += HOUR
    await drain(poller)
    assert await scored(scene) == {"bob"}


async def test_an_unpaid_outage_skips_nothing(desk, scene, world, clock):
    say(world, world.add("ann"), "#ourcup")
    world.server.fail("outage", 3 * MAX_TRIES)
    await persist(Strangers(desk, query="#ourcup"), clock, 3 * MAX_TRIES + 1)
    assert (await scored(scene), await not_covered(desk)) == ({"ann"}, [])


@pytest.mark.parametrize("fault", ["cut", "outage", refusal(400, detail="No.")])
async def test_one_failing_author_stalls_no_search(desk, scene, world, clock, doubtful, fault):
    world.configure(daily_cap=100)
    bob, ann = world.add("bob", posts=10), world.add("ann", posts=10)
    for author in (bob, ann):
        say(world, author, "#ourcup")
    world.server.fail(fault, None, f"{ann.id}/tweets")
    poller = Strangers(desk, query="#ourcup")
    await persist(poller, clock, 2)
    assert await scored(scene) == {"bob"}
    await persist(poller, clock, 40)
    assert len(world.calls(f"{ann.id}/tweets")) == MAX_TRIES
    assert len(world.calls("/recent")) > 1
    assert len(await not_covered(desk)) == 1


async def test_a_watched_account_that_keeps_failing_waits_its_turn(desk, world, clock):
    world.add("odd")
    world.server.fail("cut", None, "/odd")
    await watch_handles(desk, "odd")
    await persist(WatchedAccounts(desk), clock, 20)
    assert len(world.calls("/odd")) == MAX_TRIES
    assert "watched X account" in (await not_covered(desk))[0]


ONLY_THE_RESOURCE = {"resource_id": "9", "resource_type": "user"}


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (refusal(404), "not found"),
        (refusal(404, title="Not Found Error", type=PROBLEMS + "resource-not-found"), "not found"),
        (refusal(404, errors=[ONLY_THE_RESOURCE]), "not found"),
        (refusal(200, errors=[ONLY_THE_RESOURCE]), "not found"),
        (refusal(403, detail="User has been suspended: [9]."), "suspended"),
    ],
)
async def test_every_way_of_saying_that_an_account_is_gone(desk, world, reply, cause):
    world.server.fail(reply, None)
    client = XClient(desk, "check")
    found = [await client.user("ann"), await client.user("9", is_id=True)]
    found.append(await client.timeline("9", 5))
    assert [each.unavailable for each in found] == [cause] * 3
    assert await desk.read(budget.spent_dollars) == 0


@pytest.mark.parametrize(
    ("reply", "failure", "words"),
    [
        (refusal(400, detail="The query is too vague."), ServiceError, "too vague"),
        (refusal(403, detail="The app is in no project."), CredentialError, "in no project"),
        (lambda _: html_page(400, "Bad Request"), ServiceError, "rejected the request"),
        (lambda _: html_page(404, "Wrong address"), ServiceError, "HTTP 404"),
    ],
)
async def test_a_refusal_gives_its_reason(desk, world, reply, failure, words):
    world.server.fail(reply)
    with pytest.raises(failure, match=words):
        await XClient(desk, "check").user("ann")


async def test_the_other_spelling_is_tried_and_remembered(desk, world):
    ann = world.add("ann")
    for world.server.spelling in ("post", "tweet"):
        world.server.requests.clear()
        for _ in range(3):
            assert (await XClient(desk, "check").timeline(ann.id, 5)).posts
        assert len(world.calls()) == 4


async def test_a_failed_check_is_in_status_once_and_until_one_works(desk, world, clock):
    world.add("ann")
    world.server.fail(refusal(400, detail="Nothing about Ann today."), 3)
    for hours in (0, 0, 25):
        clock.now += hours * HOUR
        with pytest.raises(ServiceError):
            await check(desk, Target("x", "ann"))
        (said,) = await not_covered(desk)
    assert "check on X failed" in said and "Ann" not in said
    clock.now += DAY / 2
    await check(desk, Target("x", "ann"))
    assert await not_covered(desk) == []
