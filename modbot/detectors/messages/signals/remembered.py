"""What the moderators have already decided about the same link, text or picture."""

from collections.abc import Iterator
from typing import Any

from modbot.detectors.campaigns.marks import Mark
from modbot.detectors.campaigns.push import Push
from modbot.detectors.messages.context import Context
from modbot.detectors.messages.result import SURE, Excuse, Fact
from modbot.detectors.rules import Rule

REPOST = Rule("messages", "repost", "It has the link, text or picture of a confirmed scam.")
DISMISSED = Rule("messages", "dismissed", "Spares a near copy of a message that was not a scam.")
# Shorter texts are said by chance, beside a link or without one.
LINKED_WORDS, BARE_WORDS = 6, 10


def signal(post: Context) -> Iterator[Fact | Excuse]:
    memory = post.memory
    if not (memory.confirmed or memory.dismissed):
        return
    confirmed = memory.recall(post.marks, is_confirmed=True)
    spared, copied = (
        [known.at for _, known in found if _is_copy(post, known)]
        for found in (memory.recall(post.marks, is_confirmed=False), confirmed)
    )
    # Where the same message has had both verdicts, the later one stands.
    if DISMISSED and spared and max(spared) >= max(copied, default=0):
        yield Excuse(DISMISSED, "Moderators found no scam in the same message.", 0, warns=True)
        return
    for mark, known in confirmed:
        if _repeats(post, mark, known):
            reason = f"Posted {mark.described(known.words == post.words)} as a confirmed scammer."
            # A link alone may be named, and a picture alone may be a joke about the scam.
            sure = bool(copied) and post.reading.has_live_link and len(post.words) >= LINKED_WORDS
            yield Fact(REPOST, SURE, reason, sure=sure)
            return


def _is_copy(post: Context, known: Push[Any]) -> bool:
    """It says the same, and adds no link or file of its own."""
    if post.words != known.words and not known.says(post.words):
        return False
    links, files, pictures = (
        [known.has(mark) for mark in post.marks if mark.kind in kinds]
        for kinds in (("address", "invite", "page"), ("file",), ("picture",))
    )
    has_its_pictures = len(pictures) >= max(1, post.message.attachments) and all(pictures)
    return all(links) and (
        has_its_pictures or (all(files) if files else not post.message.has_files)
    )


def _repeats(post: Context, mark: Mark, known: Push[Any]) -> bool:
    if mark.kind == "file":
        # Two files have one size by chance far more often than two sets of files do.
        return len(post.message.attachment_sizes) > 1
    if mark.kind != "text":
        return True
    # Members repeat a scam's words to mock it, but leave its link out.
    is_armed = post.reading.leads_away or not known.linked
    is_long = len(post.words) >= (LINKED_WORDS if known.linked else BARE_WORDS)
    return is_armed and is_long and known.says(post.words)
