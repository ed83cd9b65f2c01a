"""Labelled accounts as a feature table, with shorter views of each timeline."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from modbot.detectors.accounts.conventions import reading_for
from modbot.detectors.accounts.features.feature import Flags, Floats, Indices
from modbot.detectors.accounts.features.posts import originals, posts_read, prose_texts
from modbot.detectors.accounts.features.profile import seconds
from modbot.detectors.accounts.features.table import FEATURES, feature_table
from modbot.detectors.accounts.record import Account, Post, Profile

# A model must work from a few posts as well as many, so it is shown each timeline at these lengths.
VIEWS = {"x": (5, 10, 20, 50, 100), "reddit": (1, 2, 3, 5, 10, 25, 100)}
# Labelled Reddit bots are scarce, so several separate runs of each length are taken.
_WINDOWS = {"reddit": 4}
UNNAMED = "unnamed"
DATES = ("Creation date", "Observation date", "Date of the newest post")
MARKS = ("Karma", "Subreddit", "Post score", "A line break", "A double quote", "U+FFFD")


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
    # Columns for DATES, in epoch days, then for MARKS. Only the bias audit reads them.
    traces: Floats
    # For each row, the list of texts that a lexicon reads.
    texts: NDArray[np.object_]

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, rows: Flags | Indices) -> "Samples":
        return Samples(**{name: values[rows] for name, values in vars(self).items()})

    @property
    def datasets(self) -> list[str]:
        return sorted(set(self.dataset.tolist()))

    def in_sets(self, prefixes: tuple[str, ...]) -> Flags:
        return np.isin(self.dataset, [name for name in self.datasets if name.startswith(prefixes)])

    @property
    def has_both_classes(self) -> bool:
        return bool(self.is_bot.any() and not self.is_bot.all())


def collect(accounts: Iterable[Account], platform: str) -> Samples:
    """The labelled accounts of one platform."""
    labelled = (a for a in accounts if a.label and a.platform == platform and not a.unavailable)
    tables = [np.empty((0, len(FEATURES)), np.float32)]
    numbers: dict[str, int] = {}
    seen: set[tuple[str | None, int]] = set()
    facts, traces, texts = [], [], []
    reading = reading_for(platform)
    while batch := list(islice(labelled, 500)):
        shown = []
        for account in batch:
            number = numbers.setdefault(account.id, len(numbers))
            if (account.dataset, number) in seen:
                continue
            seen.add((account.dataset, number))
            marks = _traces(account)
            account = replace(account, posts=list(posts_read(account)))
            held = len(account.posts)
            for posts in [*_views(account), account.posts]:
                size = len(posts)
                shown.append(replace(account, posts=posts))
                dataset = account.dataset or UNNAMED
                facts.append((account.label == "bot", dataset, number, size, size == held))
                traces.append(marks)
                texts.append(prose_texts(originals(posts), reading))
        tables.append(feature_table(shown, reading))
    is_bot, datasets, owners, sizes, whole = zip(*facts, strict=True) if facts else [()] * 5
    return Samples(
        np.concatenate(tables),
        np.array(is_bot, bool),
        np.array(datasets, str),
        np.array(owners, int),
        np.array(sizes, int),
        np.array(whole, bool),
        np.array(traces, float).reshape(-1, len(DATES) + len(MARKS)),
        np.fromiter(texts, object, len(texts)),
    )


def _views(account: Account) -> Iterator[list[Post]]:
    posts = account.posts
    for size in VIEWS.get(account.platform, VIEWS["x"]):
        if size < len(posts):
            for window in range(min(_WINDOWS.get(account.platform, 1), len(posts) // size)):
                yield posts[window * size : (window + 1) * size]


def _traces(account: Account) -> Sequence[float]:
    profile, newest = account.profile or Profile(), account.posts[0] if account.posts else Post()
    dates = (profile.created_at, account.observed_at, newest.created_at)
    fields = (profile.comment_karma, newest.subreddit, newest.score)
    text = "".join(post.text or "" for post in account.posts)
    return (
        *(seconds(date) / 86400 if date else np.nan for date in dates),
        *(np.nan if field is None else 1 for field in fields),
        *(1 if mark in text else np.nan for mark in ("\n", '"', "\ufffd")),
    )
