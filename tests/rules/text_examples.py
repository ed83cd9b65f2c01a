"""The rules about links and wording."""

from tests.detectors.messages.support import SCAM
from tests.rules.example import Example
from tests.rules.message_examples import LOOKALIKE, last, one

BLOCKED = {"blocked_domains": ("bad.example",), "blocked_phrases": ("cheap boost",)}
ADVERT = "My commissions are open, I draw logos, banners and emotes, DM me for my portfolio"

EXAMPLES = {
    "wording": Example(last(one(SCAM)), last(one("the new patch notes https://news.example/a"))),
    "advert_wording": Example(last(one(ADVERT)), last(one("I drew our team's logo last night"))),
    "lookalike": Example(last(one(LOOKALIKE)), last(one("https://boat-tours.example/"))),
    "risky_link": Example(
        last(one("https://bit.ly/a"), points_needed=0.25), last(one("https://a.example/b"))
    ),
    "masked_link": Example(
        last(one("[steam.tv/a](https://b.example)")), last(one("[notes](https://b.example)"))
    ),
    "blocked_domain": Example(
        last(one("https://bad.example"), **BLOCKED), last(one("https://notbad.example"), **BLOCKED)
    ),
    "blocked_phrase": Example(
        last(one("cheap boost"), **BLOCKED), last(one("cheap booster"), **BLOCKED)
    ),
    "warning": Example(last(one(f"careful, {LOOKALIKE} is a scam")), last(one(LOOKALIKE))),
    "only_named": Example(last(one("hm, stearncommunity.example")), last(one(f"hm, {LOOKALIKE}"))),
    "no_lure": Example(
        last(one(f"we were talking about {LOOKALIKE} at lunch")), last(one(f"free {LOOKALIKE}"))
    ),
}
