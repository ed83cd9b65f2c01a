import re
from contextlib import contextmanager

import pytest
from aiohttp import web
from yarl import URL

from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.pictures.record import Picture
from modbot.platforms.discord.protection import media, pictures
from modbot.platforms.discord.protection.media import Media
from tests.pictures import CASINO, SCOREBOARD, drawn, saved
from tests.platforms.discord.protection.support import DANA, HACKED, until
from tests.servers.discord import text_of
from tests.servers.discord_chat import ROOMS, ChatServer

SCAM, GAME = saved(drawn(CASINO)), saved(drawn(SCOREBOARD))
# Nothing that it says gives it away.
CHART = drawn("Sessions today\nAverage order value\nReturning customers", seed=5)


def post(server, *files, member=HACKED, text="", room=0):
    uploads = [server.upload(file) for file in files]
    return server.say((member, ROOMS[room], text), attachments=uploads)[0]


async def all_read(bot):
    await bot.ask("status")
    await until(lambda: bot._guard.pictures.is_idle, 60)
    await bot.settle()


async def test_one_picture_of_a_set_alerts_and_its_report_does_not(bot, server, home):
    await bot.start()
    post(server, GAME, member=HACKED + 1)
    post(server, SCAM, member=HACKED + 2, text="careful, this is a scam")
    post(server, GAME, SCAM)
    await all_read(bot)
    (alert,) = bot.alerts
    assert str(HACKED) in text_of(alert) and "withdraw the bonus" in text_of(alert)
    shown = await bot.click("Details")
    assert "promo code GIFT" in shown and "starwin.example" not in shown
    assert not any(SCAM[100:140] in f.read_bytes() for f in home.rglob("*") if f.is_file())


@pytest.mark.parametrize("way", ["forward", "link", "preview"])
async def test_pictures_that_are_not_attached(bot, server, way):
    await bot.start()
    file = server.upload(SCAM)
    on_discord = f"https://cdn.discordapp.com{URL(file['url']).path_qs}"
    if way == "forward":
        server.forward(HACKED, ROOMS[0], attachments=[file])
    elif way == "link":
        server.say((HACKED, ROOMS[0], f"[1.png]({on_discord})"))
    else:
        (said,) = server.say((HACKED, ROOMS[0], "https://imgur.com/a1"))
        copy = {"url": "https://i.imgur.com/a1.png", "proxy_url": file["url"]}
        server.update(said, embeds=[{"type": "image", "url": said["content"], "thumbnail": copy}])
    await all_read(bot)
    await bot.alert("reads like a known scam")


async def test_a_blocked_picture_is_caught_when_cropped_until_it_is_unlisted(bot, server):
    await bot.start()
    first = post(server, saved(CHART))
    assert "right" in await bot.answer(server.pick(7, first, "Block its pictures"))
    said = await bot.answer(server.pick(DANA, first, "Block its pictures"))
    name = re.search(r"picture:\w+", said)[0]
    assert name in await bot.ask("scams")
    cropped = saved(CHART.crop((10, 8, 715, 420)), "JPEG")
    post(server, cropped, member=HACKED + 1)
    post(server, GAME, member=HACKED + 2)
    await all_read(bot)
    await bot.alert(str(HACKED + 1), "moderators have blocked")
    await bot.ask("scams", action="unlist", entry=name)
    before = [text_of(each) for each in bot.alerts]
    post(server, cropped, member=HACKED + 3)
    await all_read(bot)
    assert [text_of(each) for each in bot.alerts] == before and str(HACKED + 2) not in str(before)


async def test_a_missed_picture_is_remembered_once_confirmed(bot, server):
    await bot.start()
    await bot.answer(server.pick(DANA, post(server, saved(CHART)), "This is a scam"))
    await bot.click("Confirm")
    post(server, saved(CHART.resize((540, 315)), "JPEG"), member=HACKED + 1)
    await all_read(bot)
    await bot.alert(str(HACKED + 1), "confirmed scammer")


async def test_a_check_reads_pictures_and_says_what_it_could_not(bot, server):
    await bot.start(protect=False)
    said = await bot.answer(server.pick(DANA, post(server, SCAM), "Check for a scam"))
    assert "looks like a scam" in said
    said = await bot.answer(server.pick(DANA, post(server, GAME, SCAM[:900]), "Check for a scam"))
    assert "Not all of it" in said and "1 picture" in said and "is damaged" in said


async def test_a_flood_drops_the_least_likely_and_says_so(bot, server, monkeypatch):
    monkeypatch.setattr(pictures, "MOST_WAITING", 5)
    await bot.start()
    game, scam = ({"attachments": [server.upload(file)] * 2} for file in (GAME, SCAM))
    talk = "what a game that was last night, look at this"
    said = [server._chat_message(HACKED + 1 + n, ROOMS[0], talk, 0) | game for n in range(40)]
    said.insert(20, server._chat_message(HACKED, ROOMS[0], "", 0) | scam)
    server._send("MESSAGE_CREATE", said)
    await all_read(bot)
    await bot.alert(str(HACKED), "reads like a known scam")
    assert re.search(r"\d+ pictures went unread", await bot.ask("status"))


@contextmanager
def redirecting_to(url):
    class Redirecting(ChatServer):
        async def _media(self, request):
            raise web.HTTPFound(url)

    with Redirecting() as server:
        yield server


async def read(desk, link):
    message = ChatMessage("discord", "1", "", pictures=[Picture(link)])
    return (await Media(desk).read_all(message)).pictures[0]


async def test_no_other_host_is_asked_and_nothing_too_large_is_held(desk, server, monkeypatch):
    own = server.upload(GAME)["url"]
    with redirecting_to(own) as other:
        assert "not on Discord's own hosts" in (await read(desk, other.upload(GAME)["url"])).unread
        assert (await read(desk, own)).is_read
        with monkeypatch.context() as smaller:
            smaller.setattr(media, "MAX_BYTES", 99)
            assert len(await Media(desk)._fetch(URL(own))) == 100
        desk.config = desk.config.changed("endpoints", discord=other.url)
        assert "could not be fetched" in (await read(desk, other.upload(GAME)["url"])).unread
    await desk.closing.aclose()


@pytest.mark.parametrize(
    ("link", "host"),
    [
        ("https://cdn.discordapp.com/attachments/1/2/a.png?ex=1", "cdn.discordapp.com"),
        ("https://pat@media.discordapp.net:8443/attachments/1/2/a.png", "media.discordapp.net"),
        ("https://cdn.discordapp.com.evil.example/attachments/1/2/a.png", None),
        ("https://cdn.discordapp.com@evil.example/attachments/1/2/a.png", None),
        ("http://cdn.discordapp.com/attachments/1/2/a.png", None),
    ],
)
def test_the_address_that_would_be_asked(desk, link, host):
    """Nothing is fetched here."""
    chooser = Media(desk)
    chooser._proxy = None
    url = chooser._allowed(URL(link))
    assert (url and str(url.origin())) == (host and f"https://{host}")
