"""How what the profile, the text and the posting times each say becomes one weight.

A weight is the log of how much likelier the evidence is for a bot than for a person.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from modbot.accounts.features.feature import Flags, Floats
from modbot.accounts.features.table import COLUMN, columns
from modbot.accounts.scorers import Trees

_COUNTS = columns(["followers", "friends", "statuses"])
# Posting times mostly repeat what the text says, so beside text they count for this much.
RHYTHM_SHARE = 0.5
# The most that posts can add to a profile's weight. People who share links through an app write
# like bots, so a timeline of links convicts only an account whose profile agrees.
POSTS_LIMIT, LINK_POSTS_LIMIT = 4.5, 2.0
EMPTY_PROFILE_LIMIT = 1.0
DECLARED_WEIGHT = 7.0


class Evidence(NamedTuple):
    weights: Floats
    # Account by feature: how far each feature moved the weight.
    effects: Floats
    # Whether the model had anything to go on.
    judged: Flags


def applies(part: str, table: Floats) -> Flags:
    """The rows that hold what this part of a model reads."""
    if part == "profile":
        return np.asarray(np.isnan(table[:, _COUNTS]).sum(axis=1) <= 1)
    return np.asarray(table[:, COLUMN["texts" if part == "text" else "timed_posts"]] > 0)


def profile_limit(table: Floats) -> Floats:
    """A newcomer's profile is as empty as a throwaway bot's, so emptiness alone convicts nobody.

    The limit rises as the account passes 20 posts or follows more than 100 others.
    """
    activity = np.fmax(table[:, COLUMN["statuses"]] / 20, table[:, COLUMN["friends"]] / 100)
    return np.asarray(EMPTY_PROFILE_LIMIT + 2 * np.log(np.fmax(activity, 1)))


def posts_limit(table: Floats) -> Floats:
    links = np.fmax(table[:, COLUMN["with_link"]], 0)
    return POSTS_LIMIT + (LINK_POSTS_LIMIT - POSTS_LIMIT) * links


def combine(parts: Mapping[str, Trees], table: Floats) -> Evidence:
    effects = np.zeros(table.shape, np.float32)
    weights, seen = np.zeros((3, len(table))), np.zeros((3, len(table)), bool)
    for index, name in enumerate(("profile", "text", "rhythm")):
        if name not in parts:
            continue
        seen[index] = applies(name, table)
        rows = np.flatnonzero(seen[index])
        if len(rows):
            trees = parts[name]
            moved = trees.explain(table[rows])
            share = np.where(seen[1, rows], RHYTHM_SHARE, 1) if name == "rhythm" else np.ones(1)
            weights[index, rows] = (moved.sum(axis=1) + trees.bias) * share
            effects[rows[:, None], trees.columns] = moved * share[:, None]
    posts = weights[1] + weights[2]
    limited = np.where(seen[0], np.minimum(posts, posts_limit(table)), posts)
    return Evidence(
        np.fmin(weights[0], profile_limit(table)) + limited, effects, np.asarray(seen.any(axis=0))
    )


def with_declarations(weights: Floats, table: Floats) -> Floats:
    return np.where(table[:, COLUMN["declared"]] == 1, np.fmax(weights, DECLARED_WEIGHT), weights)
