"""The wording model's folder."""

from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from modbot.detectors.messages.model import FIRST_SIGN, FIRST_WORD, SIGNS, WordingModel
from modbot.model_files.folders import Manifest, read_folder, render_card, write_folder

FORMAT = 2
# Format 1 stores no signs. It was scored with these.
_FIRST_SIGNS = {"no_site": -1.0, "leads_nowhere": -1.5}


class _Manifest(Manifest):
    bias: float | list[float]
    card: dict[str, Any]


def save_wording_model(model: WordingModel, folder: Path) -> None:
    arrays = {"weights": model.weights.astype(np.float16), "usual": model.usual.astype(np.float16)}
    write_folder(
        *(folder, "scam model", arrays, render_card("Scam wording model", model.card)),
        lambda digest: _Manifest(FORMAT, digest, model.biases.tolist(), model.card),
    )


def load_wording_model(folder: Path) -> WordingModel:
    manifest, arrays = read_folder(folder, "scam model", _Manifest, FORMAT)
    weights, usual = (arrays[name].astype(np.float32) for name in ("weights", "usual"))
    if manifest.format == FORMAT:
        return WordingModel(weights, np.array(manifest.bias, np.float32), usual, manifest.card)
    # Format 1 tells only harm, from runs of letters. The bundled model answers the rest.
    model = load_wording_model(Path(str(files("modbot.models") / "messages")))
    model.weights[:FIRST_WORD, 0], model.weights[FIRST_WORD:, 0] = weights, 0
    model.weights[FIRST_SIGN:, 0] = [_FIRST_SIGNS.get(sign, 0) for sign in SIGNS]
    model.biases[0], model.usual[:FIRST_WORD] = manifest.bias, usual
    return WordingModel(model.weights, model.biases, model.usual, manifest.card)
