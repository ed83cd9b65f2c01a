"""How many of an account's posts are worth paying for."""

import numpy as np

from modbot.detectors.accounts.conduct import FEWEST_POSTS
from modbot.detectors.accounts.detector import unreadable
from modbot.detectors.accounts.doubt import QUIET_READER, SPARED
from modbot.detectors.accounts.evidence import POSTS_LIMIT, Evidence
from modbot.detectors.accounts.features.adverts import is_pitch
from modbot.detectors.accounts.features.posts import MOST_POSTS, originals
from modbot.detectors.accounts.features.table import Columns, unpack
from modbot.detectors.accounts.model import AccountModel
from modbot.detectors.accounts.record import Account
from modbot.detectors.accounts.result import Policy

_STAGES = (20, 50, 100, MOST_POSTS)
# By stage: how far the posts still unbought may yet raise and lower the weight. The fall is the
# wider, because a false alarm costs more than a miss.
_SWINGS = {50: (2.0, 2.5), 100: (1.5, 2.5), MOST_POSTS: (1.0, 2.0)}
# A post that reads this machine-written, or this many posts a day, is worth a look.
_SUSPECT_PROSE, _SUSPECT_PACE = 1.0, 100


def posts_wanted(model: AccountModel, account: Account, policy: Policy, asked: bool = False) -> int:
    """How many posts in all are worth having. No more than the account holds means stop.

    Where a person `asked`, the first stage is bought however pleasant the profile is.
    """
    held = len(account.posts)
    if held >= MOST_POSTS or unreadable(account) or "text" not in model.trees:
        return held
    if not model.reading.priced:
        return max(held, model.reading.most_texts)
    table = model.table([account])
    of, evidence = Columns(table), model.explain(table)
    wanted = next(size for size in _STAGES if size > held)
    needed = (asked and wanted == _STAGES[0]) or _in_doubt(account, of, evidence, policy, wanted)
    if of.declared[0] or not needed:
        return held
    made = account.profile.statuses_count if account.profile else None
    return wanted if made is None else max(held, min(wanted, made))


def lacks_timeline(stored_features: bytes) -> bool:
    """Whether a verdict was reached without the first stage of posts."""
    if not stored_features:
        return False
    of = Columns(unpack([stored_features]))
    return bool(np.fmax(of.texts, 0)[0] < np.fmin(of.statuses, _STAGES[0])[0])


def reopens(model: AccountModel, account: Account, stored_features: bytes) -> bool:
    """Whether its new posts call into doubt a verdict that was reached without a timeline."""
    if not stored_features or Columns(unpack([stored_features])).texts[0] >= FEWEST_POSTS:
        return False
    return _suspect(account, Columns(model.table([account])))


def _suspect(account: Account, of: Columns) -> bool:
    sells = any(map(is_pitch, originals(account.posts)[:FEWEST_POSTS]))
    return bool(sells or of.scripted[0] > 0 or of.prose_worst[0] > _SUSPECT_PROSE)


def _in_doubt(
    account: Account, of: Columns, evidence: Evidence, policy: Policy, wanted: int
) -> bool:
    if not evidence.judged[0]:
        return True
    margin, room = evidence.weights[0] - policy.threshold, evidence.headroom[0]
    if wanted == _STAGES[0]:
        # However pleasant the profile, the post that brought it to notice may call for more.
        hectic = of.statuses_per_day[0] > _SUSPECT_PACE
        return bool(margin > -POSTS_LIMIT or hectic or _suspect(account, of))
    if evidence.rows_of(QUIET_READER)[0] and policy.threshold >= SPARED:
        # Its posts must convict it by themselves.
        margin = evidence.unaided[0] - policy.threshold
    rise, fall = _SWINGS[wanted]
    return bool(-min(rise, max(room, 0)) < margin < max(fall + min(room, 0), 0))
