import asyncio

import pytest

from modbot.desk.cases.suspects import audit_log, dossier
from modbot.desk.core import Actor
from modbot.desk.league.account import Account
from modbot.desk.models import learning
from modbot.desk.moderation import labels
from modbot.desk.reports import delivery
from modbot.desk.tuning import limits
from modbot.errors import ModbotError
from modbot.platforms import registry
from modbot.platforms.naming import parse_target
from modbot.units import DAY
from tests.desk_support import DANA

LEE = Actor("lee", "discord")


@pytest.fixture
def label(desk):
    def label(subject, verdict, actor=DANA, **options):
        targets = [parse_target(each) for each in subject.split()]
        return desk.write(labels.label, actor, targets, verdict, **options)

    return label


async def test_not_abuse_clears_only_the_evidence_so_far(scene, label):
    await scene.feeder(7)
    assert await label("dota:7", "dismissed") == ["dota:7: Not abuse"]
    await scene.feeder(7, times=2)
    assert await scene.subjects() == []
    await scene.feeder(7, times=1)
    (case,) = await scene.cases()
    assert (case.occurrences, case.verdict, await scene.outbox("alert")) == (3, None, 2)


@pytest.mark.parametrize("verdict", ["dismissed", "helpful"])
async def test_human_and_helpful_stick_until_undone(scene, clock, label, verdict):
    await label("x:Spammer", verdict)
    await scene.sight("spammer")
    clock.now += 60 * DAY
    await scene.sight("spammer")
    assert (await scene.subjects(), await scene.outbox("alert")) == ([], 0)
    await scene.desk.write(labels.undo, LEE, parse_target("x:spammer"))
    assert await scene.subjects() == ["x:spammer"]


async def test_undo_reopens_without_a_second_alert(scene, label):
    await scene.ring()
    await label("ring:1", "dismissed")
    assert await scene.subjects() == []
    await scene.desk.write(labels.undo, DANA, parse_target("ring:1"))
    (case,) = await scene.cases()
    assert (len(case.accounts), case.occurrences, await scene.outbox("alert")) == (10, 3, 1)


async def test_clearing_one_member_leaves_the_rest_of_the_ring(scene, label):
    await scene.ring()
    await label("dota:101", "dismissed")
    (ring,) = await scene.cases()
    assert len(ring.accounts) == 9
    assert "dota:101" not in ring.accounts
    await scene.desk.write(labels.undo_last, DANA)
    (ring,) = await scene.cases()
    assert len(ring.accounts) == 10


async def test_undoing_a_correction_restores_the_first_verdict(scene, label):
    await scene.feeder(7)
    await label("dota:7", "dismissed")
    await label("dota:7", "confirmed", LEE)
    assert await scene.subjects("confirmed") == ["dota:7"]
    await scene.desk.write(labels.undo_last, LEE)
    assert await scene.subjects("dismissed") == ["dota:7"]
    await scene.desk.write(labels.undo_last, DANA)
    assert await scene.subjects() == ["dota:7"]


async def test_a_batch_is_undone_whole_but_spares_later_verdicts(scene, label):
    for account in (1, 2, 3):
        await scene.feeder(account)
    await label("dota:1 dota:2 dota:3", "confirmed")
    await label("dota:3", "dismissed", LEE)
    await scene.desk.write(labels.undo_last, DANA)
    assert await scene.subjects() == ["dota:1", "dota:2"]


async def test_a_batch_with_a_bad_subject_changes_nothing(scene, label):
    await scene.feeder(7)
    with pytest.raises(ModbotError, match="ring:9"):
        await label("dota:7 ring:9", "confirmed")
    assert await scene.subjects() == ["dota:7"]


async def test_the_first_of_two_clicks_wins(scene, label):
    await scene.feeder(7)
    first, second = await asyncio.gather(
        label("dota:7", "confirmed", overrule=False),
        label("dota:7", "dismissed", LEE, overrule=False),
        return_exceptions=True,
    )
    assert first == ["dota:7: Confirmed"]
    assert "dana already decided" in str(second)


async def test_the_history_says_who_what_and_why(scene, label):
    await scene.feeder(7)
    await label("dota:7", "confirmed", LEE, note="saw the replay")
    await scene.desk.write(labels.add_note, DANA, parse_target("dota:7"), "warned")
    log = await scene.desk.read(audit_log)
    assert [(e.actor, e.via, e.action, e.subject, e.note) for e in log] == [
        ("dana", "cli", "note", "dota:7", "warned"),
        ("lee", "discord", "label", "dota:7", "saw the replay"),
    ]


async def test_dota_has_no_helpful_bots(label):
    with pytest.raises(ModbotError, match="no helpful bots"):
        await label("dota:7", "helpful")


async def test_precision_counts_the_kind_that_was_judged_and_earlier_dismissals(scene, label):
    await scene.sight("gardener", label="human")
    await label("x:gardener", "confirmed")
    await limits.apply(scene.desk, DANA, bots_cost=1e6)
    assert await scene.desk.read(learning.signals) == []

    await scene.feeder(7)
    await label("dota:7", "dismissed")
    await scene.feeder(7)
    await label("dota:7", "confirmed")
    (signal,) = await scene.desk.read(learning.signals)
    assert (signal.kind, signal.confirmed, signal.dismissed) == ("feeder", 1, 1)


async def test_a_reopened_case_leaves_its_old_alert_as_it_ended(scene, label):
    desk = scene.desk

    async def sent():
        kinds = []
        while parcel := await desk.read(delivery.next_delivery, "channel"):
            kinds += [parcel.kind] if parcel.report else []
            posted = "ref" if parcel.kind == "alert" else None
            await desk.write(delivery.delivered, "channel", parcel, posted)
        return kinds

    await desk.write(delivery.register, ["channel"])
    await scene.feeder(7)
    await label("dota:7", "dismissed")
    assert await sent() == ["alert", "edit"]
    await scene.feeder(7)
    assert await sent() == ["alert"]
    report = (await desk.read(dossier, parse_target("dota:7"))).report
    assert report.reasons[-1] == "Dismissed 1 time before this evidence."


async def test_an_unknown_subject_is_pointed_out(label):
    assert "check the spelling" in (await label("x:typo", "confirmed"))[0]


async def test_a_rings_history_covers_its_members(scene, label):
    await scene.ring()
    await label("dota:101", "dismissed")
    await scene.desk.write(labels.add_note, DANA, parse_target("dota:102"), "the leader")
    history = (await scene.desk.read(dossier, parse_target("ring:1"))).history
    assert [(e.action, e.detail) for e in history] == [("note", "dota:102"), ("remove", "dota:101")]


async def test_the_last_of_a_ring_is_previewed_as_the_case_it_is(scene, label):
    await scene.ring([1, 2])
    await label("dota:1", "dismissed")
    (effect,) = (await scene.desk.read(limits.preview, cutoff=-90_000)).effects
    assert (await scene.subjects(), effect.leaving) == (["dota:2"], 1)


@pytest.mark.parametrize("handle", ["two words", "[/", "@everyone <@1>", "é" * 500])
async def test_every_subject_can_be_typed_as_it_is_shown(scene, label, handle):
    await scene.sight(handle)
    (subject,) = await scene.subjects()
    await label(subject, "dismissed")
    assert await scene.subjects() == []


async def test_rewording_a_dismissal_changes_no_decision(scene, label, monkeypatch):
    await scene.feeder(7)
    await label("dota:7", "dismissed")

    def cleared(tx):
        return Account(tx, parse_target("dota:7")).dismissal

    before = await scene.desk.read(cleared)
    monkeypatch.setattr(registry.games(), "dismissal", "Fair play")
    assert before.at and await scene.desk.read(cleared) == before
    assert labels.parse_verdict("Fair play") == labels.parse_verdict("Not abuse") == "dismissed"
