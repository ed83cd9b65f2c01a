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
    if not copies:
        return
    # How long ago each channel got its copy, the latest first.
    ages = sorted({s.message.channel: abs(post.at - s.at) for s in (*copies, this)}.values())
    by_hand = post.message.forwarded and len(ages) <= FORWARDED_AT_ONCE
    also = tuple(copies)

    def reason_at(pace: Pace) -> str | None:
        channels = 0 if by_hand else _channels(ages, pace)
        return _reason(this, copies, channels, ages[channels - 1]) if channels else None

    plainly = _reason(this, copies, len(ages), ages[-1])
    if BURST and _is_bait(post, len(ages)) and (reason := reason_at(SCRIPT_PACE)):
        sure = _is_payload(post) and not post.warns and bool(reason_at(SURE_PACE))
        yield Fact(BURST, SURE if sure else ENOUGH, reason, None, sure, "conduct", also)
    elif reason := reason_at(FLOOD_PACE):
        yield Fact(FLOOD, ENOUGH, reason, "raid", basis="conduct", also=also)
    elif reason := reason_at(SUSPECT_PACE):
        yield Fact(REPEATED, ENOUGH / 2, reason, "scam", also=also)
    is_slight = len(post.words) < MIN_WORDS and not (post.reading.links or post.message.attachments)
    if len(ages) >= CHANNELS and not (is_slight or post.warns):
        yield Fact(CROSS_POST, ENOUGH, plainly, "cross_post", basis="conduct", also=also)


def _channels(ages: Sequence[float], pace: Pace) -> int:
    """The most channels that were reached at this pace, or 0."""
    for channels in range(len(ages), 1, -1):
        each = ages[channels - 1] / (channels - 1)
        if any(channels >= least and each <= seconds for least, seconds in pace):
            return channels
    return 0


def _is_payload(post: Context) -> bool:
    """Whether it holds a file, or an unfamiliar link to click that is no invite."""
    links = (link for link in post.reading.links if link.clickable)
    return bool(post.message.attachments) or any(
        link.standing not in ("known", "invite") for link in links
    )


def _is_bait(post: Context, channels: int) -> bool:
    """A call for players may hold an invite or ask for a message, but goes to few channels."""
    reading = post.reading
    lures = reading.offers or reading.pings_everyone or channels > CHANNELS
    return _is_payload(post) or (reading.leads_away and lures and not post.warns)


def _reason(this: Sent, copies: Sequence[Sent], channels: int, seconds: float) -> str:
    if this.reading.words and all(map(this.says_the_same, copies)):
        thing = "the same message"
    else:
        thing = "the same attachment" if this.message.attachments else "the same link"
    return (
        f"Posted {thing} in {channels} channels within {count(max(1, round(seconds)), 'second')}."
    )
