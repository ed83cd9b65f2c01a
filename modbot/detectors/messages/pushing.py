"""What the campaign tracker needs to know of a judged post."""

import re

from modbot.detectors.campaigns.push import Origin, Push
from modbot.detectors.messages.context import Context
from modbot.detectors.messages.result import ENOUGH, MessageResult
from modbot.units import DAY

NEW_ACCOUNT = 30 * DAY
# Most of what flags a message alone is telling once several accounts say it together.
PITCH_POINTS = 0.6 * ENOUGH
_SHOP = re.compile(r"shop|store|product|merch|shirt|\b(?:ref|aff|tees?)\b")


def push_of(
    origin: Origin, author: str, post: Context, result: MessageResult
) -> Push[Origin] | None:
    """None for a post that could be part of no campaign."""
    reading = post.reading
    is_shown = (reading.leads_away or post.has_files) and not post.warns
    if not (result.flagged or is_shown):
        return None
    pitches = is_shown and (_is_suspect(result) or _links_to_a_shop(post))
    return Push(
        *(origin, author, post.at, post.marks, post.words),
        linked=reading.has_unfamiliar_link,
        pitches=pitches,
        is_new=post.account_age < NEW_ACCOUNT,
        flagged=result.flagged,
        facts=post.facts,
        excuses=post.excuses,
    )


def _is_suspect(result: MessageResult) -> bool:
    return result.flagged or (result.category is None and result.points >= PITCH_POINTS)


def _links_to_a_shop(post: Context) -> bool:
    unknown = (link for link in post.reading.links if link.standing == "unknown")
    return any(_SHOP.search(f"{link.host}{link.path}".lower()) for link in unknown)
