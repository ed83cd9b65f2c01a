"""What the detector says of an account, and the rule that turns odds into a verdict."""

import math
from typing import Literal

from msgspec import Struct

from modbot.detectors.accounts.record import Post

Method = Literal["default", "classic", "logistic"]


class Policy(Struct, frozen=True):
    bots_cost: float = 1.0
    base_rate: float = 0.1

    @property
    def prior(self) -> float:
        return math.log(self.base_rate / (1 - self.base_rate))

    @property
    def threshold(self) -> float:
        """The weight above which `p * bots_cost > 1 - p`."""
        return -self.prior - math.log(self.bots_cost)

    def p_bot(self, weight: float) -> float:
        return (1 + math.tanh((weight + self.prior) / 2)) / 2


class AccountResult(Struct, gc=False):
    platform: str
    id: str
    verdict: Literal["bot", "human", "unknown"]
    p_bot: float | None = None
    reasons: tuple[str, ...] = ()
    # What the verdict rests on, so that it can be re-judged under any policy: the log-odds of a
    # bot at even base rates, unless the account is spared.
    weight: float | None = None
    declared: bool = False
    # Numbers only, so that labels can still train a model after the post text has expired.
    features: bytes = b""
    posts_read: int = 0
    # The names of the rules that fired.
    rules: tuple[str, ...] = ()
    # The whole weight of an account that could be either. It is unknown, unless it is flagged.
    doubted: float | None = None
    # Like `features`, these are filled in only for a result that will be kept.
    summary: str = ""
    # Posts that show the reasons, each with a label and without its text.
    examples: tuple[tuple[str, Post], ...] = ()
