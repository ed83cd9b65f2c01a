"""Every client under every fault: one clear message, no secret, and recovery."""

import traceback

import aiohttp
import pytest
from aiohttp import web

from modbot.errors import CredentialError, ServiceError
from modbot.platforms.dota.opendota import OpenDotaClient
from modbot.platforms.dota.steam import SteamClient
from modbot.platforms.x.client import XClient
from tests.files.samples import account, match
from tests.servers.base import FAULTS
from tests.servers.opendota import OpenDotaServer
from tests.servers.steam import KEY, SteamServer
from tests.servers.x import TOKEN, XServer

WORDS = {
    "hang": "did not answer",
    "cut": "cut short",
    "html": "HTML page",
    "changed_type": "unexpected format",
    "rate_limit": "rate-limiting",
    "revoked": "refused",
    "outage": "is down",
}


async def free():
    pass


@pytest.fixture(params=["steam", "opendota", "x"])
async def service(request, desk):
    async with aiohttp.ClientSession() as session:
        if request.param == "steam":
            with SteamServer([match(1), match(2)]) as server:
                client = SteamClient(session, server.url, KEY)
                yield server, client, lambda: client.page(1)
        elif request.param == "opendota":
            with OpenDotaServer([match(1)]) as server:
                client = OpenDotaClient(session, server.url, free)
                yield server, client, lambda: client.match(7001)
        else:
            with XServer([account(1)]) as server:
                config = desk.config.changed("endpoints", x=server.url)
                desk.config = config.changed("x", token=TOKEN)
                client = XClient(desk, "check")
                yield server, client, lambda: client.user("person1")


@pytest.mark.parametrize("fault", FAULTS)
async def test_fault_is_named_and_passes(service, fault):
    server, client, call = service
    server.fail(fault)
    client.endpoint.timeout = 0.2 if fault == "hang" else 30
    with pytest.raises(ServiceError, match=WORDS[fault]) as caught:
        await call()
    shown = "".join(traceback.format_exception(caught.value))
    assert client.endpoint.name in str(caught.value)
    assert KEY not in shown and TOKEN not in shown
    client.endpoint.timeout = 30
    assert await call()
    assert not any(KEY in str(r.query) or TOKEN in str(r.query) for r in server.requests)


async def test_redirect_is_not_followed(service):
    server, _, call = service
    with SteamServer() as elsewhere:
        server.fail(lambda _: web.Response(status=302, headers={"Location": elsewhere.url}))
        with pytest.raises(ServiceError, match="redirected"):
            await call()
        assert not elsewhere.requests


async def test_huge_reply_is_refused(service):
    server, client, call = service
    largest = client.endpoint.largest_reply
    server.fail(lambda _: web.Response(body=b" " * (largest + 1)))
    with pytest.raises(ServiceError, match=f"over {largest >> 20} MB"):
        await call()


async def test_deep_reply_is_refused(service):
    server, _, call = service
    server.fail(lambda _: web.Response(body=b'{"x":' + b"[" * 200_000))
    with pytest.raises(ServiceError, match="not JSON"):
        await call()


async def test_stopped_server_and_garbled_key():
    with SteamServer() as server:
        pass
    async with aiohttp.ClientSession() as session:
        with pytest.raises(ServiceError, match="Cannot connect to Steam"):
            await SteamClient(session, server.url, KEY).head()
        with pytest.raises(CredentialError, match="stray characters"):
            await SteamClient(session, server.url, KEY + "\n").head()
