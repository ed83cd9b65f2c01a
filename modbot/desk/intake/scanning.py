"""Scoring batches from files, with or without keeping them."""

import math
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from modbot.desk.core import EVIDENCE_LIFE, Desk, Transaction
from modbot.desk.intake.matches import judge_matches, played_at, take_matches
from modbot.detectors.accounts.record import Account
from modbot.detectors.accounts.result import AccountResult
from modbot.detectors.matches.record import Match
from modbot.detectors.matches.result import MatchResult

# A transaction for each page, so that a moderator's verdict never waits long. With the feed's own
# size, baselines learn and alerts go out as they would live.
_PAGE = 100
_POSTS_A_PAGE = 500

Result = TypeVar("Result")


class Saved(NamedTuple, Generic[Result]):
    results: list[Result]
    # How many were too old to be evidence.
    too_old: int


def override(
    tx: Transaction, cutoff: float | None, bots_cost: float | None, model: str | None
) -> None:
    """Other settings, for this transaction only. It must not be one that writes."""
    tx.tuning = tx.tuning.changed(cutoff=cutoff, bots_cost=bots_cost)
    if model:
        for_matches = "classic" if model == "classic" else "default"
        tx.config = tx.config.changed(tx.config.matches.table, model=for_matches)
        tx.config = tx.config.changed("accounts", model=model)


async def save_matches(desk: Desk, batch: Sequence[Match]) -> Saved[MatchResult]:
    """A result for each match, in order. A repeated match counts once."""
    now, results = desk.clock(), []
    for at in range(0, len(batch), _PAGE):
        results += await desk.write(_save_page, batch[at : at + _PAGE])
    return Saved(results, sum(played_at(match, now) <= now - EVIDENCE_LIFE for match in batch))


def _save_page(tx: Transaction, page: Sequence[Match]) -> list[MatchResult]:
    taken = take_matches(tx, page, unfiltered=True, live=False)
    if len(taken) == len(page):
        return [taken[match.match_id] for match in page]
    return [taken.pop(result.match_id, result) for result in judge_matches(tx, page)]


async def save_accounts(desk: Desk, batch: Sequence[Account]) -> Saved[AccountResult]:
    from modbot.desk.intake.accounts import observed_at, take_accounts

    posts_each = sum(len(account.posts) for account in batch) / len(batch)
    now, results, size = desk.clock(), [], math.ceil(_POSTS_A_PAGE / (posts_each + 5))
    for at in range(0, len(batch), size):
        results += await desk.write(take_accounts, batch[at : at + size], live=False)
    return Saved(results, sum(observed_at(each, now) <= now - EVIDENCE_LIFE for each in batch))
