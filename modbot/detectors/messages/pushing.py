"""What the campaign tracker needs to know of a judged post."""

import math
import re

from modbot.detectors.campaigns.marks import Mark
from modbot.detectors.campaigns.push import Origin, Push
from modbot.detectors.messages.context import Context
from modbot.detectors.messages.result import ENOUGH, MessageResult
from modbot.detectors.messages.signals.forward import ONE_CHANNEL
from modbot.units import DAY, HOUR, MINUTE

WEEK, NEW_ACCOUNT = 7 * DAY, 30 * DAY
JUST_JOINED = HOUR
SPOKE_BEFORE = 10 * MINUTE
# Most of what flags a message alone is telling once several accounts say it together.
PITCH_POINTS = 0.6 * ENOUGH
_SHOP = re.compile(r"shop|store|product|merch|shirt|\b(?:ref|aff|tees?)\b")


def push_of(
    origin: Origin, author: str, post: Context, result: MessageResult
) -> Push[Origin] | None:
    """None for a post that could be part of no campaign."""
    reading = post.reading
    is_shown = (reading.leads_away or post.message.has_files) and not post.warns
    is_suspect = post.points >= PITCH_POINTS and all(e.rule is ONE_CHANNEL for e in post.excuses)
    is_stranger = _is_stranger(post) and not post.is_cleared
    if not (result.flagged or is_shown or is_stranger):
        return None
    marks = post.marks if result.flagged or not post.warns else ()
    if is_stranger:
        marks = (Mark("server", post.message.server or ""), *marks)
    return Push(
        *(origin, author, post.at, marks, post.words),
        linked=reading.has_unfamiliar_link,
        pitches=is_shown and (result.flagged or is_suspect or _links_to_a_shop(post)),
        is_new=post.account_age < NEW_ACCOUNT,
        flagged=result.flagged,
        is_stranger=is_stranger,
        mentions=reading.mentions,
        post=post.message.id,
        facts=post.facts,
        excuses=post.excuses,
    )


def _is_stranger(post: Context) -> bool:
    """Whether they have just turned up in a chat. Raiders use old accounts too."""
    if post.message.author is None or post.at - post.speaker.first_at > SPOKE_BEFORE:
        return False
    has_settled = DAY <= post.member_for < math.inf
    return post.member_for < JUST_JOINED or post.account_age < (
        WEEK if has_settled else NEW_ACCOUNT
    )


def _links_to_a_shop(post: Context) -> bool:
    unknown = (link for link in post.reading.links if link.standing == "unknown")
    return any(_SHOP.search(f"{link.host}{link.path}".lower()) for link in unknown)
