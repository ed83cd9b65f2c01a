"""Verdicts on accounts, each with its reasons and what it rests on."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from modbot.detectors.accounts.conduct import FEWEST_POSTS
from modbot.detectors.accounts.doubt import DECLARED_BOT, doubted, grounds
from modbot.detectors.accounts.evidence import Evidence, applies, post_count
from modbot.detectors.accounts.examples import examples
from modbot.detectors.accounts.features.feature import Flags
from modbot.detectors.accounts.features.posts import posts_read
from modbot.detectors.accounts.features.table import Columns, Row, pack
from modbot.detectors.accounts.model import AccountModel
from modbot.detectors.accounts.reasons import reasons_against
from modbot.detectors.accounts.record import Account
from modbot.detectors.accounts.result import AccountResult, Method, Policy
from modbot.detectors.accounts.summary import summarise
from modbot.detectors.rules import Rule
from modbot.units import count

# One comment that is mostly a link gives a person up to about this much.
_LONE_POST_WEIGHT = 3.0
_NOTHING = "Nothing that was read points to a bot."
_TOO_LITTLE = "A few things about it are common among bots, but they are weak signs."


def judge(
    model: AccountModel,
    accounts: Sequence[Account],
    policy: Policy,
    method: Method = "default",
    keep_features: bool = False,
) -> list[AccountResult]:
    """`keep_features` also fills in each result's summary and examples."""
    read_as: dict[int, set[Rule]] = {}
    table = model.table(accounts, read_as, complete=keep_features or method != "default")
    of, evidence = Columns(table), model.explain(table, method)
    profiled = applies("profile", table) & ("profile" in model.trees)
    profiled |= evidence.rows_of(DECLARED_BOT)
    known = _enough(of, evidence, profiled, model).tolist()
    weights, honest = grounds(evidence).tolist(), evidence.weights.tolist()
    counts, doubts, fired = post_count(of).astype(int).tolist(), doubted(evidence), evidence.rules()
    threshold, results = policy.threshold, []
    for row, account in enumerate(accounts):
        weight, rules = weights[row], fired[row]
        result, findings = AccountResult(account.platform, account.id, "unknown"), []
        if why := unreadable(account) or (not known[row] and _thin(account, model)):
            result.reasons, rules = (why,), ()
        else:
            result.weight, result.doubted, result.posts_read = weight, doubts[row], counts[row]
            result.declared, is_bot = DECLARED_BOT in rules, weight > threshold
            if is_bot or doubts[row] is None:
                result.verdict = "bot" if is_bot else "human"
                result.p_bot = policy.p_bot(honest[row])
            if result.verdict != "human" or weight > 0:
                parts = {name: float(part[row]) for name, part in evidence.parts.items()}
                findings = reasons_against(Row(table[row].tolist()), rules, parts, is_bot)
            opening = [_TOO_LITTLE if weight > 0 else _NOTHING] * (result.verdict == "human")
            basis = _basis(profiled[row], counts[row])
            result.reasons = (*opening, *(sentence for _, sentence in findings), basis)
        result.rules = tuple(sorted(rule.name for rule in (*rules, *read_as.get(row, ()))))
        if keep_features:
            posts = posts_read(account)
            result.features = b"" if why else pack(table[row : row + 1])[0]
            result.summary = summarise(account, posts)
            result.examples = examples([kind for kind, _ in findings], posts, model)
        results.append(result)
    return results


def _enough(of: Columns, evidence: Evidence, profiled: Flags, model: AccountModel) -> Flags:
    """The rows that hold enough for a verdict."""
    held = post_count(of)
    solid = profiled | (held >= FEWEST_POSTS)
    if model.reading.few_posts_convict:
        solid |= evidence.weights > np.where(held > 1, Policy().threshold, _LONE_POST_WEIGHT)
    return np.asarray(evidence.judged & solid)


@cache
def _basis(profiled: bool, posts: int) -> str:
    if not posts:
        return "Judged from its profile alone: no posts were read."
    read = ("only " if posts < FEWEST_POSTS else "") + count(posts, "post")
    return f"Judged from its profile and {read}." if profiled else f"Judged from {read}."


def unreadable(account: Account) -> str | None:
    if account.unavailable:
        return f"The account is unavailable: {account.unavailable}."
    if account.profile and account.profile.protected:
        return "The account is protected, so its posts cannot be read."
    return None


def _thin(account: Account, model: AccountModel) -> str:
    held = len(posts_read(account))
    if held >= FEWEST_POSTS:
        return "Too little to judge: the model in use reads nothing that its posts have."
    posts = f"only {count(held, 'post')}" if held else "no posts"
    lacks = f"no follower or post counts, and {posts}" if "profile" in model.trees else posts
    if gone := len(account.posts) - held:
        lacks += f", apart from {gone} whose text was removed or overwritten"
    return f"Too little to judge: {lacks}."
