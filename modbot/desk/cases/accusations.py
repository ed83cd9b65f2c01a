"""What a subject's evidence amounts to."""

import json
import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence

from msgspec import Struct

from modbot.desk.cases.kinds import KINDS, Rule
from modbot.desk.cases.lineups import accused_seats
from modbot.desk.core import EVIDENCE_LIFE, Transaction
from modbot.detectors.copying.sharing import MIN_COPIES
from modbot.detectors.matches.repeats import Offence, beyond_chance
from modbot.platforms import registry
from modbot.platforms.capabilities import Accounts
from modbot.store import accounts, evidence
from modbot.store.evidence import CERTAIN, Evidence
from modbot.store.subjects import Subject
from modbot.units import count

# Judging a prolific offender must not cost more with every offence.
LATEST = 40


class Accusation(Struct):
    # The accusation stands while the source's limit is above this score.
    tipping: float
    kind: str
    summary: str
    # Orders the cases of one source.
    strength: float
    # For the digest, not for an alert.
    quiet: bool = False
    # When its latest evidence came, and when its oldest expires.
    latest_at: float | None = None
    expires_at: float | None = None


def assess(tx: Transaction, subject: Subject, without: Rule | None = None) -> Accusation | None:
    items = evidence.live(tx.db, subject.id, tx.horizon, LATEST)
    limit = tx.tuning.limit(subject.source)
    by_rule: dict[Rule | None, list[Evidence]] = {}
    for item in items:
        by_rule.setdefault(KINDS[item.kind].rule, []).append(item)
    by_rule.pop(without, None)
    found = (rule(tx, subject, by_rule[name]) for name, rule in _RULES.items() if name in by_rule)
    if accusation := _combined(list(filter(None, found)), limit):
        counted = [item for item in items if item.score < limit] or items
        accusation.latest_at = max(item.at for item in counted)
        accusation.expires_at = min(item.at for item in items) + EVIDENCE_LIFE
    return accusation


def ring_accusation(tx: Transaction, members: Sequence[Subject]) -> Accusation | None:
    """A ring stands while two of its members do. It sums up what they have stored."""
    tippings = sorted(member.tipping for member in members if member.tipping is not None)
    if len(tippings) < 2:
        return None
    members = [member for member in members if member.tipping is not None]
    lead = max(members, key=lambda member: member.severity)
    # One member's chance of being a bot says nothing of the ring.
    shared = assess(tx, lead, without="sighting") if accounts.get(tx.db, lead.id) else None
    return Accusation(
        tippings[1],
        Counter(member.accused_of for member in members).most_common(1)[0][0],
        shared.summary if shared else lead.accusation,
        sum(member.severity for member in members),
        all(member.quiet for member in members),
        max(member.accused_at or 0 for member in members),
    )


def _repeat_offender(items: list[Evidence], cutoff: float) -> Accusation | None:
    def up_to(score: float) -> list[Evidence]:
        return [item for item in items if item.score <= score]

    scores = sorted({item.score for item in items})
    first = bisect_left(scores, True, key=lambda score: bool(_beyond_chance(up_to(score))))
    if first == len(scores):
        return None
    counted = up_to(max(scores[first], math.nextafter(cutoff, -math.inf)))
    return Accusation(
        scores[first],
        Counter(item.kind for item in counted).most_common(1)[0][0],
        _beyond_chance(counted) or count(len(counted), "abuse match", "abuse matches"),
        sum(_severity(item.score) for item in counted),
    )


def _beyond_chance(items: list[Evidence]) -> str | None:
    """A case, once earned, stands while its evidence does: later clean games do not close it."""
    offences = [
        Offence(match_id_of(item.ref), item.kind, item.score, item.position or 0) for item in items
    ]
    earned = (beyond_chance(offences[:end]) for end in range(len(offences), 0, -1))
    return next(filter(None, earned), None)


def _matches(tx: Transaction, subject: Subject, items: list[Evidence]) -> Accusation | None:
    if subject.target.is_account:
        return _repeat_offender(items, tx.tuning.cutoff)
    summary = "A blatant match in which everyone to blame is anonymous"
    return Accusation(items[0].score, items[0].kind, summary, _severity(items[0].score))


def _severity(score: float) -> float:
    """1 at the default cutoff, and slow to grow: repeats outrank any single match."""
    return math.log10(max(-score, 1)) / 2


def _combined(found: list[Accusation], limit: float) -> Accusation | None:
    if not found:
        return None
    standing = [accusation for accusation in found if accusation.tipping < limit] or found
    return Accusation(
        min(accusation.tipping for accusation in found),
        min(standing, key=lambda accusation: accusation.tipping).kind,
        "; ".join(accusation.summary for accusation in standing),
        sum(accusation.strength for accusation in standing),
        all(accusation.quiet for accusation in standing),
    )


def _sighting(tx: Transaction, subject: Subject, items: list[Evidence]) -> Accusation | None:
    """The latest judgement stands: it saw the most."""
    latest, judgement = items[-1], accounts.get(tx.db, subject.id)
    quiet = not registry.of(subject.source, Accounts).alerts_on_verdicts(tx.config)
    if judgement and judgement.declared:
        # An account that hides nothing is the least urgent.
        return Accusation(latest.score, "declared", "Says that it is automated", 0.5, quiet)
    whole = judgement.doubted if judgement and judgement.weight == -latest.score else None
    p_bot = tx.tuning.policy(subject.source).p_bot(whole or -latest.score)
    return Accusation(latest.score, "bot", likelihood(p_bot), 1 - latest.score / 2, quiet)


def _copying(tx: Transaction, subject: Subject, items: list[Evidence]) -> Accusation | None:
    if (copies := len(items)) < MIN_COPIES:
        return None
    return Accusation(CERTAIN, "copy", f"{copies} posts with other accounts' text", copies)


def _amplifying(tx: Transaction, subject: Subject, items: list[Evidence]) -> Accusation:
    return Accusation(CERTAIN, "amplify", "Part of a group that reposts each other", 3)


def _campaign(tx: Transaction, subject: Subject, items: list[Evidence]) -> Accusation:
    # A raid says more than the link that its members share.
    latest = max(reversed(items), key=lambda item: item.kind == "raid")
    kind, reason = latest.kind, json.loads(latest.detail or "")["reasons"][0]
    return Accusation(min(item.score for item in items), kind, reason.removesuffix("."), 5)


def _scamming(tx: Transaction, subject: Subject, items: list[Evidence]) -> Accusation | None:
    live = evidence.live(tx.db, subject.id, tx.horizon, LATEST)
    if any(KINDS[item.kind].ties_ring and item.score == CERTAIN for item in live):
        # Its campaign says more, and accuses it under any setting.
        return None
    worst, limit = min(items, key=lambda item: item.score), tx.tuning.limit(subject.source)
    flagged = max(1, sum(item.score < limit for item in items))
    return Accusation(
        worst.score, worst.kind, count(flagged, "flagged message"), min(-worst.score, 5)
    )


def _impersonating(tx: Transaction, subject: Subject, items: list[Evidence]) -> Accusation:
    return Accusation(CERTAIN, "impostor", "Has a name like the community's own", 3)


def _findings(tx: Transaction, subject: Subject, items: list[Evidence]) -> Accusation:
    latest = list(dict.fromkeys(item.kind for item in reversed(items)))
    summary = "; ".join(KINDS[kind].words for kind in latest)
    if len(latest) == 1:
        # The headline already names it.
        summary = "Two members claim it" if latest == ["duplicate"] else "Seen in the daily look-up"
    return Accusation(CERTAIN, latest[0], summary, 2 * len(latest))


def _ticket(tx: Transaction, subject: Subject, items: list[Evidence]) -> Accusation | None:
    if subject.target.is_account:
        return Accusation(CERTAIN, items[-1].kind, f"In {count(len(items), 'league game')}", 2)
    if seats := [item for item in accused_seats(tx, subject.key) if not item.cleared_by]:
        return Accusation(CERTAIN, "lineup", f"{count(len(seats), 'player')} to ask about", 3)
    if flagged := next((item for item in items if item.kind == "ticket"), None):
        summary = "Played under the league's own ticket"
        return Accusation(flagged.score, "ticket", summary, _severity(flagged.score))
    return None


# Where two are equally sure, the earlier names the case.
_RULES: dict[Rule, Callable[[Transaction, Subject, list[Evidence]], Accusation | None]] = {
    "campaign": _campaign,
    "scamming": _scamming,
    "impersonating": _impersonating,
    "matches": _matches,
    "findings": _findings,
    "ticket": _ticket,
    "sighting": _sighting,
    "copying": _copying,
    "amplifying": _amplifying,
}


def likelihood(p_bot: float) -> str:
    if p_bot > 0.99:
        return "Over 99% likely a bot"
    return "Under 1% likely a bot" if p_bot < 0.01 else f"{p_bot:.0%} likely a bot"


def match_ref(match_id: int) -> str:
    return f"match:{match_id}"


def match_id_of(ref: str) -> int:
    return int(ref.removeprefix("match:"))
