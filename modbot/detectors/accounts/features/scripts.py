"""Scripts: the same few texts, sent again and again with small changes."""

import re
from collections import Counter
from collections.abc import Sequence
from math import nan

from modbot.detectors.accounts.features.adverts import gist, is_pitch
from modbot.detectors.accounts.features.feature import Feature
from modbot.detectors.accounts.record import Post
from modbot.detectors.rules import Rule

FEATURES = (
    Feature("own_posts", "Posts that are not reposts"),
    Feature("scripted", "Posts that follow a script"),
    Feature("scripted_pitches", "Scripted posts that advertise"),
    Feature("script_recipients", "Accounts that got a scripted post"),
    Feature("script_communities", "Communities that got a scripted post"),
    # No longer measured, but stored features keep its place.
    Feature("pitches", "Posts that advertise"),
    Feature("communities", "Communities that it posts in"),
)
# A script is this many posts with the same text, among the newest so many.
_COPIES, _WINDOW = 3, 50
# The shares of posts with phrases in common from which there may be a script, or a feed of adverts.
_ECHOES, _FEED = 0.3, 0.6
# Anybody repeats something shorter, unless it carries an advert.
_FEWEST_LETTERS, _FEWEST_LETTERS_BESIDE_A_LINK = 25, 12
COURTESY = Rule("accounts", "courtesy", "Thanks and greetings, however often sent, are no script.")
HELP_LINK = Rule("accounts", "help_link", "A link to a reference, in a community, is no script.")
_MENTION, _ADDRESS = re.compile(r"@\w+"), re.compile(r"^(?:@\w+\s*)*")


def near_copies(posts: Sequence[Post], copies: int = 2) -> list[Post]:
    """The posts of which there are this many, whatever their links, names and numbers."""
    from modbot.detectors.text.likeness import same_text

    marks = [gist(post.text or "").marks for post in posts[:_WINDOW]]
    counts, common = Counter(marks), set()
    for ours in counts:
        found = 0
        if any((found := found + n * same_text(ours, its)) >= copies for its, n in counts.items()):
            common.add(ours)
    return [post for post, mark in zip(posts, marks, strict=False) if mark in common]


def scripted(posts: Sequence[Post], fired: set[Rule] | None = None) -> list[Post]:
    """`fired` is given the rules that spared any post."""
    found = []
    for post in near_copies(posts, _COPIES):
        said = gist(post.text or "")
        helps = post.subreddit and said.refers and not said.leads_away
        sparing = {
            rule for rule in [COURTESY] * said.is_courtesy + [HELP_LINK] * bool(helps) if rule
        }
        fewest = _FEWEST_LETTERS_BESIDE_A_LINK if said.leads_away else _FEWEST_LETTERS
        if said.is_pitch or (not sparing and said.letters >= fewest):
            found.append(post)
        elif fired is not None:
            fired |= sparing
    return found


def script_features(posts: Sequence[Post], echoes: float, fired: set[Rule]) -> Sequence[float]:
    """From the account's own posts. `echoes` is the share that have phrases in common."""
    posts = posts[:_WINDOW]
    found = scripted(posts, fired) if _is_worth_reading(posts, echoes) else []
    pitches = [is_pitch(post) for post in found]
    return (
        *(len(posts), len(found), sum(pitches)),
        *(_recipients(found, pitches), len(_communities(found)), nan),
        len(_communities(posts)) or nan,
    )


def _is_worth_reading(posts: Sequence[Post], echoes: float) -> bool:
    """Reading posts one by one is slow. A script matters only if it is sent to people, or sells."""
    if not echoes >= _ECHOES or len(posts) < _COPIES:
        return False
    sent = sum(bool(p.subreddit or p.is_reply or (p.text or "").startswith("@")) for p in posts)
    return sent >= _ECHOES * len(posts) or (echoes >= _FEED and any(map(is_pitch, posts[:_COPIES])))


def _communities(posts: Sequence[Post]) -> set[str]:
    return {post.subreddit for post in posts if post.subreddit}


def _recipients(posts: Sequence[Post], pitches: list[bool]) -> int:
    """Posts that name somebody whom no earlier one named, or reply without saying to whom."""
    named: set[str] = set()
    count = 0
    for post, sells in zip(posts, pitches, strict=True):
        text = (post.text or "").lower()
        # Apps sign people's posts with names too, so only an advert's count.
        mentions = set(_MENTION.findall(text if sells else _ADDRESS.findall(text)[0]))
        count += bool(mentions - named) if mentions else bool(post.is_reply and not post.subreddit)
        named |= mentions
    return count
