"""How the parts of a model in format 1 are combined. It was calibrated in this way."""

from collections.abc import Mapping

import numpy as np

from modbot.detectors.accounts.evidence import Evidence, add_form, score_parts
from modbot.detectors.accounts.features.feature import Floats
from modbot.detectors.accounts.features.table import Columns
from modbot.detectors.accounts.scorers import Trees

# A profile's weight may pass 1 only as the account passes either of these.
_POSTS, _FRIENDS = 20, 100


def combine(trees: Mapping[str, Trees], table: Floats) -> Evidence:
    of, (found, read) = Columns(table), score_parts(trees, table)
    activity = np.fmax(of.statuses / _POSTS, of.friends / _FRIENDS)
    found.weights = np.fmin(found.weights, 1 + 2 * np.log(np.fmax(activity, 1)))
    add_form(found, read, of, of.copies)
    return found
