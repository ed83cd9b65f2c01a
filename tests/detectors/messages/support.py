from functools import cache
from importlib.resources import files
from pathlib import Path

from modbot.detectors.messages.context import Community
from modbot.detectors.messages.detector import MessageDetector
from modbot.detectors.messages.settings import Settings
from modbot.model_files.messages import load_wording_model
from modbot.model_files.pictures import load_picture_model

NOW = 1_800_000_000.0
SCAM = "Free nitro for everyone, claim your gift before it expires https://gift-drop.example/x"
COPYPASTA = (
    "Greetings teammates, my courier has filed a formal complaint about the mangoes left beside "
    "the fountain and refuses to fly until somebody apologises"
)


@cache
def bundled():
    return load_wording_model(Path(str(files("modbot.models") / "messages")))


@cache
def picture_model():
    return load_picture_model(Path(str(files("modbot.models") / "pictures")))


def detector(**rules):
    return MessageDetector(Community(bundled(), Settings(**rules), picture_model()))


def findings(messages, judge=None, **rules):
    """Those that are flagged."""
    judge = judge or detector(**rules)
    return [found for each in messages for found in judge.judge(each) if found.result.flagged]
