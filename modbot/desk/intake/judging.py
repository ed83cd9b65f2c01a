"""Judging accounts without changing anything. A plain scan loads no more of the desk than this."""

from collections.abc import Sequence
from itertools import groupby

from modbot.desk.core import Transaction
from modbot.detectors.accounts.record import Account
from modbot.detectors.accounts.result import AccountResult


def judge_accounts(
    tx: Transaction, batch: Sequence[Account], keep_features: bool = False
) -> list[AccountResult]:
    # Imported here because a scan of matches should not pay for it.
    from modbot.detectors.accounts.detector import judge

    results: list[AccountResult] = []
    for platform, run in groupby(batch, lambda account: account.platform):
        model, policy = tx.models.account_model(platform), tx.tuning.policy(platform)
        results += judge(model, list(run), policy, tx.config.accounts.model, keep_features)
    return results
