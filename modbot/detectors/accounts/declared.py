"""Accounts that say themselves that they are automated."""

import re

from modbot.detectors.accounts.conventions import POST, SITE
from modbot.detectors.accounts.record import Profile

# "bot" as a word of its own at the end of a name: "news_bot", "NewsBot", "News Bot 2".
# "DeathBot9" is how players name themselves.
_IN_NAME = re.compile(
    r"(?:[\W_](?i:bot)\d*|(?<=[a-z\d])(?:Bot|BOT)|[^\x00-\u2fff]bot)(?:[\W_][\W\d_]*)?$"
    r"|[(\[](?i:automated)[)\]]"
)
_DENIED_IN_NAME = re.compile(
    r"(?:^|[\W_]|(?<=[a-z])(?=[A-Z])|i'?m)"
    r"(?i:(?:not|no|non|never|aint|anti|isnt)[\W_]*(?:an?[\W_]*(?:[a-z]+[\W_]*)?)?bot)"
    r"|(?i:(?:^|[\W_])(?:le|de|van|der|mid|top|adc|go|or)[\W_]+bot)"
)
_START = r"(?:^\W*|[.!|•·:;(\[\n]\s*|\s[-–—]\s)"
_KIND = (
    rf"(?:(?:{SITE}|little|simple|small|friendly|tiny|silly|automated|automatic|unofficial"
    r"|experimental|markov|news|retweet|rt|art|quote|image|generative|helpful|humble|\w+ly) ){0,3}"
)
_BOT = rf"#?{SITE}?bot\b"
_NOT_AS_ADJECTIVE = (
    r"(?![ -](?:lane|main|maker|make|builder|dev|hunt|kill|block|farm|research|creator|master"
    r"|enthusiast|lover|hater|free|detect|wrangler|herder|framework|platform|compan|or\b))(?!\?)"
)
_IN_DESCRIPTION = "|".join(
    [
        rf"\b(?:i am|i'm|i’m|im|this is|this account is) (?:just |only )?an? {_KIND}{_BOT}"
        + _NOT_AS_ADJECTIVE,
        rf"{_START}(?:just )?(?:an? |the |this ){_KIND}{_BOT}{_NOT_AS_ADJECTIVE}",
        rf"{_START}{_KIND}{_BOT} (?:by|that|which|who|made|created|built|for|account|run"
        rf"|{POST}\w*)\b",
        rf"{_START}(?:(?:this is |i am |i'm )?an? )?(?:fully )?automated "
        rf"(?:[\w-]+ ){{0,2}}(?:(?:account|feed|{POST}s|updates|alerts|bot)\b|by @)",
        rf"{_START}(?:an? |the )?(?:un)?official (?:\w+ ){{0,5}}{_BOT}{_NOT_AS_ADJECTIVE}",
        r"^bot[.!:]|[(\[](?:bot|automated)[)\]]",
        rf"\b(?:this account is|{POST}s are) (?:fully )?automated\b",
        r"\b(?:soy|sou|sono|je suis|ich bin) (?:un|um|ein) bot\b",
        rf"{_START}cuenta automatizada",
        r"botです",
    ]
)
_DOUBTED = re.compile(
    r"\b(?:not|no|never|nor|if|whether|think|thinks|thought|say|says|said|maybe|apparently)\b"
    r"[^.!|\n]*$"
)
_HINT = re.compile(r"bot(?![a-z])|automat")
_LONGEST = 500


def declaration(profile: Profile) -> str | None:
    """Where the account says that it is automated: "name", "description" or nowhere.

    Only a description counts as a declaration, since people are called Bot too.
    """
    handle, name = profile.screen_name or "", profile.name or ""
    everything = f"{handle} {name} {profile.description}".lower()
    if not ("bot" in everything or "automat" in everything) or not _HINT.search(everything):
        return None
    description = (profile.description or "")[:_LONGEST].lower()
    for match in re.finditer(_IN_DESCRIPTION, description) if _HINT.search(description) else ():
        if not _DOUBTED.search(description[: match.start() + 1]):
            return "description"
    if "not a bot" in everything:
        return None
    names = (handle[:_LONGEST], name[:_LONGEST])
    if any(map(_IN_NAME.search, names)) and not any(map(_DENIED_IN_NAME.search, names)):
        return "name"
    return None
