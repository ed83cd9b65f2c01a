import pytest

from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.pictures.record import Picture
from tests.detectors.messages.support import detector
from tests.pictures import CASINO


def is_flagged(caption):
    message = ChatMessage("discord", "1", caption, pictures=[Picture("1.png", CASINO)])
    return detector().weigh(message).flagged


@pytest.mark.parametrize("caption", ["scammer", "dont fall for this", "is this fake", "@mods"])
def test_a_few_words_make_a_scams_picture_a_report(caption):
    assert not is_flagged(caption)


@pytest.mark.parametrize(
    "caption", ["", "@everyone", "bro", "free money guys", "not a scam, it really works"]
)
def test_a_lure_does_not(caption):
    assert is_flagged(caption)
