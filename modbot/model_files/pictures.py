"""The picture model's folder."""

from pathlib import Path

import numpy as np

from modbot.detectors.pictures.model import PictureModel
from modbot.model_files.folders import Manifest, read_folder, write_folder

FORMAT = 1


def save_picture_model(model: PictureModel, folder: Path, card: str = "") -> None:
    arrays = {"weights": model.weights.astype(np.float16), "bias": model.bias}
    write_folder(folder, "picture model", arrays, card, lambda digest: Manifest(FORMAT, digest))


def load_picture_model(folder: Path) -> PictureModel:
    _, arrays = read_folder(folder, "picture model", Manifest, FORMAT)
    return PictureModel(arrays["weights"].astype(np.float32), float(arrays["bias"]))
