"""Every detector's rules by name, so that results, tests, benchmarks and the manual share them."""

from collections.abc import Iterator
from contextlib import contextmanager

RULES: dict[str, "Rule"] = {}


class Rule:
    """One thing that a detector looks for, or one honest case that it spares.

    A rule is true while it is on, so a detector guards it with `if RULE and ...`.
    """

    def __init__(self, detector: str, name: str, meaning: str) -> None:
        if name in RULES:
            raise ValueError(f"Two rules are named {name}.")
        self.detector, self.name, self.meaning = detector, name, meaning
        self.is_on = True
        RULES[name] = self

    def __bool__(self) -> bool:
        return self.is_on


@contextmanager
def switched_off(name: str) -> Iterator[None]:
    """For measuring what a rule is worth."""
    RULES[name].is_on = False
    try:
        yield
    finally:
        RULES[name].is_on = True
