"""The feature table, and its rows as blobs that can be stored."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from modbot.detectors.accounts.conventions import Reading
from modbot.detectors.accounts.features import posts, profile
from modbot.detectors.accounts.features.feature import Floats, Indices
from modbot.detectors.accounts.features.prose import Lexicon
from modbot.detectors.accounts.features.wording import MOST_TIMELINES
from modbot.detectors.accounts.record import Account
from modbot.detectors.rules import Rule
from modbot.errors import ModbotError

# Stored blobs hold these in order. Each format adds its features after those of the last.
_FORMAT_1 = (*profile.FEATURES, *posts.FEATURES)
FEATURES = (*_FORMAT_1, *profile.STANDING, *posts.CONDUCT)
COLUMN = {feature.name: column for column, feature in enumerate(FEATURES)}
BLOB_FORMAT = 2
_WIDTHS = {1: len(_FORMAT_1), BLOB_FORMAT: len(FEATURES)}
_BLOB = np.dtype([("format", "u1"), ("values", "<f4", len(FEATURES))])
_UNKNOWN: bytes = np.float32("nan").astype("<f4").tobytes()
# Posts read together: enough to hide NumPy's overhead, few enough to stay in the CPU's cache.
_POSTS_AT_ONCE = 3000


def columns(names: Iterable[str]) -> Indices:
    return np.array([COLUMN[name] for name in names], np.intp)


_OF_PROFILE = columns(feature.name for feature in (*profile.FEATURES, *profile.STANDING))


class Columns:
    """A table's columns by feature name, as in `of.followers`."""

    def __init__(self, table: Floats) -> None:
        self._table = table

    def __getattr__(self, name: str) -> Floats:
        return self._table[:, COLUMN[name]]


class Row:
    """One account's values by feature name or, for a sentence, as whole numbers by subscript."""

    def __init__(self, values: list[float]) -> None:
        self._values = values

    def __getattr__(self, name: str) -> float:
        return self._values[COLUMN[name]]

    def __getitem__(self, name: str) -> str:
        return f"{self._values[COLUMN[name]]:,.0f}"


def feature_table(
    accounts: Sequence[Account],
    reading: Reading,
    lexicon: Lexicon | None = None,
    fired: dict[int, set[Rule]] | None = None,
    extras: bool = True,
) -> Floats:
    """A row for each account and a column for each of FEATURES. `fired` is filled in by row."""
    table = np.full((len(FEATURES), len(accounts)), np.nan, np.float32)
    table[_OF_PROFILE] = profile.profile_features(accounts).clip(-profile.LARGEST, profile.LARGEST)
    fired = {} if fired is None else fired
    for rows in _batches(accounts):
        batch, rules = [accounts[row] for row in rows], [fired.setdefault(n, set()) for n in rows]
        for features, having, values in posts.post_features(batch, reading, lexicon, rules, extras):
            cells = np.ix_(columns(feature.name for feature in features), np.array(rows)[having])
            table[cells] = values.clip(-profile.LARGEST, profile.LARGEST)
    return table.T


def _batches(accounts: Sequence[Account]) -> Iterator[list[int]]:
    rows, held = [], 0
    for row, account in enumerate(accounts):
        rows += [row] if account.posts else []
        held += len(account.posts)
        if rows and (
            held >= _POSTS_AT_ONCE or len(rows) == MOST_TIMELINES or row == len(accounts) - 1
        ):
            yield rows
            rows, held = [], 0


def pack(table: Floats) -> list[bytes]:
    blobs = np.empty(len(table), _BLOB)
    blobs["format"], blobs["values"] = BLOB_FORMAT, table
    data, size = blobs.tobytes(), _BLOB.itemsize
    return [data[start : start + size] for start in range(0, len(data), size)]


def unpack(blobs: Sequence[bytes]) -> Floats:
    """What an earlier format lacks is unknown."""
    rows = np.frombuffer(b"".join(map(_widened, blobs)), _BLOB)
    table = rows["values"].astype(np.float32)
    # Format 1 took a name for a declaration, and did not keep which it had found.
    of, old = Columns(table), rows["format"] == 1
    of.named_bot[old], of.declared[old] = of.declared[old], 0
    return table


def _widened(blob: bytes) -> bytes:
    if blob and blob[0] > BLOB_FORMAT:
        raise ModbotError(
            f"Stored account features are in format {blob[0]}, from a later release. "
            "Upgrade modbot to use them."
        )
    if not blob or blob[0] not in _WIDTHS or len(blob) != 1 + len(_UNKNOWN) * _WIDTHS[blob[0]]:
        raise ModbotError("Stored account features are damaged. Check the account again.")
    return blob + _UNKNOWN * (len(FEATURES) - _WIDTHS[blob[0]])
