"""A member who forwards or quotes a scam is showing it to somebody."""

import pytest
from msgspec.structs import replace

from modbot.simulation.waves import WaveSimulator
from tests.detectors.messages.support import NOW, findings

chat = WaveSimulator()
SCAM = "50$ gift [steamcommunity.com/gift/50](https://short.example/a)"
OTHER = "[discord.com/nitro](https://other.example/b)"


def said(author, text, forwarded=False):
    return replace(chat.message(text, NOW + 5 * author, str(author)), forwarded=forwarded)


def suspects(*messages):
    return {int(each.message.author) for each in findings(messages) if each.result.flagged}


@pytest.mark.parametrize("shown", [said(2, SCAM, True), said(2, f"> {SCAM}\nis this real?")])
def test_passing_on_a_flagged_scam_is_a_report_and_any_other_is_not_sure(shown):
    assert suspects(said(1, SCAM), shown) == {1}
    (alone,) = findings([shown])
    assert alone.result.flagged and not alone.result.sure


def test_a_wave_of_forwards_is_no_report_and_nor_is_an_added_link():
    assert suspects(said(1, SCAM, True), said(2, SCAM, True)) == {1, 2}
    assert suspects(said(1, SCAM), said(2, f"{SCAM} {OTHER}", True)) == {1, 2}


@pytest.mark.parametrize("text", [f"> {SCAM}", f"> is this real?\n{SCAM}"])
def test_a_quote_mark_alone_excuses_nothing(text):
    assert findings([said(1, text)])[0].result.sure
