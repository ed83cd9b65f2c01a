"""The kinds of evidence, and of answers that accuse nobody."""

from typing import Literal, NamedTuple

# Each is a function in `accusations`.
Rule = Literal[
    "findings",
    "ticket",
    "matches",
    "sighting",
    "copying",
    "amplifying",
    "campaign",
    "scamming",
    "impersonating",
]


class Kind(NamedTuple):
    words: str
    # Turns evidence of this kind into an accusation.
    rule: Rule | None = None
    # Up to five letters, for a narrow list. Only a kind that a case can have has one.
    short: str = ""
    # Whether one shared event makes a ring. Otherwise accounts must meet again and again.
    ties_ring: bool = False
    # Whether members are at risk now, so that its alert skips the budget.
    urgent: bool = False


KINDS = {
    "stomp": Kind("Bots beating bots", "matches", "stomp"),
    "funnel": Kind("Kill farming", "matches", "farm"),
    "feeder": Kind("Feeding", "matches", "feed"),
    "idle": Kind("Idle lobby", "matches", "idle"),
    "marathon": Kind("A long honest game", "matches"),
    "unusual": Kind("An unusual match", "matches"),
    "bot": Kind("Likely bot", "sighting", "bot"),
    "declared": Kind("Declared bot", None, "self"),
    "copy": Kind("Copied text", "copying", "copy"),
    "amplify": Kind("Mutual amplification", "amplifying", "boost", ties_ring=True),
    "campaign": Kind("Spam campaign", "campaign", "spam", ties_ring=True, urgent=True),
    "scam": Kind("Scam", "scamming", "scam", urgent=True),
    "raid": Kind("Raid", "campaign", "raid", ties_ring=True, urgent=True),
    "sale": Kind("Boosting, accounts or cheats for sale", "scamming", "sale", urgent=True),
    "advert": Kind("Advert", "scamming", "ad", urgent=True),
    "cross_post": Kind("Cross-post", "scamming", "cross", urgent=True),
    "impostor": Kind("Imitates the community", "impersonating", "fake", urgent=True),
    "changed_hands": Kind("May have changed hands", "findings", "hands"),
    "boosted": Kind("Possible boost", "findings", "lent"),
    "smurf": Kind("Possible smurf", "findings", "smurf"),
    "bot_levelled": Kind("Looks bot-levelled", "findings", "level"),
    "feeding": Kind("Repeated feeding", "findings", "feeds"),
    "abandons": Kind("Many abandons", "findings", "quits"),
    "sandbagging": Kind("Possible sandbagging", "findings", "sinks"),
    "rank_mismatch": Kind("MMR does not fit", "findings", "mmr"),
    "over_rank": Kind("Over the cap", "findings", "cap"),
    "private": Kind("Private history", "findings", "hides"),
    "duplicate": Kind("Claimed twice", "findings", "twice"),
    "ticket": Kind("Flagged league game", "ticket", "match"),
    "lineup": Kind("Wrong players in a league game", "ticket", "team"),
    "ineligible": Kind("Should not have played", "ticket", "rules"),
    "ringer": Kind("Possible ringer", "ticket", "proxy"),
    "barred": Kind("Barred"),
    "few_games": Kind("Too few games"),
    "inactive": Kind("Too few recent games"),
    "unreadable": Kind("Cannot be read"),
    "unavailable": Kind("Not available"),
    "confirmed": Kind("Confirmed by a moderator"),
    "inconclusive": Kind("Not enough to accuse"),
    "unflagged": Kind("Not flagged"),
    "unknown": Kind("Cannot tell"),
}
CASE_KINDS = [name for name, kind in KINDS.items() if kind.short]


def kind_words(name: str) -> str:
    return KINDS[name].words if name in KINDS else name
