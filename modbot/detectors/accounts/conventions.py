"""What is particular to the sites that accounts are on. No other detector file names one.

A model carries its own `Reading`, so it can judge accounts from any site.
"""

from msgspec import Struct


class Reading(Struct, frozen=True):
    """How a model reads an account."""

    # The site's name, for the model card.
    title: str = ""
    most_texts: int = 200
    # Pairs of old and new text, replaced before any measure is taken.
    replacements: tuple[tuple[str, str], ...] = ()
    # Whether posts are paid for, so that they are fetched only while the verdict is in doubt.
    priced: bool = True
    # Whether under five posts can convict, as one with a bot's footer does. They never clear.
    few_posts_convict: bool = False


# What a new model is given, and what a model in format 1, which stores none, was fitted with.
_READINGS = {
    "x": Reading("X"),
    "reddit": Reading(
        "Reddit",
        # Comments are long, and this many are enough to show a template.
        most_texts=25,
        # Some collectors of comments drop these, so none of them may count as evidence.
        replacements=(*((old, "") for old in ("\n", '"', "“", "”", "&#x200B;")), ("&nbsp;", " ")),
        priced=False,
        few_posts_convict=True,
    ),
}
# Here `profile.name` is the handle. Elsewhere it is a display name, which anybody can take.
NAME_IS_HANDLE = frozenset({"reddit"})
COMMUNITY_PREFIX = "r/"
LINK_WRAPPER = "t.co"
# Links to these hide where they lead, or are a site's own pictures and quotes.
OWN_DOMAINS = frozenset({"t.co", "x.com", "twitter.com", "pic.x.com", "pic.twitter.com"})

# The rest are parts of regular expressions, in lower case.
SITE = "(?:twitter|reddit|discord|x)"
POST = "(?:post|comment|tweet|message|submission|content|reply|text)"
# Where the filler of tools that overwrite old posts links to.
FILLER_HOSTS = (
    r"redact|power-?delete|shreddit|ereddicator|reddit|redd\.it|github|codepen|greasyfork"
    r"|userscripts|chrome(?:webstore)?\.google|mozilla|tampermonkey|lemmy|kbin|voat"
)
# Where people who wipe their posts say that they have gone.
REFUGES = "(?:lemmy|kbin|fediverse|tildes|mastodon)"
OVERWRITING_TOOLS = (
    r"redact(?:\.dev)?|power ?delete ?suite|shreddit|ereddicator|reddit ?(?:overwrite|wipe|nuker)"
    r"|nuke ?reddit(?: ?history)?|social ?amnesia|redust|unpost|tweet ?deleter?|undiscord"
)


def reading_for(platform: str) -> Reading:
    return _READINGS.get(platform) or Reading(platform.capitalize())
