"""The wording model's folder."""

from pathlib import Path
from typing import Any

import numpy as np

from modbot.detectors.messages.model import WordingModel
from modbot.model_files.folders import Manifest, read_folder, write_folder

FORMAT = 1


class _Manifest(Manifest):
    bias: float
    card: dict[str, Any]


def save_wording_model(model: WordingModel, folder: Path) -> None:
    arrays = {"weights": model.weights.astype(np.float16), "usual": model.usual.astype(np.float16)}
    write_folder(
        *(folder, "scam model", arrays, _card(model.card)),
        lambda digest: _Manifest(FORMAT, digest, model.bias, model.card),
    )


def load_wording_model(folder: Path) -> WordingModel:
    manifest, arrays = read_folder(folder, "scam model", _Manifest, FORMAT)
    weights, usual = (arrays[name].astype(np.float32) for name in ("weights", "usual"))
    return WordingModel(weights, manifest.bias, usual, manifest.card)


def _card(card: dict[str, Any]) -> str:
    lines = ["# Scam wording model", "", f"{card['summary']} Fitted on {card['fitted_at']}."]
    for key, value in card.items():
        if key not in ("summary", "fitted_at"):
            body = [f"- {item}" for item in value] if isinstance(value, list) else [str(value)]
            lines += ["", f"## {key.replace('_', ' ').capitalize()}", "", *body]
    return "\n".join(lines) + "\n"
