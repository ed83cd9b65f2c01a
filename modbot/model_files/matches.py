"""A match model's folder: JSON, plain arrays and a card."""

from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import msgspec
import numpy as np

from modbot.detectors.matches.baseline import Baseline
from modbot.detectors.matches.classic import SIZE, Gaussian
from modbot.detectors.matches.eligibility import NORMAL
from modbot.detectors.matches.model import MatchModel
from modbot.errors import ModbotError
from modbot.model_files.folders import Version, read_manifest

FORMAT = 1


class _Contents(Version):
    card: dict[str, Any]
    baselines: dict[str, Baseline]


def load_match_model(folder: Path) -> MatchModel:
    try:
        contents = read_manifest(folder, "match model", _Contents, FORMAT)
        with ZipFile(folder / "classic.npz") as archive:
            classic = {mode: _gaussian(archive.read(f"{mode}.npy")) for mode in contents.baselines}
        if NORMAL not in classic:
            raise ValueError("it lacks the normal mode")
    except (OSError, EOFError, ValueError, KeyError, RuntimeError, BadZipFile) as error:
        raise ModbotError(f"The match model in {folder} is damaged ({error}).") from error
    return MatchModel(classic, contents.baselines, contents.card)


def save_match_model(model: MatchModel, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    arrays: dict[str, Any] = {
        mode: np.vstack([gaussian.mean, gaussian.covariance])
        for mode, gaussian in model.classic.items()
    }
    np.savez(folder / "classic.npz", **arrays)
    contents = msgspec.json.encode(_Contents(FORMAT, model.card, model.baselines))
    (folder / "model.json").write_bytes(msgspec.json.format(contents) + b"\n")
    card = f"# Match model\n\n{model.card['summary']} Fitted on {model.card['fitted_at']}.\n"
    (folder / "README.md").write_text(card + model.card.get("notes", ""), encoding="utf-8")


def _gaussian(member: bytes) -> Gaussian:
    # Given whole, because its checksum is only tested once it has been read to the end.
    stacked = np.load(BytesIO(member))
    if stacked.shape != (SIZE + 1, SIZE) or not np.isfinite(stacked).all():
        raise ValueError("an array has the wrong contents")
    return Gaussian(stacked[0], stacked[1:])
