"""Scoring batches from files, with or without keeping them."""

import math
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from modbot.desk.core import Desk, Transaction
from modbot.desk.intake.matches import judge_matches, played_at, take_matches
from modbot.detectors.accounts.record import Account
from modbot.detectors.accounts.result import AccountResult
from modbot.detectors.matches.record import Match
from modbot.detectors.matches.result import MatchResult

# The feed's own page size: baselines learn, and alerts go out, as they would live.
_PAGE = 100
_POSTS_A_PAGE = 500

Record = TypeVar("Record")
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

    def save(tx: Transaction, page: Sequence[Match]) -> Saved[MatchResult]:
        taken = take_matches(tx, page, unfiltered=True, live=False)
        if len(taken) == len(page):
            return Saved([taken[match.match_id] for match in page], 0)
        results = [taken.pop(result.match_id, result) for result in judge_matches(tx, page)]
        return Saved(results, sum(played_at(match, tx.now) <= tx.horizon for match in page))

    return await _in_pages(desk, save, batch, _PAGE)


async def save_accounts(desk: Desk, batch: Sequence[Account]) -> Saved[AccountResult]:
    from modbot.desk.intake.accounts import observed_at, take_accounts

    def save(tx: Transaction, page: Sequence[Account]) -> Saved[AccountResult]:
        too_old = sum(observed_at(account, tx.now) <= tx.horizon for account in page)
        return Saved(take_accounts(tx, page, live=False), too_old)

    posts_each = sum(len(account.posts) for account in batch) / len(batch)
    return await _in_pages(desk, save, batch, math.ceil(_POSTS_A_PAGE / (posts_each + 5)))


async def _in_pages(
    desk: Desk,
    save: Callable[[Transaction, Sequence[Record]], Saved[Result]],
    batch: Sequence[Record],
    size: int,
) -> Saved[Result]:
    """A short transaction for each, so that a moderator's verdict never waits long."""
    pages = [await desk.write(save, batch[at : at + size]) for at in range(0, len(batch), size)]
    results = [result for page in pages for result in page.results]
    return Saved(results, sum(page.too_old for page in pages))
