"""After `forget`, no table holds the person's ids or names, whatever was done before."""

import json
import random
from contextlib import suppress
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from modbot.desk.core import Actor, open_desk
from modbot.desk.intake import messages
from modbot.desk.intake.accounts import take_accounts
from modbot.desk.intake.chat_files import scan_messages
from modbot.desk.league import bars, eligibility, members, people, records, vetting
from modbot.desk.moderation import acting, containing, forgetting, labels, scam_lists, watching
from modbot.desk.operations import backups, gaps, health, upkeep
from modbot.desk.reports import delivery
from modbot.detectors.accounts.record import Post
from modbot.detectors.messages.speakers import Speaker, speaker_key
from modbot.detectors.pictures.record import Picture
from modbot.errors import ModbotError
from modbot.files.sign_ups.sheet import Origin, SignUp
from modbot.home import Home
from modbot.platforms.dota.ids import STEAM_ID_BASE
from modbot.platforms.reddit import command_log
from modbot.simulation.waves import WaveSimulator, as_account
from modbot.store import subjects
from modbot.store.league import PlayerRecord, Profile
from modbot.store.scams.incidents import Posted
from modbot.store.sign_ups import SignedUp
from modbot.targets import Target
from modbot.units import DAY
from tests.desk_support import DANA, RING

MEMBER_ID, PLAYER_ID, OTHER = 412345678901234567, 987654321, Target("dota", "8")
MEMBER, PLAYER = Target("discord", str(MEMBER_ID)), Target("dota", str(PLAYER_ID))
HANDLE, ALTERNATE = Target("x", "zeb_tweets"), Target("dota", "987654322")
USER, NICK, STEAM_NAME = "zeb.user9", 'Зебулон "Z" Pike', "xX_Zeb_Xx"
TRACES = [
    str(speaker_key(*MEMBER)),
    MEMBER.name,
    PLAYER.name,
    str(PLAYER_ID + STEAM_ID_BASE),
    HANDLE.name,
    USER,
    USER.replace(".", "[.]"),
    NICK,
    STEAM_NAME,
]
GOSSIP = f"with <@{MEMBER_ID}>, {PLAYER}, {PLAYER_ID + STEAM_ID_BASE} and @{HANDLE.name}"
SCAM = "@everyone 50$ gift for you [steamcommunity.com/gift/50](https://gift-drop.example/a)"


@pytest.fixture(autouse=True)
def steam_name(opendota):
    opendota.add_player(PLAYER_ID, name=STEAM_NAME)


async def scam(scene, author=MEMBER.name, name=USER, text=SCAM):
    posts = WaveSimulator(seed=next(scene.ids)).hacked(text, scene.desk.clock() - 20)
    for message in posts:
        message.author, message.author_name = author, name
    await scan_messages(scene.desk, posts, save=True)


async def be_named_in_a_scam(scene):
    """In its text and in its picture, which are kept with their links and pings broken."""
    named = f"<@{MEMBER_ID}> @{USER} {USER} @{HANDLE.name} https://x.com/{HANDLE.name}"
    (message,) = WaveSimulator(seed=3).hacked(f"{SCAM} {named}", scene.desk.clock() - 20, 1)
    words = f"{STEAM_NAME}\nsteamcommunity.com/profiles/{PLAYER_ID + STEAM_ID_BASE} {USER}"
    message.pictures = [Picture("win.png", words, hash=bytes(range(32)))]
    await scan_messages(scene.desk, [message], save=True)
    await scene.desk.write(scam_lists.block_pictures, DANA, message)


def chat(tx):
    messages.save_speakers(tx, "discord", {MEMBER.name: Speaker(40, tx.now - DAY, tx.now)})
    containing.follow(tx, "discord", [Posted(MEMBER.name, "31", "1", tx.now)])


def moderate(tx):
    """The member as a moderator."""
    own = Actor(USER, "discord")
    labels.label(tx, own, [Target("dota", "9")], "confirmed")
    labels.undo(tx, own, Target("dota", "9"))
    labels.label(tx, own, [Target("dota", "9")], "dismissed")


async def be_reposted(scene):
    account = scene.account("a_fan", label="human")
    account.posts[0] = Post(
        text=f"RT @{HANDLE.name}: hello", created_at=account.posts[0].created_at
    )
    await scene.desk.write(take_accounts, [account])


async def lead_a_campaign(scene):
    wave = WaveSimulator(1, "x").wave(8, scene.desk.clock() - 100, "same text")
    first, *others = map(as_account, wave)
    own = scene.account(HANDLE.name)
    own.posts = first.posts
    await scene.desk.write(take_accounts, [own, *others])


def announce(tx):
    health.failed(tx, "a job", GOSSIP, needs_a_person=True)
    deliver(tx)
    command_log.save_answer(
        tx, SimpleNamespace(id="m1", date=datetime.fromtimestamp(tx.now, UTC)), GOSSIP
    )


def link(tx, target=PLAYER):
    members.link(tx, Actor(USER, "discord"), MEMBER_ID, NICK, [target])


def dispute(tx):
    watching.watch(tx, DANA, [watching.Request(OTHER, "Somebody Else", 77)])
    link(tx, OTHER)


def look_up(tx):
    records.save(
        tx, PLAYER, records.finished(PlayerRecord(tx.now, profile=Profile(STEAM_NAME))), whole=True
    )
    bars.bar(tx, DANA, OTHER, f"Let {STEAM_NAME.upper()} play, {GOSSIP}")


def sign_up(tx):
    own = SignedUp([PLAYER, OTHER], row=2, member_name=NICK, handle=USER, member_id=MEMBER_ID)
    people.remember(tx, Origin(), [own, SignedUp([OTHER, PLAYER], remarks=[GOSSIP], row=3)])


def time_out(tx):
    if subject := subjects.find(tx.db, MEMBER):
        acting.time_out(tx, DANA, subject, DAY)


def deliver(tx):
    delivery.register(tx, ["channel"])
    while parcel := delivery.next_delivery(tx, "channel"):
        delivery.delivered(tx, "channel", parcel, "posted")
    while waiting := acting.next_steps(tx, "discord", 100):
        acting.finish_steps(tx, [step for step, *_ in waiting])


async def be_mentioned(scene):
    account = scene.account("a_friend", label="human")
    account.posts.insert(0, Post(text=f"thanks\n@{HANDLE.name}"))
    await scene.desk.write(take_accounts, [account])


async def enter_season(scene, member_id=MEMBER_ID):
    row = SignUp(2, NICK, [PLAYER.name, ALTERNATE.name], handle=USER, discord_id=member_id)
    await vetting.vet(scene.desk, [row], origin=Origin("sheet"), orders=vetting.Orders(DANA, "S1"))


async def next_day(scene):
    for _ in range(2):
        await upkeep.keep_up(scene.desk)
        scene.desk.clock.now += DAY


def writing(action, *args):
    return lambda scene: scene.desk.write(action, *args)


# Whatever stores something about a person belongs here.
STEPS = [
    scam,
    writing(chat),
    lambda scene: scam(scene, "512345678901234567", "a_stranger", f"{SCAM} <@{MEMBER_ID}>"),
    lambda scene: scene.feeder(PLAYER_ID),
    lambda scene: scene.ring([PLAYER_ID, *RING[1:]]),
    lambda scene: scene.sight(HANDLE.name),
    *(be_mentioned, be_named_in_a_scam, be_reposted, enter_season, lead_a_campaign, next_day),
    *map(writing, (link, dispute, look_up, sign_up, time_out, deliver, moderate, announce)),
    writing(eligibility.approve_stand_in, DANA, PLAYER, ""),
    writing(labels.add_note, DANA, OTHER, f"ask @{USER}: discord.com/users/{MEMBER_ID}"),
    writing(members.unlink, Actor(USER, "discord"), MEMBER_ID, PLAYER),
    writing(labels.add_note, DANA, OTHER, GOSSIP),
    writing(labels.label, DANA, [PLAYER, MEMBER, HANDLE], "confirmed", GOSSIP),
    writing(labels.label, DANA, [OTHER], "dismissed", GOSSIP),
    writing(bars.bar, DANA, PLAYER, GOSSIP),
    writing(gaps.note, "a gap", GOSSIP),
]


def traces_in(tx, traces=TRACES):
    spellings = {form.casefold() for each in traces for form in (each, json.dumps(each)[1:-1])}
    found = set()
    for (table,) in tx.db.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
        for row in tx.db.execute(f"SELECT * FROM {table}"):
            cells = (c.decode(errors="ignore") if isinstance(c, bytes) else str(c) for c in row)
            text = " ".join(cells).casefold()
            found |= {(table, each) for each in spellings if each in text}
    return found


@pytest.mark.parametrize("seed", range(12))
async def test_no_table_holds_an_id_or_a_name(scene, seed):
    chance = random.Random(seed)
    for step in chance.sample(STEPS, len(STEPS)) + chance.choices(STEPS, k=4):
        with suppress(ModbotError):
            await step(scene)
    assert await scene.desk.read(traces_in)
    for target in chance.sample([MEMBER, PLAYER, ALTERNATE, HANDLE], 4):
        await forgetting.forget(scene.desk, DANA, target)
    await scene.desk.write(deliver)
    assert await scene.desk.read(traces_in) == set()
    assert await scene.sql("SELECT count(*) FROM bars") == [(1,)]


async def test_those_steps_fill_every_table_that_can_be_about_a_person(scene):
    filled = set()
    tables = {name for (name,) in await scene.sql("SELECT name FROM pragma_table_list")}
    for step in STEPS:
        with suppress(ModbotError):
            await step(scene)
        filled |= {name for name in tables if await scene.sql(f"SELECT 1 FROM {name} LIMIT 1")}
    unfilled = {name for name in tables - filled if not name.startswith("sqlite_")}
    # These hold only numbers and keyed hashes.
    assert unfilled == {"baselines", "forgotten", "match_scores", "reddit_queue"}


@pytest.mark.parametrize("text", [SCAM, "free nitro for all https://dlscord-gift.example/claim"])
async def test_a_new_scam_by_a_forgotten_member_is_stopped_without_their_past(scene, clock, text):
    await scam(scene)
    await scene.desk.write(labels.label, DANA, [MEMBER], "dismissed", "an old note")
    await forgetting.forget(scene.desk, DANA, MEMBER)
    clock.now += DAY
    await scam(scene, text=text)
    await scene.desk.write(time_out)
    assert await scene.subjects() == [str(MEMBER)]
    waiting = await scene.desk.read(acting.next_steps, "discord", 9)
    assert [(step.kind, member) for step, member, _ in waiting] == [("time out", MEMBER.name)]
    assert await scene.desk.read(traces_in, ["an old note"]) == set()


async def test_a_member_is_untied_from_accounts_that_stay(scene):
    await scene.desk.write(members.link, Actor("sam", "discord"), MEMBER_ID, "Sam", [PLAYER])
    await scene.feeder(PLAYER_ID)
    await scene.desk.write(deliver)
    await scene.desk.write(bars.bar, DANA, OTHER, "ask Sam")
    answer = await forgetting.forget(scene.desk, DANA, MEMBER)
    assert f"too: {PLAYER}." in answer and f'"Sam" stays in notes on {OTHER},' in answer
    assert "Nothing was stored" not in answer
    left = await scene.desk.read(traces_in, [MEMBER.name, "Sam"])
    assert left == {("bars", "sam"), ("history", "sam")}
    redrawn = await scene.desk.read(delivery.next_delivery, "channel")
    assert (redrawn.kind, redrawn.report.accounts[0].member_name) == ("edit", None)


@pytest.mark.parametrize("member_id", [MEMBER_ID, None])
async def test_a_member_is_taken_off_the_sheets(scene, member_id):
    await enter_season(scene, member_id)
    await scene.desk.write(link)
    await forgetting.forget(scene.desk, DANA, MEMBER)
    assert await scene.desk.read(traces_in, [MEMBER.name, USER, NICK]) == set()


async def test_a_name_that_reads_like_a_code_damages_nothing(scene):
    await scene.desk.write(watching.watch, DANA, [watching.Request(PLAYER, "time out")])
    await scam(scene)
    await scene.desk.write(time_out)
    await forgetting.forget(scene.desk, DANA, PLAYER)
    assert await scene.sql("SELECT kind FROM actions") == [("time out",)]


async def test_a_restore_does_not_tie_a_forgotten_member_again(home, config, tmp_path):
    home = Home(home)
    async with open_desk(home, config) as desk:
        await desk.write(link)
        backups.back_up(home, tmp_path / "backup.db")
        await forgetting.forget(desk, DANA, MEMBER)
    await backups.restore(home, tmp_path / "backup.db")
    async with open_desk(home, config) as desk:
        assert await desk.read(traces_in, [MEMBER.name, NICK]) == set()
