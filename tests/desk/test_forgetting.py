import sqlite3
from contextlib import closing

import pytest

from modbot.desk.cases.suspects import audit_log
from modbot.desk.moderation import checking, forgetting, labels, watching
from modbot.desk.operations import upkeep
from modbot.desk.reports import delivery
from modbot.errors import ModbotError
from modbot.platforms.dota.ids import STEAM_ID_BASE
from modbot.platforms.naming import parse_target
from modbot.targets import Target
from tests.desk_support import DANA, RING

PERSON = 987654321


def stored_bytes(home):
    return b"".join(path.read_bytes() for path in home.glob("modbot.db*")).lower()


async def test_no_trace_is_left_on_disk(scene, home):
    desk, target = scene.desk, Target("dota", str(PERSON))
    await desk.write(watching.watch, DANA, [watching.Request(target, "Zebulon Pike")])
    await scene.ring([PERSON, *RING[1:]])
    await desk.write(
        labels.add_note,
        DANA,
        Target("ring", "1"),
        f"{PERSON}, or zebulon pike, is {PERSON + STEAM_ID_BASE}",
    )
    await desk.write(labels.label, DANA, [target], "confirmed", "lives in Quuxville")
    await forgetting.forget(desk, DANA, target)
    await scene.ring([PERSON, *RING[1:]])

    traces = (b"%d" % PERSON, b"%d" % (PERSON + STEAM_ID_BASE), b"zebulon", b"quuxville")
    assert not [trace for trace in traces if trace in stored_bytes(home)]
    (ring,) = await scene.cases()
    assert len(ring.accounts) == 9
    log = await desk.read(audit_log)
    assert [(entry.action, entry.subject) for entry in log] == [
        ("forget", None),
        ("label", None),
        ("note", "ring:1"),
        ("watch", None),
    ]


async def test_a_forgotten_account_is_not_collected_again(scene, home):
    await scene.sight("spammer_zed")
    await forgetting.forget(scene.desk, DANA, Target("x", "Spammer_Zed"))
    assert (await scene.sight("spammer_zed")).verdict == "bot"
    assert await scene.cases(None) == []
    assert b"spammer_zed" not in stored_bytes(home)
    with pytest.raises(ModbotError, match="forgotten"):
        await scene.desk.write(watching.watch, DANA, [watching.Request(Target("x", "spammer_zed"))])


async def test_its_alert_is_retracted(scene):
    desk = scene.desk
    await desk.write(delivery.register, ["channel"])
    await scene.feeder(7)
    await desk.write(
        delivery.delivered, "channel", await desk.read(delivery.next_delivery, "channel"), "m1"
    )
    await forgetting.forget(desk, DANA, Target("dota", "7"))
    parcel = await desk.read(delivery.next_delivery, "channel")
    assert (parcel.kind, parcel.message.ref) == ("retract", "m1")


async def note(desk, subject, text):
    await desk.write(labels.add_note, DANA, parse_target(subject), text)


async def notes(desk):
    return sorted(entry.note for entry in await desk.read(audit_log) if entry.note)


async def test_only_what_is_about_that_person_changes(desk):
    will = Target("x", "will")
    await desk.write(watching.watch, DANA, [watching.Request(will, "Will")])
    await note(desk, "dota:8", "he will appeal; an alt of @will and x:Will, not of reddit:will")
    answer = await forgetting.forget(desk, DANA, will)
    assert await notes(desk) == [
        "he will appeal; an alt of [forgotten] and [forgotten], not of reddit:will"
    ]
    assert '"Will" stays in notes on dota:8' in answer

    await note(desk, "dota:9", "ask Will")
    await forgetting.forget(desk, DANA, will, ["ask will"])
    assert (await notes(desk))[0] == "[forgotten]"


async def test_a_small_id_is_not_every_such_number(desk):
    await note(desk, "dota:8", "7 deaths, with dota:7 and dota:77")
    await forgetting.forget(desk, DANA, Target("dota", "7"))
    assert await notes(desk) == ["7 deaths, with [forgotten] and dota:77"]


async def test_a_name_in_any_script_and_letter_case(desk, home):
    target = Target("dota", str(PERSON))
    await desk.write(watching.watch, DANA, [watching.Request(target, "Иван Петров")])
    await note(desk, "dota:8", "друг ИВАН ПЕТРОВ")
    await forgetting.forget(desk, DANA, target)
    assert await notes(desk) == ["друг [forgotten]"]
    assert "Петров".encode() not in (home / "modbot.db").read_bytes()


async def test_forgetting_by_a_name_that_was_not_seen_yet(scene, home):
    await scene.sight("old_name")
    answer = await forgetting.forget(scene.desk, DANA, Target("x", "new_name"))
    assert "Nothing was stored" in answer and "earlier name" in answer
    for handle in ("new_name", "third_name"):
        await scene.sight("old_name", renamed=handle)
        assert await scene.sql("SELECT * FROM subjects") == []
    await upkeep.keep_up(scene.desk)
    assert b"old_name" not in stored_bytes(home)


async def test_former_names_go_too(scene):
    await scene.sight("old_name")
    await note(scene.desk, "dota:8", "same as old_name")
    await scene.sight("old_name", renamed="new_name")
    await forgetting.forget(scene.desk, DANA, Target("x", "new_name"))
    assert await notes(scene.desk) == ["same as [forgotten]"]


async def test_an_open_reader_is_named_and_the_copy_goes_later(scene, home, monkeypatch):
    monkeypatch.setattr("modbot.store.database._LOG_PATIENCE", 0.01)
    await scene.sight("spammer_zed")
    with closing(sqlite3.connect(home / "modbot.db", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM subjects").fetchall()
        answer = await forgetting.forget(scene.desk, DANA, Target("x", "spammer_zed"))
        assert "Another program is reading" in answer
    await upkeep.keep_up(scene.desk)
    assert b"spammer_zed" not in stored_bytes(home)


@pytest.mark.parametrize("subject", ["dota:7", "x:someone", "reddit:someone"])
async def test_a_forgotten_account_is_not_fetched(desk, subject):
    """Every endpoint is dead, so a look-up would raise."""
    desk.config = desk.config.changed("x", token="abc").changed("reddit", client_id="abc")
    await forgetting.forget(desk, DANA, parse_target(subject))
    assert (await checking.check(desk, parse_target(subject))).summary.startswith("Forgotten")
