"""Verdicts on accounts, each with its reasons and what it rests on."""

from collections.abc import Sequence
from functools import cache
from itertools import compress

import numpy as np

from modbot.detectors.accounts.conduct import FEWEST_POSTS
from modbot.detectors.accounts.doubt import DOUBTS, doubted, grounds
from modbot.detectors.accounts.evidence import DECLARED_BOT, Evidence, applies, post_count
from modbot.detectors.accounts.examples import examples
from modbot.detectors.accounts.features.feature import Flags
from modbot.detectors.accounts.features.posts import posts_read
from modbot.detectors.accounts.features.table import Columns, pack
from modbot.detectors.accounts.model import AccountModel
from modbot.detectors.accounts.reasons import reasons_against
from modbot.detectors.accounts.record import Account
from modbot.detectors.accounts.result import AccountResult, Method, Policy
from modbot.detectors.accounts.summary import summarise
from modbot.detectors.rules import Rule
from modbot.units import count

_BATCH = 4096
# One comment that is mostly a link gives a person up to about this much.
_LONE_POST_WEIGHT = 3.0
# For an account that is flagged or in doubt, for one that leans to a bot, and for the rest.
_OPENINGS = (
    (),
    ("A few things about it are common among bots, but they are weak signs.",),
    ("Nothing that was read points to a bot.",),
)


def judge(
    model: AccountModel,
    accounts: Sequence[Account],
    policy: Policy,
    method: Method = "default",
    keep_features: bool = False,
) -> list[AccountResult]:
    """`keep_features` also fills in each result's summary and examples."""
    results: list[AccountResult] = []
    for start in range(0, len(accounts), _BATCH):
        results += _judge(model, accounts[start : start + _BATCH], policy, method, keep_features)
    return results


def _judge(
    model: AccountModel, accounts: Sequence[Account], policy: Policy, method: Method, keep: bool
) -> list[AccountResult]:
    fired: dict[int, set[Rule]] = {}
    table = model.table(accounts, fired)
    of, evidence = Columns(table), model.explain(table, method)
    weights, declared = grounds(evidence), evidence.rows_of(DECLARED_BOT)
    is_bot, either = weights > policy.threshold, evidence.rows_of(*DOUBTS)
    profiled = applies("profile", table) & ("profile" in model.trees) | declared
    known = _enough(of, evidence, profiled, model)
    said, findings = reasons_against(of, evidence, known & (weights > 0) | is_bot | either, is_bot)
    openings = np.select([is_bot | either, weights > 0], [0, 1], 2).tolist()
    read = post_count(of).astype(int).tolist()
    bases = map(_basis, profiled.tolist(), read)
    results = list(
        map(
            AccountResult,
            [account.platform for account in accounts],
            [account.id for account in accounts],
            ["bot" if bot else "human" for bot in is_bot.tolist()],
            policy.p_bots(evidence.weights.tolist()),
            [_OPENINGS[n] + why + last for n, why, last in zip(openings, said, bases, strict=True)],
            weights.tolist(),
            declared.tolist(),
            pack(table) if keep else [b""] * len(accounts),
            read,
            evidence.rules(),
            doubted(evidence),
        )
    )
    for row in np.flatnonzero(either & ~is_bot).tolist():
        results[row].verdict, results[row].p_bot = "unknown", None
    closed = compress(range(len(accounts)), map(unreadable, accounts))
    for row in {*closed, *np.flatnonzero(~known).tolist()}:
        account = accounts[row]
        why = unreadable(account) or _thin(account, model)
        results[row] = AccountResult(account.platform, account.id, "unknown", reasons=(why,))
    for row, rules in fired.items():
        results[row].rules += tuple(sorted(rule.name for rule in rules))
    for row, result in enumerate(results if keep else ()):
        posts = posts_read(accounts[row])
        result.summary = summarise(accounts[row], posts)
        if result.weight is not None:
            kinds = [finding.kind for finding in findings if finding.rows[row]]
            result.examples = examples(kinds, posts, model)
    return results


def _enough(of: Columns, evidence: Evidence, profiled: Flags, model: AccountModel) -> Flags:
    """The rows that hold enough for a verdict."""
    held = post_count(of)
    solid = profiled | (held >= FEWEST_POSTS)
    if model.reading.few_posts_convict:
        solid |= evidence.weights > np.where(held > 1, Policy().threshold, _LONE_POST_WEIGHT)
    return np.asarray(evidence.judged & solid)


@cache
def _basis(profiled: bool, posts: int) -> tuple[str]:
    if not posts:
        return ("Judged from its profile alone: no posts were read.",)
    read = ("only " if posts < FEWEST_POSTS else "") + count(posts, "post")
    return (f"Judged from its profile and {read}." if profiled else f"Judged from {read}.",)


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
