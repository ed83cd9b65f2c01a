"""Why an account looks automated, in facts that its owner could check and dispute."""

from collections.abc import Collection, Iterator, Mapping
from itertools import islice

from modbot.detectors.accounts import conduct
from modbot.detectors.accounts.conduct import FEWEST_POSTS, FULL_POSTS, REPEAT_SHARE, TIMER_SHARE
from modbot.detectors.accounts.doubt import DECLARED_BOT, DOUBTS, QUIET_READER
from modbot.detectors.accounts.features.table import Row
from modbot.detectors.accounts.features.wording import WINDOW
from modbot.detectors.rules import Rule

MOST_REASONS = 3
_SCRIPTS = {conduct.ADVERT_SCRIPT, conduct.ADVERT_FLOOD, conduct.MASS_SCRIPT}
# From where on a fact is worth giving as a reason. None of these changes a verdict.
_PROSE_WEIGHT, _PROSE_SHARE, _SEVERAL_POSTS, _FEED_SHARE = 1, 0.2, 3, 0.8
_SLEEPLESS_POSTS, _SLEEPLESS_SHARE = 50, 0.15
_BUSY_DAY, _FRANTIC_DAY, _FEWEST_DAYS = 50, 150, 2
_MANY_FRIENDS, _FRIENDS_A_FOLLOWER, _FRIENDS_A_DAY = 200, 5, 10
_MANY_POSTS, _FEW_FRIENDS = 500, 10

# Which posts show it (see `examples`), and a sentence with the names of features in braces.
Finding = tuple[str, str]
_CONDUCT = {
    DECLARED_BOT: ("", "Declared bot: its description says that it is automated."),
    conduct.FAST_TYPING: (
        "typing",
        "It wrote ten different posts, to different people or places, at {typing} characters a "
        "minute, which leaves no time to read what it answered.",
    ),
    conduct.CLOCKWORK: ("newest", "It posted {timed_posts} times in a row like clockwork."),
    conduct.NO_REST: ("newest", "It posted for {longest_stint} hours without a two-hour break."),
    conduct.KARMA_FARMING: (
        "busiest_hour",
        "It is a new or unused account, yet it made {busiest_hour} long posts in one hour and is "
        "active in {communities} communities.",
    ),
}


def reasons_against(
    of: Row, rules: Collection[Rule], parts: Mapping[str, float], accused: bool
) -> list[Finding]:
    """The strongest findings. `parts` is what each part of the model weighs."""
    found = list(islice(_findings(of, rules, parts, accused), MOST_REASONS))
    if accused and not found:
        found.append(("newest", _last_resort(of, parts)))
    if of.named_bot == 1 and len(found) < MOST_REASONS:
        found.append(("", "Its name also says that it is a bot."))
    return [(kind, sentence.format_map(of)) for kind, sentence in found]


def _blames(parts: Mapping[str, float], *names: str) -> bool:
    """The baselines have no parts, and they and a community's correction read everything."""
    return not parts or any(parts.get(name, 0) > 0 for name in (*names, "community"))


def _findings(
    of: Row, rules: Collection[Rule], parts: Mapping[str, float], accused: bool
) -> Iterator[Finding]:
    # A reader who is flagged at a higher `bots_cost` may still be one.
    doubts = [rule for rule in DOUBTS if rule in rules and (rule is QUIET_READER or not accused)]
    yield from (("", DOUBTS[rule]) for rule in doubts)
    if scripted := not _SCRIPTS.isdisjoint(rules):
        places = (
            ", posted in {script_communities} communities." if of.script_communities > 1 else "."
        )
        if of.script_recipients > max(of.script_communities, 1):
            places = ", sent to {script_recipients} different accounts."
        yield "script", "{scripted} of its {own_posts} newest posts are the same few texts" + places
    yield from (finding for rule, finding in _CONDUCT.items() if rule in rules)
    written = parts.get("prose", 0) > _PROSE_WEIGHT and of.prose_share >= _PROSE_SHARE
    if accused and written and of.prose_posts >= FEWEST_POSTS:
        words = "read as machine-written: their wording is closer to known bots' than to people's."
        yield "prose", _share(of.prose_share, of.prose_posts, words)
    if _blames(parts, "text"):
        yield from _repetition(of, scripted)
    if of.timed_posts >= FULL_POSTS and conduct.CLOCKWORK not in rules:
        yield from _timing(of) if _blames(parts, "rhythm", "prose") else ()
    if of.age < conduct.NEWCOMER_DAYS and of.karma >= 0 and conduct.KARMA_FARMING not in rules:
        yield "", "The account is only {age} days old, with {karma} karma."
    blamed = _blames(parts, "profile")
    if of.statuses_per_day >= (_BUSY_DAY if blamed else _FRANTIC_DAY) and of.age >= _FEWEST_DAYS:
        yield "", "It has posted {statuses_per_day} times a day, on average, in its {age} days."
    yield from (("", sentence) for sentence in _profile(of) if blamed)


def _share(share: float, read: float, words: str) -> str:
    return f"{share * read:.0f} of its {read:.0f} newest posts {words}"


def _repetition(of: Row, scripted: bool) -> Iterator[Finding]:
    read = min(of.texts, WINDOW)
    if of.bot_footer >= REPEAT_SHARE:
        yield "footer", _share(of.bot_footer, read, "say that they are automated.")
    habits = (
        ("copies", of.near_copies, REPEAT_SHARE, "nearly repeat another."),
        ("opening", of.same_opening, conduct.TEMPLATE_SHARE, "open alike, as a template does."),
        ("ending", of.same_ending, conduct.TEMPLATE_SHARE, "end alike, as a template does."),
        ("newest", of.top_phrase, conduct.TEMPLATE_SHARE, "hold the same three-word phrase."),
    )
    found = [
        (kind, _share(part, read, words)) for kind, part, least, words in habits if part >= least
    ]
    yield from found[:1] if of.texts >= _SEVERAL_POSTS and not scripted else ()
    if of.texts >= FEWEST_POSTS and of.with_link >= _FEED_SHARE and of.replies == 0:
        yield "links", _share(of.with_link, of.texts, "carry a link, and none answers anybody.")


def _timing(of: Row) -> Iterator[Finding]:
    if of.same_gap >= TIMER_SHARE:
        yield "newest", "Many of its posts are exactly the same time apart, as if on a timer."
    elif of.same_minute >= TIMER_SHARE:
        yield "newest", "Its posts keep arriving at the same minute of the hour, as if on a timer."
    if of.nights >= _SLEEPLESS_SHARE and of.timed_posts >= _SLEEPLESS_POSTS:
        yield "newest", "Over {span} days it posted at every time of day, with no hours for sleep."


def _profile(of: Row) -> Iterator[str]:
    if of.friends >= _MANY_FRIENDS and of.friends_per_follower >= _FRIENDS_A_FOLLOWER:
        yield "It follows {friends} accounts, and is followed by {followers}."
    if of.friends >= _MANY_FRIENDS and of.friends_per_day >= _FRIENDS_A_DAY:
        yield "It has followed {friends_per_day} new accounts a day since it was made."
    if of.statuses >= conduct.POSTS_UNREAD and of.likes_per_status <= conduct.LIKES_A_POST:
        yield "It posts but hardly reads: {statuses} posts made, and {likes} liked."
    if of.statuses >= _MANY_POSTS and of.friends <= _FEW_FRIENDS:
        yield "It has made {statuses} posts, and follows {friends} other accounts."


def _last_resort(of: Row, parts: Mapping[str, float]) -> str:
    if (of.texts > 0 or of.timed_posts > 0) and _blames(parts, "text", "prose", "rhythm"):
        return (
            "No one habit stands out, but the length, layout and timing of its posts are together "
            "much closer to known bots' than to people's."
        )
    if of.followers >= 0 and of.friends >= 0:
        return (
            "No one number stands out, but profiles like this one (followers: {followers}, "
            "following: {friends}) are far commoner among known bots than among people."
        )
    return "Taken together, its numbers resemble known bots'."
