from functools import cache
from importlib.resources import files
from pathlib import Path

from modbot.detectors.messages.content import ContentJudge
from modbot.detectors.messages.detector import MessageDetector
from modbot.detectors.messages.rules import Rules
from modbot.detectors.text.sites import known_sites
from modbot.model_files.messages import load_wording_model

NOW = 1_800_000_000.0
SCAM = "Free nitro for everyone, claim your gift before it expires https://gift-drop.example/x"
COPYPASTA = (
    "Greetings teammates, my courier has filed a formal complaint about the mangoes left beside "
    "the fountain and refuses to fly until somebody apologises"
)


@cache
def bundled():
    return load_wording_model(Path(str(files("modbot.models") / "messages")))


def detector(**rules):
    return MessageDetector(ContentJudge(bundled(), known_sites(), Rules(**rules)))


def findings(messages, judge=None, **rules):
    judge = judge or detector(**rules)
    return [found for message in messages for found in judge.judge(message)]
