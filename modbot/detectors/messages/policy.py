"""The one place where facts become a category and a response."""

import math
from collections.abc import Sequence

from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.messages.result import (
    ENOUGH,
    RESPONSES,
    Category,
    Excuse,
    Fact,
    MessageResult,
    Response,
)
from modbot.detectors.messages.settings import Settings

# Tried in this order. Within a group, the category with the most points wins.
GROUPS: tuple[tuple[Category, ...], ...] = (("scam", "raid", "sale"), ("advert", "cross_post"))
# Facts of no category add to one that has this many points of its own, or else to "scam".
NAMES_A_CATEGORY = ENOUGH / 2


def decide(
    message: ChatMessage, facts: Sequence[Fact], excuses: Sequence[Excuse], settings: Settings
) -> MessageResult:
    result = MessageResult(message.platform, message.id)
    if not facts:
        return result
    result.rules = tuple(dict.fromkeys(each.rule.name for each in _in_order(facts, excuses)))
    for group in GROUPS:
        scores = {each: points_for(each, facts, excuses, settings) for each in group}
        best = max(group, key=scores.__getitem__)
        if scores[best] >= _needed(best, settings):
            result.category, result.points = best, round(scores[best], 2)
            facts = _counted(best, facts)
            break
        result.points = max(result.points, round(scores[best], 2))
    found = _in_order(facts, excuses)
    result.reasons = tuple(dict.fromkeys(each.reason for each in found))
    if result.category:
        result.kind = found[0].rule.name
        result.sure = any(f.sure and (f.basis == "conduct" or not excuses) for f in facts)
        result.response = _response(result, facts, excuses, settings)
    return result


def points_for(
    category: Category, facts: Sequence[Fact], excuses: Sequence[Excuse], settings: Settings
) -> float:
    own = sum([fact.points for fact in facts if fact.category == category])
    if category != "scam" and own < NAMES_A_CATEGORY:
        return 0.0
    counted = _counted(category, facts)
    said = sum([fact.points for fact in counted if fact.basis == "content"])
    done = sum([fact.points for fact in counted if fact.basis != "content"])
    most = min((excuse.most for excuse in excuses), default=math.inf)
    return done + min(said, most * min(1, settings.points_needed / ENOUGH))


def _in_order(facts: Sequence[Fact], excuses: Sequence[Excuse]) -> list[Fact | Excuse]:
    return [*sorted(facts, key=lambda fact: -fact.points), *excuses]


def _counted(category: Category, facts: Sequence[Fact]) -> list[Fact]:
    return [fact for fact in facts if fact.category in (category, None)]


def _needed(category: Category, settings: Settings) -> float:
    """Tuning is about alerts. A stricter setting does not empty the digest."""
    alerts = getattr(settings.responses, category) in ("alert", "contain")
    return settings.points_needed if alerts else ENOUGH


def _response(
    result: MessageResult, facts: Sequence[Fact], excuses: Sequence[Excuse], settings: Settings
) -> Response:
    response: Response = getattr(settings.responses, result.category or "")
    if any(fact.basis == "list" for fact in facts):
        # A hit on the moderators' own lists is always shown. In a warning, it accuses nobody.
        did_more = sum(f.points for f in facts if f.basis == "conduct") >= settings.points_needed
        if any(excuse.warns for excuse in excuses) and not did_more:
            return "digest"
        response = max(response, "alert", key=RESPONSES.index)
    return "alert" if response == "contain" and not result.sure else response
