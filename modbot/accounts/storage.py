"""A model's folder: JSON, plain arrays and a card. Nothing in it can run code."""

import hashlib
import io
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from modbot.accounts.features.table import COLUMN, FEATURES, columns
from modbot.accounts.record import Platform
from modbot.accounts.scorers import Linear, Trees
from modbot.errors import ModbotError

FORMAT = 1


class Notes(msgspec.Struct, frozen=True):
    """Everything in a model but its scorers."""

    platform: Platform
    card: dict[str, Any]
    # By feature name: people's 10th percentile, mean and 90th percentile.
    usual: dict[str, tuple[float, float, float]]
    importances: dict[str, float]
    bot_weights: list[float]
    human_weights: list[float]
    # How much of the general model's weight the community's correction keeps.
    trust: float = 1.0
    # Checksums of the blobs that the correction learnt from, so that it is never tested on them.
    learnt: list[int] = []


class _Version(msgspec.Struct):
    format: int


class _Manifest(_Version):
    arrays_sha256: str
    # By scorer: the features that it reads, in its own order.
    features: dict[str, list[str]]
    notes: Notes


def write(folder: Path, notes: Notes, trees: dict[str, Trees], logistic: Linear, card: str) -> None:
    scorers: dict[str, Trees | Linear] = {**trees, "logistic": logistic}
    arrays: dict[str, Any] = {
        f"{name}.{field}": array
        for name, scorer in scorers.items()
        for field, array in vars(scorer).items()
        if field != "columns"
    }
    packed = io.BytesIO()
    np.savez_compressed(packed, **arrays)
    manifest = _Manifest(
        FORMAT,
        hashlib.sha256(packed.getvalue()).hexdigest(),
        {name: [FEATURES[c].name for c in scorer.columns] for name, scorer in scorers.items()},
        notes,
    )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "arrays.npz").write_bytes(packed.getvalue())
        (folder / "README.md").write_text(card, encoding="utf-8")
        (folder / "model.json").write_bytes(msgspec.json.encode(manifest) + b"\n")
    except OSError as error:
        raise ModbotError(
            f"Cannot save the account model in {folder}: {error.strerror}."
        ) from error


def read(folder: Path) -> tuple[Notes, dict[str, Trees], Linear]:
    damaged = f"The account model in {folder} is damaged"
    try:
        text = (folder / "model.json").read_bytes()
        if (found := msgspec.json.decode(text, type=_Version).format) > FORMAT:
            raise ModbotError(
                f"The account model in {folder} is in format {found}, from a later release. "
                "Upgrade modbot to use it."
            )
        manifest = msgspec.json.decode(text, type=_Manifest)
        packed = (folder / "arrays.npz").read_bytes()
    except OSError as error:
        raise ModbotError(f"Cannot read {error.filename}: {error.strerror}.") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ModbotError(f"{damaged}: {error}.") from error
    if hashlib.sha256(packed).hexdigest() != manifest.arrays_sha256:
        raise ModbotError(f"{damaged}: arrays.npz does not match model.json.")
    with np.load(io.BytesIO(packed), allow_pickle=False) as arrays:
        fields: dict[str, dict[str, Any]] = {}
        for key, array in arrays.items():
            name, _, field = key.partition(".")
            fields.setdefault(name, {})[field] = array
    for name, scorer in fields.items():
        names = manifest.features.get(name, [])
        width = scorer["slopes" if name == "logistic" else "effects"].shape[-1]
        if len(names) != width or not COLUMN.keys() >= set(names):
            raise ModbotError(f"{damaged}: its list of features is wrong.")
        scorer["columns"] = columns(names)
    logistic = Linear(**fields.pop("logistic"))
    return manifest.notes, {name: Trees(**scorer) for name, scorer in fields.items()}, logistic
