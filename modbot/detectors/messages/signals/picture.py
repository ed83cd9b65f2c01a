"""What a message's pictures say, once they have been read."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from modbot.detectors.campaigns.memory import Memory
from modbot.detectors.messages.context import Community, Context
from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.messages.result import ENOUGH, SURE, Fact
from modbot.detectors.pictures.likeness import same_picture
from modbot.detectors.pictures.record import Picture
from modbot.detectors.rules import Rule
from modbot.detectors.text.links import defanged
from modbot.text import plain

PICTURE = Rule("messages", "picture", "A picture's words are like those of known scam pictures.")
PICTURE_TEXT = Rule("messages", "picture_text", "A picture's words would count in a message.")
QR_LINK = Rule("messages", "qr_link", "A QR code holds a link that would count in a message.")
QR_LOGIN = Rule("messages", "qr_login", "A QR code signs a stranger in as whoever scans it.")
BLOCKED_PICTURE = Rule("messages", "blocked_picture", "It shows a blocked picture, or a near copy.")
CHAT_CAPTURE = Rule(
    "messages", "chat_capture", "Spares what others said in a screenshot of a chat."
)

# The model's log-odds at which a picture is read in full, starts to count, and is enough alone.
SUSPECT, FAINT, PLAIN = -3.5, -2.5, 0.0
MOST = 1.5 * ENOUGH
# One misread letter turns a real address into a look-alike.
MISREAD_RULES, MISREAD_SHARE = ("lookalike", "risky_link"), 0.5

# The time beside a speaker's name: "Today at 2:47", "heute um 18:26 Uhr", "10:12 AM", "Pat 14:05".
# A computer's own clock names the weekday or the month.
_STAMP = re.compile(
    r"^(?!.*\b(?:mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b)"
    r"(?:.{0,50}[^\W\d] *(?:[\d./]{8,10},? ?)?\d\d?:\d\d|\d\d?:\d\d.?[AP]M).{0,4}$",
    re.IGNORECASE | re.MULTILINE,
)
_ADDRESS = re.compile(r"\w+(?:\.[^\W\d]\w+)+")
_LOGIN = re.compile(r"(?:discord(?:app)?\.com/ra|s\.team/q)/", re.IGNORECASE)


def signal(post: Context) -> Iterator[Fact]:
    """Of the picture that counts the most."""
    if post.message.pictures:
        found = ([each for each in _signs(p, post) if each.rule] for p in post.message.pictures)
        yield from max(found, key=_points)


def is_suspect(words: str, community: Community) -> bool:
    """Whether a skim gives any cause to read the rest."""
    text, model = _as_message(words, community, Memory()), community.picture_model
    return bool(text.facts or text.reading.leads_away or (model and model.score(words) > SUSPECT))


def _signs(picture: Picture, post: Context) -> Iterator[Fact]:
    blocked = post.community.settings.blocked_pictures
    if picture.hash and any(same_picture(picture.hash, each) for each in blocked):
        reason = "Shows a picture that the moderators have blocked."
        yield Fact(BLOCKED_PICTURE, SURE, reason, sure=True, basis="list")
    stamp = _STAMP.search(picture.words) if CHAT_CAPTURE else None
    # In a chat the time comes before what is said, and on a receipt after it.
    if stamp and stamp.start() < len(picture.words) / 2:
        yield Fact(CHAT_CAPTURE, 0, "A picture shows a chat, whose words are somebody else's.")
        return
    yield from _said(picture.words, post)
    for code in picture.codes:
        # The real sign-in page also asks for a password.
        if _LOGIN.search(code) and "password" not in picture.words.lower():
            reason = "A QR code in a picture lets a stranger into the account of whoever scans it."
            yield Fact(QR_LOGIN, SURE, reason, "scam")
        for fact in _as_message(code, post.community, post.memory).facts:
            yield replace(fact, rule=QR_LINK, reason=f"In a QR code: {fact.reason}", sure=False)


def _said(words: str, post: Context) -> Iterator[Fact]:
    if not (words and (model := post.community.picture_model)):
        return
    points = min(MOST, ENOUGH * (model.score(words) - FAINT) / (PLAIN - FAINT))
    text = _as_message(words, post.community, post.memory)
    if points >= 0.1:
        lines = " … ".join(plain(line, 90) for line in model.telling_lines(words))
        lines = _ADDRESS.sub(lambda address: defanged(address[0]), lines)
        degree = "like" if points >= ENOUGH else "somewhat like"
        sites = [defanged(link.host) for link in text.reading.links if link.standing == "unknown"]
        named = f" It names {sites[-1]}." if sites else ""
        reason = f"A picture reads {degree} a known scam: “{lines}”{named}"
        yield Fact(PICTURE, points, reason, "scam")
    for fact in text.facts:
        if fact.basis == "list" or not text.warns:
            share = MISREAD_SHARE if fact.rule.name in MISREAD_RULES else 1
            reason = f"In a picture: {fact.reason}"
            yield Fact(PICTURE_TEXT, fact.points * share, reason, fact.category, basis=fact.basis)


def _as_message(text: str, community: Community, memory: Memory) -> Context:
    # Imported here, since the detector gathers this signal too.
    from modbot.detectors.messages.detector import context_of, weigh

    weigh(post := context_of(ChatMessage("", "", text), community, memory))
    return post


def _points(facts: list[Fact]) -> tuple[float, int]:
    return sum(fact.points for fact in facts if fact.category != "advert"), len(facts)
