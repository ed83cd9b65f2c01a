"""The outbox to a loopback Discord, through the webhook and through real discord.py."""

import pytest

from modbot.bot.supervisor import backoff
from modbot.desk.moderation import forgetting, labels, watching
from modbot.desk.operations import health
from modbot.desk.operations.status import status
from modbot.desk.reports import digest
from modbot.errors import CredentialError, ServiceError
from modbot.platforms.discord.connection import Rest
from modbot.platforms.discord.posting import BotChannel
from modbot.platforms.discord.settings import DiscordSettings
from modbot.platforms.discord.webhook import WebhookChannel
from modbot.targets import Target
from modbot.units import DAY, HOUR
from tests.desk_support import DANA
from tests.platforms.discord.support import configure, workers
from tests.servers import discord as fake
from tests.servers.base import json_reply

FEEDER = Target("dota", "7")


async def bot_workers(desk, timeout=30):
    rest = Rest(desk)
    rest.timeout = timeout
    settings = desk.config.of(DiscordSettings)
    return await workers(desk, [BotChannel(rest, desk, route) for route in settings.routes])


async def webhook_workers(desk, timeout=30):
    channel = WebhookChannel(desk.http, desk.config.of(DiscordSettings))
    channel.timeout = timeout
    return await workers(desk, [channel])


@pytest.fixture(params=[webhook_workers, bot_workers], ids=["webhook", "bot"])
def either(request):
    return request.param


@pytest.fixture
async def worker(desk, server, either):
    return (await either(desk))[0]


def sending_path(either):
    return "/messages" if either is bot_workers else "/webhooks"


async def test_a_case_is_one_message_edited_as_it_grows(scene, server, worker):
    await scene.feeder(7)
    await worker.drain()
    await scene.feeder(7, times=2)
    await worker.drain()
    (text,) = server.texts()
    for expected in ("Feeding", "5 abuse matches", "died", "GPM", "/players/7", "/matches/9"):
        assert expected in text
    sent = [request.json() for request in server.requests if request.method in ("POST", "PATCH")]
    assert [message["allowed_mentions"] for message in sent] == [{"parse": []}] * 2


@pytest.mark.parametrize("denied", [0, fake.HISTORY])
async def test_a_watched_reoffender_gets_a_reply_and_forget_deletes_both(
    desk, scene, clock, server, either, worker, denied
):
    server.permissions ^= denied
    await desk.write(watching.watch, DANA, [watching.Request(FEEDER, "Sam")])
    await scene.feeder(7)
    await worker.drain()
    clock.now += DAY + 1
    await scene.feeder(7, times=1)
    await worker.drain()
    _, reply = server.texts()
    assert "Seen again" in reply and "Sam" in reply
    threaded = any("message_reference" in message for message in server.messages.values())
    assert threaded == (either is bot_workers and not denied)
    await forgetting.forget(desk, DANA, FEEDER)
    await worker.drain()
    assert server.texts() == []


async def test_a_deleted_message_returns_only_while_its_case_is_open(desk, scene, server, worker):
    await scene.feeder(7)
    await worker.drain()
    server.messages.clear()
    await scene.feeder(7, times=1)
    await worker.drain()
    assert len(server.texts()) == 1
    server.messages.clear()
    await desk.write(labels.label, DANA, [FEEDER], "dismissed")
    await worker.drain()
    assert server.texts() == []


@pytest.mark.parametrize("fault", ["hang", "html", "outage", "revoked"])
@pytest.mark.parametrize("stage", ["first request", "send"])
async def test_a_fault_is_explained_and_loses_nothing(desk, scene, server, either, fault, stage):
    (worker,) = await either(desk, timeout=0.5 if fault == "hang" else 30)
    await scene.feeder(7)
    server.fail(fault, path=sending_path(either) if stage == "send" else "")
    with pytest.raises(CredentialError if fault == "revoked" else ServiceError) as caught:
        await worker.drain()
    assert "Discord" in str(caught.value)
    assert fake.TOKEN not in str(caught.value) and fake.WEBHOOK_TOKEN not in str(caught.value)
    await worker.drain()
    assert len(server.texts()) == 1


async def test_a_long_rate_limit_is_passed_on(desk, scene, server, either, worker):
    limited = {"message": "Slow down", "retry_after": 90.5, "global": False}
    server.fail(lambda _: json_reply(limited, 429, {"Via": "1.1"}), path=sending_path(either))
    await scene.feeder(7)
    with pytest.raises(ServiceError) as caught:
        await worker.drain()
    assert backoff(caught.value, 0, 1) == 90.5
    await worker.drain()
    assert len(server.texts()) == 1


async def test_the_bot_waits_out_a_short_rate_limit(desk, scene, server):
    (worker,) = await bot_workers(desk)
    server.fail("rate_limit", times=2, path="/messages")
    await scene.feeder(7)
    await worker.drain()
    assert len(server.texts()) == 1


async def test_an_hour_of_outage_loses_nothing_and_is_told_once(desk, scene, clock, server, worker):
    server.fail("outage", times=None)
    for account in range(1, 7):
        await desk.write(watching.watch, DANA, [watching.Request(Target("dota", str(account)))])
        await scene.feeder(account)
        with pytest.raises(ServiceError) as caught:
            await worker.drain()
        await desk.write(health.failed, "discord", str(caught.value))
        clock.now += HOUR / 6
    server.recover()
    await desk.write(health.succeeded, "discord")
    await worker.drain()
    headings = [text.split("\n")[0] for text in server.texts()]
    assert [h.split("`")[1] for h in headings if "`" in h] == [f"dota:{n}" for n in range(1, 7)]
    notices = [heading for heading in headings if "`" not in heading]
    assert notices == ["**discord is down**", "**discord is working again**"]


async def test_a_message_that_discord_refuses_does_not_block_the_next(
    desk, scene, server, either, worker
):
    server.fail(lambda _: json_reply({"code": 50035}, 400), path=sending_path(either))
    await scene.feeder(7)
    await scene.feeder(8)
    await worker.drain()
    (text,) = server.texts()
    assert "dota:8" in text
    assert (await desk.read(status)).today["failed sends"] == 1


@pytest.mark.parametrize("fault", ["lost", "cut"])
async def test_a_nonce_prevents_a_duplicate_across_a_restart(desk, scene, server, fault):
    await scene.feeder(7)
    server.fail(fault, path="/messages")
    with pytest.raises(ServiceError):
        await (await bot_workers(desk))[0].drain()
    (restarted,) = await bot_workers(desk)
    await restarted.drain()
    await scene.feeder(7, times=1)
    await restarted.drain()
    (text,) = server.texts()
    assert "4 abuse matches" in text


async def test_alerts_wait_for_a_channel_that_replaces_a_deleted_one(desk, scene, clock, server):
    (worker,) = await bot_workers(desk)
    await scene.feeder(7)
    await worker.drain()
    server.channels.remove(fake.CHANNEL)
    await scene.feeder(7, times=1)
    await scene.feeder(8)
    with pytest.raises(CredentialError, match="was deleted"):
        await worker.drain()
    clock.now += 3 * DAY
    configure(desk, channel=fake.OTHER_CHANNEL)
    await (await bot_workers(desk))[0].drain()
    assert [text.split("`")[1] for text in server.texts(fake.OTHER_CHANNEL)] == ["dota:7", "dota:8"]


@pytest.mark.parametrize(
    ("bit", "name"),
    [(fake.VIEW, "View Channel"), (fake.SEND, "Send Messages"), (fake.EMBED, "Embed Links")],
)
async def test_a_lost_permission_is_named_and_holds_the_alert(desk, scene, server, bit, name):
    (worker,) = await bot_workers(desk)
    await scene.feeder(7)
    server.permissions ^= bit
    with pytest.raises(CredentialError, match=f"lacks {name}"):
        await worker.drain()
    server.permissions ^= bit
    await worker.drain()
    assert len(server.texts()) == 1


async def test_sources_go_to_their_own_channels_and_notices_to_the_main_one(desk, scene, server):
    configure(desk, channels={"x": fake.OTHER_CHANNEL})
    routed = await bot_workers(desk)
    await scene.feeder(7)
    await scene.sight("spam_bot")
    await desk.write(health.notify, "Digest", "line\n" * 5000)
    for worker in routed:
        await worker.drain()
    (elsewhere,) = server.texts(fake.OTHER_CHANNEL)
    alert, digest = server.texts()
    assert "x:spam_bot" in elsewhere and "dota:7" in alert and digest.startswith("**Digest**")


async def test_watched_only_alerts_once_the_account_is_watched(desk, scene, server, either):
    configure(desk, watched_only=("dota",))
    (worker,) = await either(desk)
    await scene.feeder(7)
    await scene.sight("spam_bot")
    await worker.drain()
    assert [text.split("`")[1] for text in server.texts()] == ["x:spam_bot"]
    await desk.write(watching.watch, DANA, [watching.Request(FEEDER)])
    await scene.feeder(7, times=1)
    await worker.drain()
    assert [text.split("`")[1] for text in server.texts()] == ["x:spam_bot", "dota:7"]


async def test_a_webhook_keeps_its_thread(desk, scene, server):
    configure(desk, webhook=f"{server.webhook}?thread_id=55&wait=false")
    (worker,) = await webhook_workers(desk)
    for times in (3, 1):
        await scene.feeder(7, times)
        await worker.drain()
    (text,) = server.texts(55)
    assert "4 abuse matches" in text
    assert server.requests[0].query == {"thread_id": "55", "wait": "true"}


async def test_a_deleted_webhook_is_not_called_again(desk, scene, server):
    (worker,) = await webhook_workers(desk)
    server.webhook_deleted = True
    await scene.feeder(7)
    for _ in range(3):
        with pytest.raises(CredentialError, match="Copy the URL of a webhook"):
            await worker.drain()
    assert len(server.requests) == 1


async def test_a_mistyped_address_holds_alerts_instead_of_dropping_them(
    scene, server, either, worker
):
    path = "/channels" if either is bot_workers else ""
    server.fail(lambda _: json_reply({"code": 50035}, 400), times=None, path=path)
    await scene.feeder(7)
    with pytest.raises(CredentialError):
        await worker.drain()
    server.recover()
    await worker.drain()
    assert len(server.texts()) == 1


async def test_a_malformed_webhook_url_is_not_repeated_in_the_error(desk):
    configure(desk, webhook="http://127.0.0.1:port/hidden-token")
    with pytest.raises(CredentialError, match="malformed") as caught:
        await WebhookChannel(desk.http, desk.config.of(DiscordSettings)).describe()
    assert "hidden-token" not in str(caught.value) and caught.value.__suppress_context__


async def test_what_watched_only_holds_back_is_in_the_digest_until_forgotten(
    desk, scene, clock, server, either
):
    configure(desk, watched_only=("dota",))
    (worker,) = await either(desk)
    await desk.write(digest.send_if_due)
    await scene.feeder(7)
    await worker.drain()
    assert server.texts() == []
    clock.now += DAY
    await desk.write(digest.send_if_due)
    await worker.drain()
    assert "dota:7" in server.texts()[0]

    await forgetting.forget(desk, DANA, FEEDER)
    await worker.drain()
    (text,) = server.texts()
    assert "dota:7" not in text and "forgotten" in text
