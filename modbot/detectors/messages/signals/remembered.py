"""What the moderators have already decided about the same link or text."""

from collections.abc import Iterator

from modbot.detectors.messages.context import Context
from modbot.detectors.messages.result import SURE, Fact
from modbot.detectors.rules import Rule

REPOST = Rule("messages", "repost", "It has the link or the text of a confirmed scam.")
# Shorter texts are said by chance, beside a link or without one.
LINKED_WORDS, BARE_WORDS = 6, 10


def signal(post: Context) -> Iterator[Fact]:
    memory = post.memory
    for mark in post.marks if memory.confirmed else ():
        for known in memory.confirmed.get(mark, ()):
            if mark.kind == "text":
                # Members repeat a scam's words to mock it, but leave its link out.
                is_armed = post.reading.leads_away or not known.linked
                enough = len(post.words) >= (LINKED_WORDS if known.linked else BARE_WORDS)
                if not (is_armed and enough and known.says(post.words)):
                    continue
            what = mark.described(known.words == post.words)
            yield Fact(REPOST, SURE, f"Posted {what} as a confirmed scammer.")
            return
