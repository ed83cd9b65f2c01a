import asyncio
import subprocess
import sys

import pytest

from modbot.errors import CredentialError, ServiceError
from modbot.platforms.reddit.client import RedditClient
from modbot.platforms.reddit.modmail import Modmail
from modbot.platforms.reddit.settings import RedditSettings
from tests.servers.base import html_page
from tests.servers.reddit import SETTINGS, RedditServer, error


@pytest.fixture
def server():
    with RedditServer() as server:
        server.comment("Maple_Otter", "A first comment", at=1000)
        server.submit("Maple_Otter", "A title", at=2000, selftext="and a body")
        yield server


def connect(server, timeout=5, **changes):
    return RedditClient(RedditSettings(**SETTINGS | changes), server.url, timeout)


async def test_an_account_has_its_profile_and_newest_posts_first(server):
    account = await connect(server).account("maple_OTTER")
    assert (account.id, account.handle) == ("maple_otter", "Maple_Otter")
    assert account.profile.comment_karma == 340
    assert [post.text for post in account.posts] == ["A title\n\nand a body", "A first comment"]
    assert account.unavailable is None
    assert all("modbot" in request.headers["User-Agent"] for request in server.requests)


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ("suspended", "suspended"),
        ("missing", "shadow-banned"),
        ("hidden", "hidden"),
        ("forbidden", "hidden"),
    ],
)
async def test_an_unreadable_account_says_why(server, state, cause):
    server.users["maple_otter"] = state
    account = await connect(server).account("Maple_Otter")
    assert cause in account.unavailable
    assert not account.posts


async def test_a_name_cannot_reach_another_path(server):
    assert (await connect(server).account("../api/v1/me")).unavailable
    assert not server.requests


@pytest.mark.parametrize("path", ["about", "overview", "access_token"])
@pytest.mark.parametrize("fault", ["hang", "cut", "html", "outage"])
async def test_a_passing_fault_is_tried_once_and_explained(server, fault, path):
    client = connect(server, timeout=0.3 if fault == "hang" else 5)
    server.fail(fault, path=path)
    with pytest.raises(ServiceError, match="Reddit") as raised:
        await client.account("Maple_Otter")
    assert not isinstance(raised.value, CredentialError)
    server.recover()
    client._timeout = 5
    assert (await client.account("Maple_Otter")).posts


@pytest.mark.parametrize("path", ["about", "overview"])
async def test_a_changed_type_is_not_taken_for_an_empty_account(server, path):
    server.fail("changed_type", path=path)
    with pytest.raises(ServiceError, match="changed its shape"):
        await connect(server).account("Maple_Otter")


async def test_nothing_is_sent_until_a_rate_limit_resets(server):
    client = connect(server)
    server.reset = 300
    server.fail("rate_limit", path="about")
    for _ in range(2):
        with pytest.raises(ServiceError, match="rate limit") as raised:
            await client.account("Maple_Otter")
        assert 0 < raised.value.retry_after <= 300
    assert sum("about" in request.path for request in server.requests) == 1


async def test_an_expired_token_is_renewed(server):
    client = connect(server)
    await client.account("Maple_Otter")
    server.token = "token-2"
    assert (await client.account("Maple_Otter")).posts


@pytest.mark.parametrize("key", ["client_secret", "password"])
async def test_a_wrong_secret_is_named_but_not_shown(server, key):
    with pytest.raises(CredentialError, match=key) as raised:
        await connect(server, **{key: "wrong-secret"}).account("Maple_Otter")
    assert "wrong-secret" not in str(raised.value)


@pytest.mark.parametrize(
    "refusal", [lambda _: error(403), lambda _: html_page(403, "Blocked"), "revoked"]
)
async def test_a_refused_app_is_not_taken_for_suspended_accounts(server, refusal):
    client = connect(server)
    await client.own_name()
    server.fail(refusal, times=None)
    with pytest.raises(CredentialError, match="closing its public API"):
        await client.account("Maple_Otter")


async def test_a_wrong_subreddit_is_named(server):
    with pytest.raises(CredentialError, match="r/nowhere does not exist"):
        await connect(server, subreddit="r/nowhere").newest("new", None)


async def test_approved_users_are_read_past_the_first_page(server):
    server.approved = [f"User{number}" for number in range(230)]
    assert len(await connect(server).members("contributors")) == 230


async def test_a_message_whose_reply_is_lost_is_not_sent_again_by_praw(server):
    server.fail("lost", path="conversations")
    with pytest.raises(ServiceError):
        await Modmail(connect(server)).start("Subject", "Body")
    assert server.said() == ["Body"]


async def test_the_loop_runs_while_reddit_hangs(server):
    server.fail("hang", path="about")
    lookup = asyncio.create_task(connect(server, timeout=600).account("Maple_Otter"))
    while len(server.requests) < 2:
        await asyncio.sleep(0.01)
    assert not lookup.done()
    lookup.cancel()
    with pytest.raises(asyncio.CancelledError):
        await lookup


def test_a_process_ends_while_reddit_hangs(server):
    server.fail("hang", path="about")
    script = f"""
import asyncio, sys
from modbot.platforms.reddit.settings import RedditSettings
from modbot.platforms.reddit.client import RedditClient
async def main():
    client = RedditClient(RedditSettings(**{SETTINGS}), {server.url!r}, 600)
    lookup = asyncio.create_task(client.account("Maple_Otter"))
    await asyncio.to_thread(sys.stdin.read)
    assert not lookup.done()
asyncio.run(main())
"""
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE) as process:
        while len(server.requests) < 2 and process.poll() is None:
            asyncio.run(asyncio.sleep(0.02))
        process.stdin.close()
        assert process.wait(60) == 0
