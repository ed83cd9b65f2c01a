"""Judges matches a page at a time."""

from collections.abc import Mapping, Sequence

import numpy as np

from modbot.detectors.matches.baseline import Baseline
from modbot.detectors.matches.classic import classic_features
from modbot.detectors.matches.explain import explain
from modbot.detectors.matches.model import MatchModel
from modbot.detectors.matches.record import Match
from modbot.detectors.matches.result import DEFAULT_CUTOFF, MatchResult, Method
from modbot.detectors.matches.scoring import Scored, score
from modbot.detectors.matches.table import tabulate

_ABANDONED = "A player abandoned the game, which spoils its statistics."


class MatchDetector:
    def __init__(self, model: MatchModel, learned: Mapping[str, bytes] | None = None) -> None:
        """`learned` holds the stored baseline of each mode that the feed has taught."""
        self.model = model
        self._stored = {
            mode: Baseline.from_bytes(mode, blob) for mode, blob in (learned or {}).items()
        }
        # Those that have learned since, and are to be stored.
        self.changed: dict[str, Baseline] = {}

    def judge(
        self,
        matches: Sequence[Match],
        cutoff: float = DEFAULT_CUTOFF,
        method: Method = "default",
        explain_under: float = -np.inf,
        learn: bool = False,
    ) -> list[MatchResult]:
        """A result for each match, in order, whatever else is in the batch.

        Matches that score under `explain_under` are explained even where they are not flagged.
        Only an unfiltered feed may be learned from.
        """
        table = tabulate(matches)
        scored = score(table, {mode: self.baseline(mode) for mode in dict.fromkeys(table.modes)})
        # First, so that the page which shows a baseline to be off accuses nobody.
        if learn:
            self._learn(scored)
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
        for row in np.flatnonzero(scores < max(cutoff, explain_under)).tolist():
            at, mode = table.positions[row], table.modes[row]
            if at not in skipped:
                off = scored.baselines[mode].off or self.baseline(mode).off
                explain(results[at], matches[at], scored, row, off)
        for at, why in skipped.items():
            results[at] = MatchResult(matches[at].match_id, "skipped", reasons=(why,))
        return results

    def baseline(self, mode: str) -> Baseline:
        return self.changed.get(mode) or self._stored.get(mode) or self.model.baseline_for(mode)

    def _learn(self, scored: Scored) -> None:
        for mode, baseline in scored.baselines.items():
            if (rows := scored.rows_of[mode] & scored.clean).any():
                values = scored.measured.values[:, rows]
                self.changed[mode] = baseline.after(values, scored.scores[rows], scored.abuse[rows])
