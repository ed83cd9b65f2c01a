"""Verdicts on single accounts, and how many posts are worth buying for one."""

from collections.abc import Iterator, Sequence

import numpy as np

from modbot.accounts.card import PLATFORM_NAMES
from modbot.accounts.declared import declaration
from modbot.accounts.evidence import POSTS_LIMIT, applies
from modbot.accounts.features.feature import Flags, Floats
from modbot.accounts.features.posts import REDDIT_TEXTS
from modbot.accounts.features.table import COLUMN, feature_table, pack
from modbot.accounts.model import AccountModel
from modbot.accounts.record import Account
from modbot.accounts.result import AccountResult, Method, Policy
from modbot.errors import ModbotError

FEWEST_POSTS = 5
# With fewer posts and no profile, only a weight this high is a verdict.
BLATANT_WEIGHT = 3.0
_BATCH = 2048
# Posts held, and how far under and over the threshold the weight may lie for more to be bought.
_STAGES = ((20, 2.0, 3.0), (50, 1.0, 2.0), (100, 0.5, 1.0), (200, 0.0, 0.0))


def judge(
    model: AccountModel,
    accounts: Sequence[Account],
    policy: Policy,
    method: Method = "default",
    keep_features: bool = False,
) -> list[AccountResult]:
    results: list[AccountResult] = []
    for start in range(0, len(accounts), _BATCH):
        results += _judge(model, accounts[start : start + _BATCH], policy, method, keep_features)
    return results


def enough(table: Floats, weights: Floats, judged: Flags, model: AccountModel) -> Flags:
    """The rows that hold enough for a verdict."""
    posts = np.fmax(table[:, COLUMN["texts"]], table[:, COLUMN["timed_posts"]])
    solid = (posts >= FEWEST_POSTS) | (weights >= BLATANT_WEIGHT)
    if "profile" in model.trees:
        solid |= applies("profile", table)
    return np.asarray(judged & solid | (table[:, COLUMN["declared"]] == 1))


def _judge(
    model: AccountModel, accounts: Sequence[Account], policy: Policy, method: Method, keep: bool
) -> Iterator[AccountResult]:
    table = feature_table(accounts)
    weights, effects, judged = model.explain(table, method)
    chances = [policy.p_bot(weight) for weight in weights.tolist()]
    is_bot = np.multiply(chances, policy.bots_cost) > np.subtract(1, chances)
    declarations = (table[:, COLUMN["declared"]] == 1) & (method == "default")
    platform = model.platform
    for account, known, bot, p_bot, weight, reasons, declared, blob in zip(
        accounts,
        enough(table, weights, judged, model).tolist(),
        is_bot.tolist(),
        chances,
        weights.tolist(),
        model.phrasebook.reasons(table, effects, is_bot),
        declarations.tolist(),
        pack(table) if keep else [b""] * len(accounts),
        strict=True,
    ):
        if account.platform != platform:
            raise ModbotError(
                f"Account {account.id} is on {PLATFORM_NAMES[account.platform]}, "
                f"but the model is for {PLATFORM_NAMES[platform]}."
            )
        cause = _closed(account)
        if cause or not known:
            yield AccountResult(platform, account.id, "unknown", reasons=(cause or _thin(account),))
            continue
        if declared and account.profile:
            said = f"Declared bot: its {declaration(account.profile)} says that it is automated."
            reasons = (said, *reasons[:2])
        yield AccountResult(
            platform,
            account.id,
            "bot" if bot else "human",
            p_bot,
            reasons or ("Nothing about it stands out either way.",),
            weight,
            declared,
            blob,
        )


def _closed(account: Account) -> str | None:
    if account.unavailable:
        return f"The account is unavailable: {account.unavailable}."
    if account.profile and account.profile.protected:
        return "The account is protected, so its posts cannot be read."
    return None


def _thin(account: Account) -> str:
    count = len(account.posts)
    if count >= FEWEST_POSTS:
        return "Too little to judge: its posts lack the text or times that the model reads."
    posts = f"only {count} post{'s' * (count > 1)}" if count else "no posts"
    lacks = f"no follower or post counts, and {posts}" if account.platform == "x" else posts
    return f"Too little to judge: {lacks}."


def posts_wanted(model: AccountModel, account: Account, policy: Policy) -> int:
    """How many posts in all are worth having. No more than the account holds means stop."""
    held = len(account.posts)
    table = feature_table([account])
    if _closed(account) or table[0, COLUMN["declared"]] or "text" not in model.trees:
        return held
    if account.platform == "reddit":
        # Comments are free, and come in one call.
        return max(held, REDDIT_TEXTS)
    weights, _, judged = model.explain(table)
    made = account.profile.statuses_count if account.profile else None
    wanted = next_stage(held, float(weights[0]) - policy.threshold if judged[0] else 0.0)
    return wanted if made is None else max(held, min(wanted, made))


def next_stage(held: int, margin: float) -> int:
    """The posts to hold next, given how far over the threshold the weight lies now."""
    below, above = POSTS_LIMIT, np.inf
    for size, *doubt in _STAGES:
        if held < size:
            return size if -below < margin < above else held
        below, above = doubt
    return held
