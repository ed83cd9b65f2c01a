"""One account posting the same thing in several channels."""

from collections.abc import Iterator, Sequence

from modbot.detectors.messages.context import Context
from modbot.detectors.messages.recent import Sent
from modbot.detectors.messages.result import ENOUGH, SURE, Fact
from modbot.detectors.rules import Rule
from modbot.units import count

BURST = Rule("messages", "burst", "A link or a file goes to several channels at a script's pace.")
FLOOD = Rule("messages", "flood", "Any message goes to four channels at a script's pace.")
REPEATED = Rule(
    "messages", "repeated", "Two channels at once, or five at any pace, add to other signs."
)
CROSS_POST = Rule("messages", "cross_post", "It is in three channels within two minutes.")

# Channels, and the most seconds for each. A hand needs four seconds, and soon tires.
SCRIPT_PACE = ((3, 2.0), (4, 3.0), (6, 5.0))
SURE_PACE = ((3, 2.0), (6, 3.0))
# A sentence with nothing to gain from may be pasted quickly. Then, these in their place.
PLAIN_PACES = ((3, 1.0), *SCRIPT_PACE[1:]), ((3, 1.0), *SURE_PACE[1:])
FLOOD_PACE = ((4, 2.0), (6, 3.0))
SUSPECT_PACE = ((2, 2.0), (5, 30.0))
CHANNELS = 3
# Fewer are a greeting.
MIN_WORDS = 5
# One tap forwards a message to as many channels as this.
FORWARDED_AT_ONCE = 5

Pace = tuple[tuple[int, float], ...]


def signal(post: Context) -> Iterator[Fact]:
    if not post.recent or post.is_cleared:
        return
    this = Sent(post.message, post.at, post.reading)
    elsewhere = [sent for sent in post.recent if sent.message.channel != post.message.channel]
    copies = [sent for sent in elsewhere if this.is_copy_of(sent)]
    # A script may change its pictures' bytes, and its words, for every channel.
    files = (
        [sent for sent in elsewhere if sent.message.has_files] if this.message.has_files else copies
    )
    if not (copies or files):
        return
    channels = len({sent.message.channel for sent in (this, *copies)})
    script_pace, sure_pace = PLAIN_PACES if _is_plain(post) else (SCRIPT_PACE, SURE_PACE)
    if BURST and _is_bait(post, channels) and (found := _at_pace(this, files, script_pace)):
        sure = _is_payload(post) and not post.warns and bool(_at_pace(this, files, sure_pace))
        yield Fact(BURST, SURE if sure else ENOUGH, found[0], None, sure, "conduct", found[1])
    elif found := _at_pace(this, copies, FLOOD_PACE):
        yield Fact(FLOOD, ENOUGH, found[0], "raid", basis="conduct", also=found[1])
    elif found := _at_pace(this, copies, SUSPECT_PACE):
        yield Fact(REPEATED, ENOUGH / 2, found[0], "scam", also=found[1])
    is_slight = len(post.words) < MIN_WORDS and not (post.reading.links or this.message.has_files)
    if channels >= CHANNELS and not (is_slight or post.warns):
        reason = _reason(this, copies)
        yield Fact(CROSS_POST, ENOUGH, reason, "cross_post", basis="conduct", also=tuple(copies))


def _at_pace(this: Sent, others: list[Sent], pace: Pace) -> tuple[str, tuple[Sent, ...]] | None:
    """A reason and the messages that it is about, for the most channels reached at this pace."""
    others = sorted(others, key=lambda sent: -abs(this.at - sent.at))
    nearest = {sent.message.channel: abs(this.at - sent.at) for sent in others}
    for gaps, age in reversed(list(enumerate(sorted(nearest.values()), 1))):
        if this.message.forwarded and gaps < FORWARDED_AT_ONCE:
            return None
        if any(gaps + 1 >= least and age / gaps <= seconds for least, seconds in pace):
            within = [sent for sent in others if abs(this.at - sent.at) <= age]
            return _reason(this, within), tuple(within)
    return None


def _is_payload(post: Context) -> bool:
    """Whether it holds a file, or an unfamiliar link to click that is no invite."""
    links = (link for link in post.reading.links if link.clickable)
    return post.message.has_files or any(link.standing not in ("known", "invite") for link in links)


def _is_plain(post: Context) -> bool:
    if post.message.has_files or len(post.words) < MIN_WORDS:
        return False
    return not (post.lures or post.reading.offers or post.points >= ENOUGH / 2)


def _is_bait(post: Context, channels: int) -> bool:
    """A call for players may hold an invite or ask for a message, but goes to few channels."""
    reading = post.reading
    lures = reading.offers or reading.pings_everyone or channels > CHANNELS
    return _is_payload(post) or (reading.leads_away and lures and not post.warns)


def _reason(this: Sent, others: Sequence[Sent]) -> str:
    if not all(map(this.is_copy_of, others)):
        thing = "attachments"
    elif this.reading.words and all(map(this.says_the_same, others)):
        thing = "the same message"
    else:
        thing = "the same attachment" if this.message.attachments else "the same link"
    times = [sent.at for sent in (this, *others)]
    channels = len({sent.message.channel for sent in (this, *others)})
    took = count(max(1, round(max(times) - min(times))), "second")
    return f"Posted {thing} in {channels} channels within {took}."
