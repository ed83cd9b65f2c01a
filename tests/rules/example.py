from collections.abc import Callable, Collection
from typing import NamedTuple


class Outcome(NamedTuple):
    # What a moderator would notice, such as a verdict, a response or the kinds of finding.
    decision: object
    rules: Collection[str]


class Example(NamedTuple):
    """Two inputs that are much alike. Each function judges its input afresh."""

    fires: Callable[[], Outcome]
    spares: Callable[[], Outcome]
