"""Taking in matches: judge them, count each once, and keep what is evidence."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from modbot.desk.cases.accusations import match_ref
from modbot.desk.cases.reconciling import reconcile_cases
from modbot.desk.core import Transaction
from modbot.detectors.matches.detector import MatchDetector
from modbot.detectors.matches.record import Match
from modbot.detectors.matches.result import MatchResult
from modbot.platforms import registry
from modbot.store import (
    baselines,
    cases,
    evidence,
    forgotten,
    history,
    matches,
    settings,
    subjects,
    usage,
)
from modbot.store.evidence import Evidence
from modbot.store.subjects import Subject
from modbot.targets import Target
from modbot.units import DAY, utc_day

# `modbot train matches` and the review queue draw on a sample of the feed.
_SAMPLED_IN_FULL = 3000
_SAMPLED_ONE_IN = 101

Judge = Callable[[Sequence[Match]], list[MatchResult]]


def judge_matches(tx: Transaction, batch: Sequence[Match]) -> list[MatchResult]:
    """Without changing anything."""
    return match_judge(tx)(batch)


def match_judge(tx: Transaction) -> Judge:
    """The detector and settings of this moment, in a form that another process can use."""
    detector = _detector(tx, tx.models.active("matches"))
    return partial(detector.judge, cutoff=tx.tuning.cutoff, method=tx.config.matches.model)


def uncounted(tx: Transaction, match_ids: Sequence[int]) -> list[int]:
    new = matches.uncounted(tx.db, match_ids)
    return [match_id for match_id in match_ids if match_id in new]


def take_matches(
    tx: Transaction,
    batch: Sequence[Match],
    *,
    unfiltered: bool,
    live: bool = True,
    cursors: Mapping[str, object] | None = None,
) -> dict[int, MatchResult]:
    """The results of the matches not counted before, by id.

    Baselines learn only from an `unfiltered` feed. Matches that are not `live` date from when they
    were played, and are left out once that is too long ago. `cursors` are saved in the same
    transaction.
    """
    for key, position in (cursors or {}).items():
        settings.put(tx.db, key, position)
    first_of_each = {match.match_id: match for match in reversed(batch)}
    new = [first_of_each[id_] for id_ in dict.fromkeys(uncounted(tx, [m.match_id for m in batch]))]
    if not live:
        new = [match for match in new if played_at(match, tx.now) > tx.horizon]
        new.sort(key=lambda match: played_at(match, tx.now))
    if not new:
        return {}
    results = _judge(tx, new, unfiltered)
    judged = [pair for pair in zip(new, results, strict=True) if pair[1].status != "skipped"]
    # A match cut short in one reply may come whole in another.
    matches.mark_counted(tx.db, [match.match_id for match in new if match.players], tx.now)
    _count(tx, results, unfiltered)
    _gather_evidence(tx, judged, live)
    if unfiltered:
        _sample(tx, judged)
    return {result.match_id: result for result in results}


def played_at(match: Match, now: float) -> float:
    """When it ended. A match that does not say is taken for a new one."""
    return min(match.start_time + (match.duration or 0), now) if match.start_time else now


def _live_time(tx: Transaction, match: Match) -> float:
    """The service's time is trusted before a clock that is behind, but a live match is not old."""
    ended = played_at(match, math.inf)
    return ended if tx.horizon < ended < tx.now + 366 * DAY else tx.now


def _detector(tx: Transaction, version: str) -> MatchDetector:
    return MatchDetector(tx.models.in_use("matches"), baselines.states(tx.db, version))


def _judge(tx: Transaction, new: list[Match], learn: bool) -> list[MatchResult]:
    detector = _detector(tx, version := tx.models.active("matches"))
    terms = (tx.tuning.cutoff, tx.config.matches.model, tx.tuning.kept_under)
    results = detector.judge(new, *terms, learn=learn)
    for mode, baseline in detector.changed.items():
        baselines.save(tx.db, version, baseline.to_bytes(), baseline.status(mode), tx.now)
    return results


def _count(tx: Transaction, results: list[MatchResult], unfiltered: bool) -> None:
    day = utc_day(tx.now)
    scores = [result.score for result in results if result.score is not None]
    usage.add(tx.db, day, "matches scored", len(scores))
    usage.add(tx.db, day, "matches skipped", len(results) - len(scores))
    usage.add(tx.db, day, "matches flagged", sum(r.status == "flagged" for r in results))
    if unfiltered:
        matches.tally(tx.db, day, scores)


def _gather_evidence(tx: Transaction, judged: list[tuple[Match, MatchResult]], live: bool) -> None:
    seated = {player.account_id for match, _ in judged for player in match.players}
    # Only known accounts have their matches counted: a row for every player would be millions.
    stored = subjects.by_keys(tx.db, registry.games().name, seated - {0})
    known = {int(subject.key): subject for subject in stored}
    accused: set[int] = set()
    reoffended: set[int] = set()
    for match, result in judged:
        for player in match.players:
            if player.account_id in known:
                known[player.account_id].seen += 1
        if result.status == "flagged" or result.culprits:
            at = _live_time(tx, match) if live else played_at(match, tx.now)
            ids = _accuse(tx, match, result, known, at)
            accused.update(ids)
            is_news = result.status == "flagged" and (live or tx.is_news(at))
            reoffended.update(ids if is_news else ())
    subjects.save_seen(tx.db, known.values())
    if accused:
        reconcile_cases(tx, accused, reoffended)


def _subject_of(tx: Transaction, match: Match) -> Subject:
    target = Target("match", str(match.match_id))
    return subjects.ensure(tx.db, target, source=registry.games().name)


def _accuse(
    tx: Transaction, match: Match, result: MatchResult, known: dict[int, Subject], at: float
) -> list[int]:
    culprits = {
        account: player.slot
        for player in match.players
        if player.slot in result.culprits and (account := player.account)
    }
    accused: list[tuple[Subject, int | None]] = []
    for account, slot in culprits.items():
        target = Target(registry.games().name, str(account))
        if account not in known and not forgotten.holds(tx.db, *target):
            known[account] = subjects.add(tx.db, target)
            known[account].seen = 1
        if account in known:
            accused.append((known[account], slot))
    is_ticketed = _concerns_the_league(tx, match, result)
    if result.blatant and not culprits and not is_ticketed:
        accused.append((_subject_of(tx, match), None))
    if accused or result.status == "flagged":
        matches.put(tx.db, match, result, max(at, tx.now), sampled=False)
    ref, kind, score = match_ref(match.match_id), result.kind or "unusual", result.score or 0
    judged = subjects.by_key(tx.db, "match", str(match.match_id)) if accused else None
    dismissal = _dismissal_since(tx, judged, -math.inf) if judged else None
    for subject, seat in accused:
        cleared_by = dismissal or (None if tx.is_news(at) else _dismissal_since(tx, subject, at))
        item = Evidence(subject.id, ref, kind, at, score, subject.seen, seat, None, cleared_by)
        evidence.add(tx.db, item)
    ids = [subject.id for subject, _ in accused]
    if is_ticketed:
        ids.append(_subject_of(tx, match).id)
        evidence.add(tx.db, Evidence(ids[-1], ref, "ticket", at, score))
    return ids


def _concerns_the_league(tx: Transaction, match: Match, result: MatchResult) -> bool:
    """A long game does not, nor a lobby that was opened and left."""
    is_own = match.leagueid in tx.config.league.tickets
    return is_own and result.status == "flagged" and result.kind not in ("marathon", "idle")


def _dismissal_since(tx: Transaction, subject: Subject, at: float) -> int | None:
    """An old match that turns up late does not overturn a verdict given since."""
    for subject_id in filter(None, (subject.id, subject.ring_id)):
        entry = history.standing(tx.db, "label", subject_id)
        if entry and entry.at > at and cases.verdict_of(tx.db, subject_id) == "dismissed":
            return entry.id
    return None


def _sample(tx: Transaction, judged: list[tuple[Match, MatchResult]]) -> None:
    taken = settings.get(tx.db, "sampled", 0)
    if taken < _SAMPLED_IN_FULL:
        settings.put(tx.db, "sampled", taken + len(judged))
    else:
        judged = [pair for pair in judged if pair[0].match_id % _SAMPLED_ONE_IN == 0]
    for match, result in judged:
        matches.put(tx.db, match, result, tx.now, sampled=True)
