"""What a message's pictures say, once they have been read."""

import math
import re
from collections.abc import Iterator

from msgspec.structs import replace

from modbot.detectors.campaigns.memory import Memory
from modbot.detectors.messages.context import Community, Context
from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.messages.result import ENOUGH, SURE, Fact
from modbot.detectors.messages.signals import wording
from modbot.detectors.pictures.likeness import same_picture
from modbot.detectors.pictures.record import Picture
from modbot.detectors.rules import Rule
from modbot.detectors.text.links import defanged
from modbot.text import plain

PICTURE = Rule("messages", "picture", "A picture's words are like those of known scam pictures.")
PICTURE_TEXT = Rule(
    "messages", "picture_text", "A picture shows a link or phrase that would count."
)
QR_LINK = Rule("messages", "qr_link", "A QR code holds a link that would count in a message.")
QR_LOGIN = Rule("messages", "qr_login", "A QR code signs a stranger in as whoever scans it.")
BLOCKED_PICTURE = Rule("messages", "blocked_picture", "It shows a blocked picture, or a near copy.")
CHAT_CAPTURE = Rule(
    "messages", "chat_capture", "Spares what others said in a screenshot of a chat."
)

# The log-odds at which a picture starts to count, and is enough alone.
FAINT, PLAIN = -2.5, 0.0
MOST = 1.5 * ENOUGH
# Two models that agree are surer than either, by this much.
AGREEMENT = 0.75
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
    text = _as_message(words, community, Memory())
    return bool(text.facts or text.reading.leads_away) or _odds(words, text) > FAINT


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
    text = _as_message(words, post.community, post.memory)
    points = min(MOST, ENOUGH * (_odds(words, text) - FAINT) / (PLAIN - FAINT))
    if points >= wording.LEAST:
        lines = " … ".join(plain(line, 90) for line in model.telling_lines(words))
        lines = _ADDRESS.sub(lambda address: defanged(address[0]), lines)
        degree = "like" if points >= ENOUGH else "somewhat like"
        is_sale = text.odds["sale"] > 0 and model.score(words) < FAINT
        known = "an offer of boosting, accounts or cheats" if is_sale else "a known scam"
        sites = [defanged(link.host) for link in text.reading.links if link.standing == "unknown"]
        named = f" It names {sites[-1]}." if sites else ""
        reason = f"A picture reads {degree} {known}: “{lines}”{named}"
        yield Fact(PICTURE, points, reason, "sale" if is_sale else "scam")
    for fact in text.facts:
        if fact.basis == "list" or not text.warns:
            share = MISREAD_SHARE if fact.rule.name in MISREAD_RULES else 1
            reason = f"In a picture: {fact.reason}"
            yield Fact(PICTURE_TEXT, fact.points * share, reason, fact.category, basis=fact.basis)


def _odds(words: str, text: Context) -> float:
    """The wording model knows more scams, but takes a game's rewards or a poster for one.

    So it counts only together with the picture model, which has seen those.
    """
    model = text.community.picture_model
    own = model.score(words) if model else -math.inf
    if text.warns or len(text.reading.words) < wording.MIN_WORDS:
        return own
    return max(own, (own + text.odds["harm"]) / 2 + AGREEMENT)


def _as_message(text: str, community: Community, memory: Memory) -> Context:
    """With the facts that it would have as a message, apart from its wording."""
    # Imported here, since the detector gathers this signal too.
    from modbot.detectors.messages.detector import context_of, weigh

    weigh(post := context_of(ChatMessage("", "", text), community, memory))
    post.facts = [f for f in post.facts if f.rule not in (wording.WORDING, wording.ADVERT)]
    return post


def _points(facts: list[Fact]) -> tuple[float, int]:
    return sum(fact.points for fact in facts), len(facts)
