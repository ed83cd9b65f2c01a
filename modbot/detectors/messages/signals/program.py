"""A program sent as an attachment."""

import re
from collections.abc import Iterator

from modbot.detectors.messages.context import Context
from modbot.detectors.messages.result import ENOUGH, Fact
from modbot.detectors.rules import Rule

PROGRAM = Rule("messages", "program", "It attaches a program, or one named as a picture.")
_PROGRAM = re.compile(r"(\.(?:png|jpe?g|gif|mp4|pdf|txt|docx?)\s*)?\.(?:exe|scr|bat|msi|apk|lnk)$")


def signal(post: Context) -> Iterator[Fact]:
    found = [each for name in post.message.file_names if (each := _PROGRAM.search(name.lower()))]
    if any(each[1] for each in found):
        yield Fact(PROGRAM, ENOUGH, "Attaches a program that is named as another file.", "scam")
    elif found:
        yield Fact(PROGRAM, ENOUGH / 4, "Attaches a program.", "scam")
