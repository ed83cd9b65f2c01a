"""Conduct that convicts whatever the profile looks like, and standing that spares a person.

No labelled data holds today's reply spam or karma farms, so these are rules, not fitted weights.
Their limits lie beyond nearly all the people in the training sets.
"""

import numpy as np

from modbot.detectors.accounts.features.feature import Flags
from modbot.detectors.accounts.features.table import Columns
from modbot.detectors.rules import Rule

ADVERT_SCRIPT = Rule("accounts", "advert_script", "It sends the same adverts to many people.")
_ADVERTS, _ADVERT_AUDIENCES, _ADVERT_SHARE, _SELLING_SHARE = 6, 4, 0.3, 1 / 3
ADVERT_FLOOD = Rule("accounts", "advert_flood", "It posts little but the same adverts.")
_FLOOD_POSTS, _FLOOD_SHARE = 10, 0.8
MASS_SCRIPT = Rule("accounts", "mass_script", "Most of its posts are a few texts, sent widely.")
_MASS_POSTS, _MASS_AUDIENCES, _MASS_SHARE = 15, 5, 0.85
# Sent to a different account every time, a script convicts at this smaller share.
_STRANGERS_SHARE = 0.7
FAST_TYPING = Rule("accounts", "fast_typing", "It answers people faster than anybody can type.")
_CHARACTERS_A_MINUTE = 300
CLOCKWORK = Rule("accounts", "clockwork", "It posts at short, nearly even gaps.")
_EVEN_POSTS, _EVEN_VARIATION, _BRISK_MINUTES, _BRISK_MINUTES_BY_HAND = 20, 0.2, 20, 120
NO_REST = Rule("accounts", "no_rest", "It posts for 30 hours without a two-hour break.")
_STINT_HOURS = 30
# People schedule the links that they share, so such a timeline is not posted by hand.
_SCHEDULED_LINKS, _SCHEDULED_REPLIES = 0.4, 0.5
KARMA_FARMING = Rule("accounts", "karma_farming", "A new account races through many communities.")
_FARMED_IN_AN_HOUR, _FARMED_COMMUNITIES = 15, 5
NEWCOMER_DAYS, _UNUSED_KARMA = 60, 10

GOOD_STANDING = Rule(
    "accounts", "good_standing", "Spares the wording of a member with age and karma."
)
_SETTLED_DAYS, _SETTLED_KARMA, _OLD_DAYS, _OLD_KARMA = 90, 300, 365, 100
AT_HOME = Rule("accounts", "at_home", "Spares a member's memes or help in a few communities.")
_HOME_COMMUNITIES, _HELPED_COMMUNITIES = 3, 6
NO_TEMPLATE = Rule("accounts", "no_template", "Spares a member whose posts are short or varied.")
_TEMPLATE_LENGTH = 50
KEEN_READER = Rule(
    "accounts", "keen_reader", "Spares a quiet account that likes more than it posts."
)
_QUIET_POSTS, _QUIET_POSTS_A_DAY = 200, 0.1
# A reader likes things. This many posts beside so few likes are not a reader's, and where likes
# are unknown, nor is this pace.
POSTS_UNREAD, LIKES_A_POST, _BUSY_POSTS_A_DAY = 10, 0.05, 1

# Under the first number, posts alone give no verdict. They count fully from the second.
FEWEST_POSTS, FULL_POSTS = 5, 10
# The shares of posts from which a template, a timer or a repeat is a habit.
TEMPLATE_SHARE, TIMER_SHARE, REPEAT_SHARE = 0.5, 0.25, 0.3


def is_newcomer(of: Columns) -> Flags:
    """On a site with karma: young, or old but never used."""
    return _has_karma(of) & ((of.age < NEWCOMER_DAYS) | (of.karma < _UNUSED_KARMA))


def _is_regular(of: Columns) -> Flags:
    settled = (of.age >= _SETTLED_DAYS) & (of.karma >= _SETTLED_KARMA)
    return _has_karma(of) & (settled | (of.age >= _OLD_DAYS) & ~(of.karma < _OLD_KARMA))


def _has_karma(of: Columns) -> Flags:
    return np.asarray(~np.isnan(of.karma) | (of.communities > 0))


def may_be_reader(of: Columns) -> Flags:
    quiet = ~(of.statuses >= _QUIET_POSTS) | (of.statuses_per_day < _QUIET_POSTS_A_DAY)
    busy = of.statuses_per_day >= _BUSY_POSTS_A_DAY
    unread = (of.likes_per_status <= LIKES_A_POST) | busy & np.isnan(of.likes)
    return np.asarray(quiet & ~((of.statuses >= POSTS_UNREAD) & unread))


def has_habit(of: Columns) -> Flags:
    """Whether its posts show something that a moderator could point to."""
    template = np.fmax(np.fmax(of.same_opening, of.same_ending), of.top_phrase) >= TEMPLATE_SHARE
    timer = np.fmax(of.same_gap, of.same_minute) >= TIMER_SHARE
    return np.asarray(template | timer | (np.fmax(of.near_copies, of.bot_footer) >= REPEAT_SHARE))


def excuses(of: Columns) -> dict[Rule, Flags]:
    """Readers, and members whose repeats are cheers, memes or help, however uniform they look."""
    member = (of.communities > 0) | ~np.isnan(of.karma + of.age)
    member &= (of.texts > 0) & ~(of.bot_footer >= REPEAT_SHARE)
    trusted, honest = member & (of.named_bot != 1), ~(of.scripted_pitches > 0)
    # Repeats that are no script are thanks or links to references, which helpers take further.
    helps = (of.near_copies >= REPEAT_SHARE) & (of.scripted == 0)
    at_home = of.communities <= np.where(helps, _HELPED_COMMUNITIES, _HOME_COMMUNITIES)
    reads = may_be_reader(of) & (of.likes_per_status > 1) & (of.texts >= FEWEST_POSTS)
    return {
        KEEN_READER: reads & honest & ~has_habit(of),
        GOOD_STANDING: trusted & _is_regular(of),
        AT_HOME: trusted & honest & at_home & ~is_newcomer(of),
        NO_TEMPLATE: member & honest & ~(has_habit(of) & (of.length >= _TEMPLATE_LENGTH)),
    }


def convictions(of: Columns) -> dict[Rule, Flags]:
    by_hand = ~((of.with_link >= _SCHEDULED_LINKS) & (of.replies < _SCHEDULED_REPLIES))
    brisk = of.median_gap <= np.where(by_hand, _BRISK_MINUTES_BY_HAND, _BRISK_MINUTES)
    even = (of.timed_posts >= _EVEN_POSTS) & (of.gap_variation < _EVEN_VARIATION)
    races = (of.busiest_hour >= _FARMED_IN_AN_HOUR) & (of.communities >= _FARMED_COMMUNITIES)
    return _scripts(of) | {
        FAST_TYPING: of.typing >= _CHARACTERS_A_MINUTE,
        CLOCKWORK: even & brisk,
        NO_REST: (of.longest_stint >= _STINT_HOURS) & by_hand,
        KARMA_FARMING: is_newcomer(of) & races,
    }


def _scripts(of: Columns) -> dict[Rule, Flags]:
    share = of.scripted / np.fmax(of.own_posts, 1)
    # In a community every post meets strangers, but a member's repeats at home are memes and help.
    roams = of.script_communities > np.where(is_newcomer(of), 0, _HOME_COMMUNITIES)
    reached = np.where(roams, of.scripted, of.script_recipients)
    sells = (of.scripted >= _ADVERTS) & (of.scripted_pitches >= _SELLING_SHARE * of.scripted)
    floods = (of.scripted >= _FLOOD_POSTS) & (share >= _FLOOD_SHARE)
    # A member who plugs something at home over weeks is the moderators' to judge.
    floods &= ~((of.script_communities > 0) & (of.span >= 1))
    mass = (of.scripted >= _MASS_POSTS) & (reached >= _MASS_AUDIENCES) & ~_is_regular(of)
    return {
        ADVERT_SCRIPT: sells & (reached >= _ADVERT_AUDIENCES) & (share >= _ADVERT_SHARE),
        ADVERT_FLOOD: sells & floods,
        MASS_SCRIPT: mass
        & (share >= np.where(reached < _MASS_POSTS, _MASS_SHARE, _STRANGERS_SHARE)),
    }
