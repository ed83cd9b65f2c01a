"""Why an account looks automated, in facts that its owner could check and dispute."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from modbot.detectors.accounts import conduct
from modbot.detectors.accounts.conduct import (
    FEWEST_POSTS,
    FULL_POSTS,
    REPEAT_SHARE,
    TEMPLATE_SHARE,
    TIMER_SHARE,
)
from modbot.detectors.accounts.doubt import DOUBTS, QUIET_READER
from modbot.detectors.accounts.evidence import DECLARED_BOT, Evidence
from modbot.detectors.accounts.features.feature import Flags, Floats
from modbot.detectors.accounts.features.table import Columns
from modbot.detectors.accounts.features.wording import WINDOW

MOST_REASONS = 3
_SCRIPTS = (conduct.ADVERT_SCRIPT, conduct.ADVERT_FLOOD, conduct.MASS_SCRIPT)
# The rest say from where on a fact is worth giving as a reason. None of them changes a verdict.
_PROSE_WEIGHT, _PROSE_SHARE = 1, 0.2
_SEVERAL_POSTS, _FEED_SHARE = 3, 0.8
_SLEEPLESS_POSTS, _SLEEPLESS_SHARE = 50, 0.15
_BUSY_DAY, _FRANTIC_DAY, _FEWEST_DAYS = 50, 150, 2
_MANY_FRIENDS, _FRIENDS_A_FOLLOWER = 200, 5
_MASS_FRIENDS, _FRIENDS_A_DAY = 500, 10
_MANY_POSTS, _FEW_FRIENDS = 500, 10


class Finding(NamedTuple):
    # Which posts show it; see `examples`.
    kind: str
    rows: Flags
    sentence: Callable[..., str]
    # The sentence's arguments, each as a whole number.
    values: tuple[Floats, ...] = ()


def _finding(kind: str, rows: Flags, sentence: str, *values: Floats) -> Finding:
    return Finding(kind, rows, sentence.format, values)


def reasons_against(
    of: Columns, evidence: Evidence, suspects: Flags, accused: Flags
) -> tuple[list[tuple[str, ...]], list[Finding]]:
    """The strongest sentences for each suspect, and each finding with where it was said."""
    said: list[tuple[str, ...]] = [()] * len(suspects)
    room, used = suspects * MOST_REASONS, []
    for finding in _findings(of, evidence, accused):
        # A last resort is said only of the accused, and where nothing more exact was.
        wanted = accused & (room == MOST_REASONS) if finding.kind == "general" else room > 0
        chosen = finding.rows & wanted
        if len(rows := np.flatnonzero(chosen)):
            room -= chosen
            used.append(finding._replace(rows=chosen))
            numbers = [np.nan_to_num(v[rows]).round().astype(int).tolist() for v in finding.values]
            sentences = map(finding.sentence, *numbers) if numbers else iter(finding.sentence, None)
            for row, sentence in zip(rows.tolist(), sentences, strict=False):
                said[row] += (sentence,)
    return said, used


def _findings(of: Columns, evidence: Evidence, accused: Flags) -> Iterator[Finding]:
    def blames(*parts: str) -> Flags:
        """Where these parts lean to a bot. The baselines and a correction read everything."""
        leaning = [evidence.parts.get(part, evidence.weights) > 0 for part in parts]
        return np.asarray(np.any(leaning, axis=0) | (evidence.parts.get("community", 0) > 0))

    declared = "Declared bot: its description says that it is automated."
    yield _finding("", evidence.rows_of(DECLARED_BOT), declared)
    for rule, doubt in DOUBTS.items():
        # A reader who is flagged at a higher `bots_cost` may still be one.
        yield _finding("", evidence.rows_of(rule) & (~accused | (rule is QUIET_READER)), doubt)
    with_posts = (of.texts > 0) | (of.timed_posts > 0)
    if with_posts.any():
        yield from _conduct(of, evidence)
        written = evidence.parts.get("prose", np.zeros(len(with_posts))) > _PROSE_WEIGHT
        yield _finding(
            "prose",
            accused & written & (of.prose_posts >= FEWEST_POSTS) & (of.prose_share >= _PROSE_SHARE),
            "{:,} of its {:,} newest posts read as machine-written: their wording is closer to "
            "known bots' than to people's.",
            *(of.prose_share * of.prose_posts, of.prose_posts),
        )
        yield from _repetition(of, blames("text"), ~evidence.rows_of(*_SCRIPTS))
        yield from _timing(of, blames("rhythm", "prose") & ~evidence.rows_of(conduct.CLOCKWORK))
        yield _finding(
            "",
            (of.age < conduct.NEWCOMER_DAYS)
            & (of.karma >= 0)
            & ~evidence.rows_of(conduct.KARMA_FARMING),
            "The account is only {:,} days old, with {:,} karma.",
            *(of.age, of.karma),
        )
    yield from _profile(of, blames("profile"))
    yield _finding(
        "general",
        with_posts & blames("text", "prose", "rhythm"),
        "No one habit stands out, but the length, layout and timing of its posts are together "
        "much closer to known bots' than to people's.",
    )
    yield _finding(
        "general",
        (of.followers >= 0) & (of.friends >= 0),
        "No one number stands out, but profiles like this one (followers: {:,}, following: {:,}) "
        "are far commoner among known bots than among people.",
        *(of.followers, of.friends),
    )
    yield _finding("general", evidence.judged, "Taken together, its numbers resemble known bots'.")
    yield _finding("", of.named_bot == 1, "Its name also says that it is a bot.")


def _conduct(of: Columns, evidence: Evidence) -> Iterator[Finding]:
    script, addressed = evidence.rows_of(*_SCRIPTS), of.script_recipients > of.script_communities
    repeats = "{:,} of its {:,} newest posts are the same few texts"
    counts = (of.scripted, of.own_posts)
    to_people = repeats + ", sent to {:,} different accounts."
    yield _finding("script", script & addressed, to_people, *counts, of.script_recipients)
    roams = of.script_communities > 1
    in_places = repeats + ", posted in {:,} communities."
    yield _finding("script", script & ~addressed & roams, in_places, *counts, of.script_communities)
    yield _finding("script", script & ~addressed & ~roams, repeats + ".", *counts)
    yield _finding(
        "typing",
        evidence.rows_of(conduct.FAST_TYPING),
        "It wrote ten different posts, to different people or places, at {:,} characters a minute, "
        "which leaves no time to read what it answered.",
        of.typing,
    )
    yield _finding(
        "newest",
        evidence.rows_of(conduct.CLOCKWORK),
        "It posted {:,} times in a row like clockwork, about {:,} seconds apart.",
        *(of.timed_posts, of.median_gap * 60),
    )
    yield _finding(
        "newest",
        evidence.rows_of(conduct.NO_REST),
        "It kept posting for {:,} hours without a two-hour break.",
        of.longest_stint,
    )
    yield _finding(
        "busiest_hour",
        evidence.rows_of(conduct.KARMA_FARMING),
        "It is a new or unused account, yet it made {:,} long posts in one hour and is active in "
        "{:,} communities.",
        *(of.busiest_hour, of.communities),
    )


def _repetition(of: Columns, blamed: Flags, unscripted: Flags) -> Iterator[Finding]:
    def share(kind: str, rows: Flags, words: str, part: Floats) -> Finding:
        read = np.fmin(of.texts, WINDOW) if kind != "links" else of.texts
        return _finding(
            kind, blamed & rows, "{:,} of its {:,} newest posts " + words, part * read, read
        )

    signed = of.bot_footer >= REPEAT_SHARE
    yield share("footer", signed, "say that they are automated.", of.bot_footer)
    several, copying = of.texts >= _SEVERAL_POSTS, of.near_copies >= REPEAT_SHARE
    yield share("copies", several & copying & unscripted, "nearly repeat another.", of.near_copies)
    rest = several & ~copying
    opens, ends = (rest & (part >= TEMPLATE_SHARE) for part in (of.same_opening, of.same_ending))
    yield share("opening", opens, "open in the same way, as a template does.", of.same_opening)
    yield share("ending", ends & ~opens, "end in the same way, as a template does.", of.same_ending)
    phrase = rest & ~opens & ~ends & (of.top_phrase >= TEMPLATE_SHARE)
    yield share("newest", phrase, "hold the same three-word phrase.", of.top_phrase)
    feed = (of.texts >= FEWEST_POSTS) & (of.with_link >= _FEED_SHARE) & (of.replies == 0)
    yield share("links", feed, "carry a link, and none answers anybody.", of.with_link)


def _timing(of: Columns, blamed: Flags) -> Iterator[Finding]:
    enough = blamed & (of.timed_posts >= FULL_POSTS)
    even = of.same_gap >= TIMER_SHARE
    yield _finding(
        "newest",
        enough & even,
        "Many of its posts are exactly the same time apart, as if on a timer.",
    )
    yield _finding(
        "newest",
        enough & ~even & (of.same_minute >= TIMER_SHARE),
        "Its posts keep arriving at the same minute of the hour, as if on a timer.",
    )
    yield _finding(
        "newest",
        enough & (of.nights >= _SLEEPLESS_SHARE) & (of.timed_posts >= _SLEEPLESS_POSTS),
        "Over {:,} days it posted at every time of day, with no hours set aside for sleep.",
        of.span,
    )


def _profile(of: Columns, blamed: Flags) -> Iterator[Finding]:
    yield _finding(
        "",
        (of.statuses_per_day >= np.where(blamed, _BUSY_DAY, _FRANTIC_DAY))
        & (of.age >= _FEWEST_DAYS),
        "It has posted {:,} times a day, on average, in the {:,} days since it was made.",
        *(of.statuses_per_day, of.age),
    )
    yield _finding(
        "",
        blamed & (of.friends >= _MANY_FRIENDS) & (of.friends_per_follower >= _FRIENDS_A_FOLLOWER),
        "It follows {:,} accounts, and is followed by {:,}.",
        *(of.friends, of.followers),
    )
    yield _finding(
        "",
        blamed & (of.friends >= _MASS_FRIENDS) & (of.friends_per_day >= _FRIENDS_A_DAY),
        "It has followed {:,} new accounts a day since it was made.",
        of.friends_per_day,
    )
    yield _finding(
        "",
        blamed & conduct.never_reads(of),
        "It posts but hardly reads: {:,} posts made, and {:,} liked.",
        *(of.statuses, of.likes),
    )
    yield _finding(
        "",
        blamed & (of.statuses >= _MANY_POSTS) & (of.friends <= _FEW_FRIENDS),
        "It has made {:,} posts, and follows {:,} other accounts.",
        *(of.statuses, of.friends),
    )
