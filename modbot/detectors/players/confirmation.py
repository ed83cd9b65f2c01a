"""What the match detector makes of the games behind a finding."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from modbot.detectors.matches.result import MatchResult
from modbot.detectors.players.finding import Finding, Fired, graded
from modbot.detectors.rules import Rule

UNCONFIRMED = Rule("players", "unconfirmed", "The whole matches do not bear a lead out.")
NEEDS_MATCHES = ("bot_levelled", "feeding")
_BOT_KINDS = ("stomp", "funnel", "idle", "unusual")


def confirmed(
    findings: Sequence[Finding], results: Mapping[int, MatchResult], fired: Fired
) -> list[Finding]:
    """`results` holds those of the findings' matches that could be had."""
    kept = list(filter(None, (_confirmed(finding, results, fired) for finding in findings)))
    by_bots = {finding.matches for finding in kept if finding.kind == "bot_levelled"}
    # A bot's deaths are no second finding.
    return [each for each in kept if each.kind != "feeding" or each.matches not in by_bots]


def _confirmed(lead: Finding, results: Mapping[int, MatchResult], fired: Fired) -> Finding | None:
    """A bot stretch needs most of its matches flagged. Feeding shows in the player's own line, so
    it stands unless the whole scoreboards explain it away, as in games where everyone died a lot.
    """
    if lead.kind not in NEEDS_MATCHES:
        return lead
    had = [results[match] for match in lead.matches if match in results]
    judged = [result for result in had if result.status != "skipped"]
    kinds = (*_BOT_KINDS, "feeder") if lead.kind == "feeding" else _BOT_KINDS
    flagged = sum(result.status == "flagged" and result.kind in kinds for result in judged)
    most = 2 * flagged > len(judged)
    if lead.kind == "feeding":
        stands = bool(flagged) or len(judged) < 2
    else:
        stands = most or (lead.strength == "strong" and not judged)
    if fired(UNCONFIRMED, not stands):
        return None
    checked = f"Of {len(judged)} of those games checked in full, {flagged} looked like abuse."
    reason = (
        f"{lead.reason} {checked if judged else 'Of those games, none could be checked in full.'}"
    )
    return replace(lead, reason=reason, strength=graded(most))
