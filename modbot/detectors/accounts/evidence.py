"""How what the profile, the posts and their times each say becomes one weight.

A weight is the log of how much likelier the evidence is for a bot than for a person.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from modbot.detectors.accounts.conduct import (
    FEWEST_POSTS,
    FULL_POSTS,
    GOOD_STANDING,
    convictions,
    excuses,
    has_habit,
)
from modbot.detectors.accounts.features.feature import Flags, Floats
from modbot.detectors.accounts.features.table import COLUMN, Columns, columns
from modbot.detectors.accounts.scorers import Trees
from modbot.detectors.rules import Rule

# By part that reads posts, the feature that says whether there is anything for it to read.
_NEEDS = {"text": "texts", "rhythm": "timed_posts", "prose": "prose_posts"}
PARTS = ("profile", *_NEEDS)
_COUNTS = columns(["followers", "friends", "statuses"])
# Posting times mostly repeat what the text says, so beside text they count for this much.
_RHYTHM_SHARE = 0.5
# The most that the form of posts can add to a profile's weight.
POSTS_LIMIT = 3.5
# What conduct weighs at least, and an excused account at most.
_CONVICTED, _EXCUSED = 5.0, 1.0

PARTIAL_PROFILE = Rule("accounts", "partial_profile", "A profile without likes or age weighs less.")
_PARTIAL_SHARE = 2 / 3
LINK_SHARER = Rule("accounts", "link_sharer", "Shared links convict only if the profile agrees.")
# Between these shares of posts with a link, the limit falls to this.
_LINK_SHARES, _LINK_POSTS_LIMIT = (0.4, 0.75), 1.2
VERBATIM = Rule("accounts", "verbatim", "One line or advert, repeated, outweighs a good profile.")
# Between these shares of repeats, the limit rises by up to this much.
_COPY_SHARES, _COPIES_ALLOWANCE = (0.5, 0.9), 5.0
LONG_TIMELINE = Rule("accounts", "long_timeline", "A long timeline counts for a little more.")
_LONG_POSTS, _LONG_WEIGHT = (60, 100), 0.5
MACHINE_PROSE = Rule("accounts", "machine_prose", "Its posts read as a language model's.")
# The profile part knows only older kinds of bot, so beside such posts it counts within these.
_PROFILE_BESIDE_PROSE = (-2.0, 1.0)
# People write more formally in communities than the part was taught to expect.
_FORMAL_WEIGHT = 1.0
BOT_NAME = Rule("accounts", "bot_name", "A bot's name tips an account that is already suspect.")
_NAME_WEIGHT = 1.2


@dataclass
class Evidence:
    weights: Floats
    # What each part of the model says alone; 0 where it had nothing to read.
    parts: dict[str, Floats]
    # Whether the model had anything to go on.
    judged: Flags
    # How much more the posts could add; negative where they are past their limit.
    headroom: Floats
    # What is left of the weight without anything that the profile holds against the account.
    unaided: Floats
    fired: dict[Rule, Flags] = field(default_factory=dict)

    def rows_of(self, *rules: Rule) -> Flags:
        """Where any of these rules fired."""
        rows = np.zeros(len(self.weights), bool)
        for rule in rules:
            rows |= self.fired.get(rule, False)
        return rows

    def rules(self) -> list[tuple[Rule, ...]]:
        """By row, those that fired."""
        found: list[tuple[Rule, ...]] = [()] * len(self.weights)
        for rule, rows in self.fired.items():
            for row in np.flatnonzero(rows).tolist():
                found[row] += (rule,)
        return found

    def note(self, rule: Rule, rows: Flags) -> Flags:
        """Records that a rule fires in these rows, or in none if it is off. Gives those rows."""
        self.fired[rule] = rows & bool(rule)
        return self.fired[rule]

    def floor(self, rule: Rule, rows: Flags, least: float) -> None:
        floors = np.where(self.note(rule, rows), least, -np.inf)
        self.weights, self.unaided = np.fmax(self.weights, floors), np.fmax(self.unaided, floors)

    def excuse(self, rule: Rule, rows: Flags) -> None:
        excused = self.note(rule, rows & (self.weights > _EXCUSED))
        self.weights = np.where(excused, _EXCUSED, self.weights)


def applies(part: str, table: Floats) -> Flags:
    """The rows that hold what this part of a model reads."""
    if part == "profile":
        return np.asarray(np.isnan(table[:, _COUNTS]).sum(axis=1) <= 1)
    return np.asarray(table[:, COLUMN[_NEEDS[part]]] > 0)


def post_count(of: Columns) -> Floats:
    return np.asarray(np.fmax(np.fmax(of.texts, of.timed_posts), 0))


def profile_share(of: Columns) -> Floats:
    """Likes and age are what tell a reader from a bought follower."""
    return np.where(np.isnan(of.likes) & np.isnan(of.age), _PARTIAL_SHARE, 1)


def score_parts(trees: Mapping[str, Trees], table: Floats) -> tuple[Evidence, dict[str, Flags]]:
    """Each part's weights with the profile's as the total so far, and the rows that each read."""
    read = {name: applies(name, table) & (name in trees) for name in PARTS}
    parts: dict[str, Floats] = {name: np.zeros(len(table)) for name in PARTS}
    for name, rows in read.items():
        if rows.any():
            parts[name][rows] = trees[name].score(table if rows.all() else table[rows])
    judged, profile = np.asarray(np.any(list(read.values()), axis=0)), parts["profile"]
    headroom = np.full(len(table), POSTS_LIMIT)
    return Evidence(profile, parts, judged, headroom, np.fmin(profile, 0)), read


def add_form(found: Evidence, read: dict[str, Flags], of: Columns, copies: Floats) -> None:
    """Adds what the text and rhythm parts say, which beside a profile has a limit."""
    held, parts, profiled = post_count(of), found.parts, read["profile"]
    fullness = np.clip(held / FULL_POSTS, 1e-9, 1)
    posts = parts["text"] + parts["rhythm"] * np.where(read["text"], _RHYTHM_SHARE, 1)
    alone = np.where(posts < 0, posts, np.maximum(posts + np.log(fullness), 0))
    form = np.where(profiled, posts * fullness * (held >= FEWEST_POSTS), alone)
    limit = np.where(profiled, POSTS_LIMIT, np.inf)
    for rule, share, shares, change in (
        (LINK_SHARER, of.with_link, _LINK_SHARES, _LINK_POSTS_LIMIT - POSTS_LIMIT),
        (VERBATIM, copies, _COPY_SHARES, _COPIES_ALLOWANCE),
    ):
        moved = limit + np.interp(np.fmax(share, 0), shares, (0, change)) * bool(rule)
        found.note(rule, np.fmin(form, moved) != np.fmin(form, limit))
        limit = moved
    added, found.headroom = np.fmin(form, limit), limit - form
    found.weights, found.unaided = found.weights + added, found.unaided + added


def combine(trees: Mapping[str, Trees], table: Floats) -> Evidence:
    """A bot is a feed or a script, or else writes with a language model. The likelier counts."""
    of, (found, read) = Columns(table), score_parts(trees, table)
    share = profile_share(of)
    share[~found.note(PARTIAL_PROFILE, (share < 1) & (found.weights > 0))] = 1
    found.weights = found.parts["profile"] = found.weights * share
    if (read["text"] | read["rhythm"]).any():
        # Short timelines set the text part's threshold, and long ones mislead less.
        parts, bonus = found.parts, np.interp(np.fmax(of.texts, 0), _LONG_POSTS, (0, _LONG_WEIGHT))
        uncontested = (parts["text"] > 0) & (parts["rhythm"] >= 0)
        parts["text"] += bonus * found.note(LONG_TIMELINE, uncontested & (bonus > 0))
        # Apps post the same few lines for people who have long left, but not adverts or one line.
        copies = of.copies * ((of.scripted_pitches != 0) | (of.copies >= _COPY_SHARES[1]))
        add_form(found, read, of, copies)
        excused = excuses(of)
        regulars = excused.pop(GOOD_STANDING)
        for rule, rows in excused.items():
            found.excuse(rule, rows & ~regulars)
        _add_prose(found, read["prose"] & (of.prose_posts >= FEWEST_POSTS), of)
        found.excuse(GOOD_STANDING, regulars)
    suspect = (found.weights > _EXCUSED) & (has_habit(of) | ~(of.texts > 0))
    named = _NAME_WEIGHT * found.note(BOT_NAME, suspect & (of.named_bot == 1))
    found.weights = found.weights + named
    add_conduct(found, table)
    return found


def _add_prose(found: Evidence, rows: Flags, of: Columns) -> None:
    prose = found.parts["prose"] * np.fmin(of.prose_posts / FULL_POSTS, 1)
    prose -= _FORMAL_WEIGHT * (of.communities > 0)
    profile = np.clip(found.parts["profile"], *_PROFILE_BESIDE_PROSE)
    found.note(MACHINE_PROSE, rows & (profile + prose > np.fmax(found.weights, 0)))
    prose = np.where(rows & bool(MACHINE_PROSE), prose, -np.inf)
    found.weights = np.fmax(found.weights, prose + profile)
    found.unaided = np.fmax(found.unaided, prose + np.fmin(profile, 0))


def add_conduct(found: Evidence, table: Floats) -> None:
    if applies("text", table).any() or applies("rhythm", table).any():
        for rule, rows in convictions(Columns(table)).items():
            found.floor(rule, rows, _CONVICTED)
