"""Judges matches a page at a time."""

from collections.abc import Mapping, Sequence

import numpy as np

from modbot.detectors.matches.baseline import Baseline
from modbot.detectors.matches.classic import classic_features
from modbot.detectors.matches.explain import explain
from modbot.detectors.matches.model import MatchModel
from modbot.detectors.matches.record import Match
from modbot.detectors.matches.result import DEFAULT_CUTOFF, BaselineStatus, MatchResult, Method
from modbot.detectors.matches.scoring import Scored, score
from modbot.detectors.matches.table import tabulate

_ABANDONED = "A player abandoned the game, which spoils its statistics."


class MatchDetector:
    def __init__(self, model: MatchModel, learned: Mapping[str, bytes] | None = None) -> None:
        """`learned` holds the latest blob of each mode that `judge_and_learn` has returned."""
        self.model = model
        self._baselines = model.baselines | {
            mode: Baseline.from_bytes(mode, blob) for mode, blob in (learned or {}).items()
        }

    def judge(
        self,
        matches: Sequence[Match],
        cutoff: float = DEFAULT_CUTOFF,
        method: Method = "default",
        explain_under: float | None = None,
    ) -> list[MatchResult]:
        """A result for each match, in order, whatever else is in the batch.

        Matches that score under `explain_under` are explained even where they are not flagged.
        """
        scored = self._score(matches)
        return self._results(matches, scored, cutoff, method, explain_under)

    def judge_and_learn(
        self,
        matches: Sequence[Match],
        cutoff: float = DEFAULT_CUTOFF,
        method: Method = "default",
        explain_under: float | None = None,
    ) -> tuple[list[MatchResult], dict[str, bytes]]:
        """As `judge`, for the unfiltered feed only. Also returns the baselines that changed."""
        scored = self._score(matches)
        changed = {}
        for mode, baseline in scored.baselines.items():
            rows = np.flatnonzero(scored.rows_of[mode] & scored.clean)
            if len(rows):
                values = scored.measured.values[:, rows]
                changed[mode] = baseline.after(values, scored.scores[rows], scored.abuse[rows])
        # Updated first, so that the page which shows a baseline to be off accuses nobody.
        self._baselines |= changed
        results = self._results(matches, scored, cutoff, method, explain_under)
        return results, {mode: baseline.to_bytes() for mode, baseline in changed.items()}

    def baselines(self) -> list[BaselineStatus]:
        return [baseline.status(mode) for mode, baseline in self._baselines.items()]

    def _score(self, matches: Sequence[Match]) -> Scored:
        table = tabulate(matches)
        return score(table, {mode: self._baseline(mode) for mode in dict.fromkeys(table.modes)})

    def _baseline(self, mode: str) -> Baseline:
        return self._baselines.get(mode) or self.model.baseline_for(mode)

    def _results(
        self,
        matches: Sequence[Match],
        scored: Scored,
        cutoff: float,
        method: Method,
        explain_under: float | None,
    ) -> list[MatchResult]:
        table = scored.table
        features = classic_features(table.stats)
        densities = np.empty(len(features))
        for mode, rows in scored.rows_of.items():
            densities[rows] = self.model.classic_for(mode).log10_density(features[rows])
        scores = densities if method == "classic" else scored.scores

        # Feeding is still feeding when someone then leaves.
        spoiled = np.flatnonzero(table.abandoned & ~scored.abuse).tolist()
        skipped = {table.positions[row]: _ABANDONED for row in spoiled} | table.skipped
        results = [MatchResult(match.match_id, "normal") for match in matches]
        for at, value, density, mode in zip(
            table.positions, scores.tolist(), densities.tolist(), table.modes, strict=True
        ):
            result = results[at]
            result.score, result.log10_density, result.mode = value, density, mode
            if value < cutoff:
                result.status = "flagged"
        limit = cutoff if explain_under is None else max(cutoff, explain_under)
        for row in np.flatnonzero(scores < limit).tolist():
            at, mode = table.positions[row], table.modes[row]
            if at not in skipped:
                off = scored.baselines[mode].off or self._baseline(mode).off
                explain(results[at], matches[at], scored, row, off)
        for at, why in skipped.items():
            results[at] = MatchResult(matches[at].match_id, "skipped", reasons=(why,))
        return results
