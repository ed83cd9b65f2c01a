"""Accounts that could be a bot or a person. Their weight stands, and their verdict is unknown."""

import numpy as np

from modbot.detectors.accounts.conduct import FEWEST_POSTS, may_be_reader
from modbot.detectors.accounts.evidence import Evidence, post_count
from modbot.detectors.accounts.features.feature import Floats
from modbot.detectors.accounts.features.table import Columns
from modbot.detectors.rules import Rule

# Just under the default threshold, so that any higher `bots_cost` flags them.
SPARED = 2.15
# From this weight, at which one account in four is a bot, "human" would be a false all-clear.
_LEANING = 1.0

DECLARED_BOT = Rule("accounts", "declared_bot", "Its description says that it is automated.")
_DECLARED = 7.0
QUIET_READER = Rule("accounts", "quiet_reader", "A quiet account's profile alone accuses nobody.")
PROFILE_ALONE = Rule("accounts", "profile_alone", "A doubtful profile without posts clears nobody.")
UNEARNED_FOLLOWING = Rule(
    "accounts", "unearned_following", "Many followers for hardly any posts clear nobody."
)
_FEW_POSTS, _MANY_FOLLOWERS, _FOLLOWERS_A_POST = 300, 2000, 100

DOUBTS = {
    QUIET_READER: "Its profile could be a bought follower's or a quiet reader's: both follow "
    "others and seldom post.",
    UNEARNED_FOLLOWING: "It has many followers for so few posts. It may be well known elsewhere, "
    "or have bought them.",
    PROFILE_ALONE: "Its profile is of a kind that both bots and people have, and too few posts "
    "were read to tell.",
}


def conclude(found: Evidence, table: Floats) -> Evidence:
    """The last step of weighing: a declaration settles an account, and others may be in doubt."""
    of = Columns(table)
    found.floor(DECLARED_BOT, of.declared == 1, _DECLARED)
    found.judged |= found.fired[DECLARED_BOT]
    by_profile = (found.weights > SPARED) & (found.unaided <= SPARED)
    spared = found.note(QUIET_READER, by_profile & may_be_reader(of))
    unsettled = ~spared & ~found.rows_of(DECLARED_BOT)
    known = of.followers >= np.fmax(of.statuses * _FOLLOWERS_A_POST, _MANY_FOLLOWERS)
    found.note(UNEARNED_FOLLOWING, unsettled & known & (of.statuses < _FEW_POSTS))
    alone = (post_count(of) < FEWEST_POSTS) & (found.parts["profile"] > 0)
    found.note(PROFILE_ALONE, unsettled & alone & (found.weights > _LEANING))
    return found


def grounds(found: Evidence) -> Floats:
    """The weights that verdicts rest on."""
    return np.where(found.rows_of(QUIET_READER), SPARED, found.weights)


def doubted(found: Evidence) -> list[float | None]:
    """The whole weight of each account that could be either."""
    pairs = zip(found.weights.tolist(), found.rows_of(*DOUBTS).tolist(), strict=True)
    return [weight if is_doubted else None for weight, is_doubted in pairs]
