"""Labelled accounts as a feature table, with shorter views of each timeline."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from modbot.accounts.features.feature import Flags, Floats, Indices
from modbot.accounts.features.posts import MOST_POSTS
from modbot.accounts.features.profile import seconds
from modbot.accounts.features.table import FEATURES, feature_table
from modbot.accounts.record import Account, Platform

Progress = Callable[[float], None]
# A model must work from a few posts as well as many, so it is shown each timeline at these lengths.
VIEWS = {"x": (5, 10, 20, 50, 100), "reddit": (1, 2, 3, 5, 10, 25)}
UNNAMED = "unnamed"


@dataclass(frozen=True)
class Samples:
    """A row for each view of each account."""

    table: Floats
    is_bot: Flags
    dataset: NDArray[np.str_]
    # The same number for every row of one account, in whichever data sets it appears.
    account: Indices
    posts: Indices
    # The row that holds all of the account's posts.
    whole: Flags
    # When the account was created, observed and last posted, in epoch days. Only the audit reads it.
    dates: Floats

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, rows: Flags | Indices) -> "Samples":
        return Samples(**{name: values[rows] for name, values in vars(self).items()})

    @property
    def datasets(self) -> list[str]:
        return sorted(set(self.dataset.tolist()))

    @property
    def has_both_classes(self) -> bool:
        return bool(self.is_bot.any() and not self.is_bot.all())


def collect(accounts: Iterable[Account], platform: Platform, views: bool = True) -> Samples:
    """The labelled accounts of one platform. Posts are dropped as soon as they are numbers."""
    labelled = (a for a in accounts if a.label and a.platform == platform and not a.unavailable)
    tables = [np.empty((0, len(FEATURES)), np.float32)]
    numbers: dict[str, int] = {}
    seen: set[tuple[str | None, int]] = set()
    facts, dates = [], []
    while batch := list(islice(labelled, 500)):
        shown = []
        for account in batch:
            number = numbers.setdefault(account.id, len(numbers))
            if (account.dataset, number) in seen:
                continue
            seen.add((account.dataset, number))
            held = min(len(account.posts), MOST_POSTS)
            for size in [*(size for size in VIEWS[platform] if views and size < held), held]:
                shown.append(replace(account, posts=account.posts[:size]))
                dataset = account.dataset or UNNAMED
                facts.append((account.label == "bot", dataset, number, size, size == held))
                dates.append(_dates(account))
        tables.append(feature_table(shown))
    is_bot, datasets, owners, sizes, whole = zip(*facts, strict=True) if facts else [()] * 5
    return Samples(
        np.concatenate(tables),
        np.array(is_bot, bool),
        np.array(datasets, str),
        np.array(owners, int),
        np.array(sizes, int),
        np.array(whole, bool),
        np.array(dates, float).reshape(-1, 3),
    )


def _dates(account: Account) -> Sequence[float]:
    created = account.profile.created_at if account.profile else None
    posted = account.posts[0].created_at if account.posts else None
    return [seconds(d) / 86400 if d else np.nan for d in (created, account.observed_at, posted)]
