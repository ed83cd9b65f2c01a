"""Whether a text pushes what it shows, warns of it, or only names it."""

import re
from typing import Literal

from modbot.detectors.messages.phrases import LINK, phrase
from modbot.detectors.text.reading import LINK_SIGN, Reading

# "alarm" tells readers to keep away, or calls it a scam. "caution" only has a warning word, or a
# question. "mixed" has one too, but urges the link. "mention" has nothing that can be clicked.
Stance = Literal["alarm", "caution", "mixed", "mention", "plain"]
WARNINGS = ("alarm", "caution")
# How far from a link a command is still about that link.
NEAR_WORDS = 6
SENTENCE_WORDS = 5

_TOKEN = re.compile(r"\w+(?:'\w+)?|[$€£]|[.,;!?\n。]")
_BREAK = re.compile(r" ?[.,;!?\n。] ?")
# As in "do not, under any circumstances, click".
_ASIDE = re.compile(r"\b(not|never|don'?t) , (?:\w+ ){1,5},")
_POINTING = re.compile(rf"(?:(?:here|now|at|link|тут|здесь|aqui|hier|ici|dito) )*{LINK}$")


def stance_of(reading: Reading) -> Stance:
    # A hidden link is not how anyone shows a scam to others.
    if any(link.shown and link.standing != "known" for link in reading.links):
        return "plain"
    stance, lures = _read(reading.text)
    if stance == "caution" and reading.pings_everyone and reading.has_live_link:
        return "mixed"
    only_named = reading.has_unfamiliar_link and not reading.has_live_link
    if stance == "plain" and only_named and not (lures or reading.asks_for_contact):
        return "mention"
    return stance


def only_tells(reading: Reading) -> bool:
    """Whether it is a sentence about its link, with no offer, command or threat."""
    text = " ".join(reading.words)
    pushes = reading.pings_everyone or any(link.shown for link in reading.links)
    lures = _holds(text, "offers", "urges", "threatens")
    return len(reading.words) >= SENTENCE_WORDS and not (pushes or lures)


def offers_something(reading: Reading, in_links: bool = True) -> bool:
    """Whether it holds out a prize or makes a threat."""
    text = " ".join([*reading.words, *(link.path.lower() for link in reading.links if in_links)])
    return _holds(text, "offers", "threatens")


def _holds(text: str, *kinds: str) -> bool:
    return any(phrase(kind).search(text) for kind in kinds)


def _read(text: str) -> tuple[Stance, bool]:
    """The stance of the words alone, and whether they hold a lure."""
    text = " ".join(_TOKEN.findall(text.replace(LINK_SIGN, f" {LINK} ")))
    text = phrase("denies").sub("ok", _ASIDE.sub(r"\1", text))
    alarms = _holds(text, "forbids", "condemns")
    if not (alarms or phrase("cautions").search(text)):
        return "plain", _holds(text, "offers", "urges")
    own = text[: found.start()] if (found := phrase("reports").search(text)) else text
    if _urges(own) or _opens_with_offer(own) or (not alarms and phrase("threatens").search(own)):
        return "mixed", True
    return "alarm" if alarms else "caution", False


def _opens_with_offer(text: str) -> bool:
    """The lure comes first and whole, and the warning words are tacked on after its link."""
    before, link, after = text.partition(LINK)
    lead = " ".join(before.split()[:2])
    warns_first = _holds(before, "forbids", "condemns", "cautions")
    is_about_it = phrase("condemns").match(after.strip(" ,")) or after.rstrip().endswith("?")
    return bool(link and phrase("offers").search(lead) and not warns_first and not is_about_it)


def _urges(text: str) -> bool:
    clauses = [clause.strip() for clause in _BREAK.split(text) if clause.strip()]
    for number, clause in enumerate(clauses):
        if LINK not in clause or phrase("condemns").search(clause, clause.index(LINK)):
            continue
        if number and _POINTING.match(clause):
            clause = f"{clauses[number - 1]} {clause}"
        if phrase("forbids").search(clause):
            continue
        if phrase("vouches").search(clause):
            return True
        command = next((c for c in phrase("urges").finditer(clause) if _is_near(c)), None)
        if command and not _is_hedged(clause[: command.start()].split()):
            return True
    return False


def _is_hedged(lead: list[str]) -> bool:
    """As in "I tried to log in at", or in "if you opened it, change your password"."""
    return bool(phrase("hedges").search(" ".join(lead if LINK in lead else lead[-3:])))


def _is_near(command: re.Match[str]) -> bool:
    """Shortly before the link, or straight after it."""
    before, after = command.string[: command.start()], command.string[command.end() :]
    return before.endswith(f"{LINK} ") or LINK in after.split(maxsplit=NEAR_WORDS + 1)[:NEAR_WORDS]
