import pytest

from modbot.detectors.accounts.record import Post
from modbot.errors import AllowanceError, ServiceError
from modbot.platforms.x import budget
from modbot.platforms.x.client import XClient
from tests.files.samples import NOON, account
from tests.servers.x import TOKEN, XServer


@pytest.fixture(params=["tweet", "post"])
def x(request):
    suspended = account(3)
    suspended.unavailable = "suspended"
    accounts = [account(1, posts=30), account(2, posts=2, protected=True), suspended]
    with XServer(accounts, spelling=request.param) as server:
        yield server


@pytest.fixture
async def client(x, desk):
    config = desk.config.changed("endpoints", x=x.url)
    desk.config = config.changed("x", token=TOKEN, spelling=x.spelling)
    return XClient(desk, "check")


async def test_profiles_and_errors_inside_a_200(client):
    assert (await client.user("PERSON1")).profile == account(1).profile
    assert (await client.user("person3")).unavailable == "suspended"
    assert (await client.user("nobody")).unavailable == "not found"
    found = [await client.user(number, is_id=True) for number in ("9003", "9001", "7")]
    assert {a.id: a.unavailable for a in found} == {
        "9001": None,
        "9003": "suspended",
        "7": "not found",
    }


async def test_timeline_pages(client):
    first = await client.timeline("9001", 20)
    rest = await client.timeline("9001", 20, token=first.next_token)
    assert [(p.text, p.created_at) for p in first.posts + rest.posts] == [
        (p.text, p.created_at) for p in account(1, posts=30).posts
    ]
    assert rest.next_token is None
    assert (await client.timeline("9001", 5, since=NOON.timestamp() - 1)).posts == first.posts[:1]
    assert (await client.timeline("9002", 10)).unavailable == "protected"


async def test_listings_bring_their_authors(x, client):
    newest = x.publish("9001", Post("hello @person2", urls=["https://example.com/a"]))
    for listing in (
        await client.listing(None, {"query": "hello"}),
        await client.listing("9002", {}),
    ):
        (author,) = listing.authors
        assert (author.handle, listing.newest_id, listing.more) == ("person1", newest, False)
        assert author.posts[0].urls == ["https://example.com/a"]


async def test_charges_cover_the_bill(x, client, desk, monkeypatch):
    charges = []

    def add(tx, days, mills, real=budget.add):
        charges.append(mills)
        real(tx, days, mills)

    monkeypatch.setattr(budget, "add", add)
    await client.user("7", is_id=True)
    await client.timeline("9001", 100)
    await client.listing(None, {"query": "post"})
    assert await desk.read(budget.spent_dollars) == x.billed / 1000
    x.fail("cut")
    x.fail("outage")
    for _ in range(2):
        with pytest.raises(ServiceError):
            await client.timeline("9001", 100)
    # The worst case of each call, then whatever was returned of it.
    assert charges == [10, -10, 500, -350, 150, -80, 500, 500, -500]


async def test_refusals(x, client):
    x.fail("rate_limit")
    with pytest.raises(ServiceError) as caught:
        await client.user("person1")
    assert 500 < caught.value.retry_after <= 600
    x.has_credit = False
    with pytest.raises(AllowanceError, match="credit"):
        await client.user("person1")
    assert (await client.user("../../tweets")).unavailable == "not found"
