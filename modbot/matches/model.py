"""A fitted match model and its files: plain arrays and JSON."""

from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import msgspec
import numpy as np

from modbot.errors import ModbotError
from modbot.matches.baseline import Baseline
from modbot.matches.classic import SIZE, Gaussian
from modbot.matches.eligibility import ABILITY_DRAFT, NORMAL

FORMAT = 1


class _Header(msgspec.Struct):
    format: int


class _Contents(_Header):
    card: dict[str, Any]
    baselines: dict[str, Baseline]


@dataclass(frozen=True)
class MatchModel:
    """Both tables are by mode, and always have the normal one."""

    classic: dict[str, Gaussian]
    baselines: dict[str, Baseline]
    # `fitted_at`, `summary`, `matches` by mode, and optional Markdown `notes`.
    card: dict[str, Any]

    def classic_for(self, mode: str) -> Gaussian:
        return self.classic.get(mode, self.classic[NORMAL])

    def baseline_for(self, mode: str) -> Baseline:
        if mode in self.baselines:
            return self.baselines[mode]
        # Ability draft has the normal economy, so it need not wait for matches of its own.
        normal = self.baselines[NORMAL]
        return normal if mode == ABILITY_DRAFT else normal.for_new_mode()

    @classmethod
    def load(cls, folder: Path) -> "MatchModel":
        try:
            text = (folder / "model.json").read_bytes()
            version = msgspec.json.decode(text, type=_Header).format
            if version > FORMAT:
                raise ModbotError(
                    f"The match model in {folder} has format {version}, from a later release. "
                    "Upgrade modbot, or run `modbot train matches` again."
                )
            contents = msgspec.json.decode(text, type=_Contents)
            with ZipFile(folder / "classic.npz") as archive:
                classic = {
                    mode: _gaussian(archive.read(f"{mode}.npy")) for mode in contents.baselines
                }
            if NORMAL not in classic:
                raise ValueError("it lacks the normal mode")
        except (OSError, EOFError, ValueError, KeyError, RuntimeError, BadZipFile) as error:
            raise ModbotError(f"The match model in {folder} is damaged ({error}).") from error
        return cls(classic, contents.baselines, contents.card)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        arrays: dict[str, Any] = {
            mode: np.vstack([gaussian.mean, gaussian.covariance])
            for mode, gaussian in self.classic.items()
        }
        np.savez(folder / "classic.npz", **arrays)
        contents = msgspec.json.encode(_Contents(FORMAT, self.card, self.baselines))
        (folder / "model.json").write_bytes(msgspec.json.format(contents) + b"\n")
        card = f"# Match model\n\n{self.card['summary']} Fitted on {self.card['fitted_at']}.\n"
        (folder / "README.md").write_text(card + self.card.get("notes", ""), encoding="utf-8")


def _gaussian(member: bytes) -> Gaussian:
    # Given whole, because its checksum is only tested once it has been read to the end.
    stacked = np.load(BytesIO(member))
    if stacked.shape != (SIZE + 1, SIZE) or not np.isfinite(stacked).all():
        raise ValueError("an array has the wrong contents")
    return Gaussian(stacked[0], stacked[1:])
