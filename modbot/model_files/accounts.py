"""An account model's folder: JSON, plain arrays and a card."""

import dataclasses
from pathlib import Path
from typing import Any

from modbot.detectors.accounts.features.prose import Lexicon
from modbot.detectors.accounts.features.table import COLUMN, FEATURES, columns
from modbot.detectors.accounts.model import AccountModel, Notes
from modbot.detectors.accounts.scorers import Linear, Trees
from modbot.errors import ModbotError
from modbot.model_files.folders import Manifest, read_folder, render_card, write_folder

FORMAT = 2


class _Manifest(Manifest):
    # By scorer: the features that it reads, in its own order.
    features: dict[str, list[str]]
    notes: Notes


def save_account_model(model: AccountModel, folder: Path) -> None:
    strongest = [f"{words}: {share:.1%}" for words, share in model.importances()[:12]]
    title = f"{model.reading.title} account model"
    card = render_card(title, model.card | {"strongest_features": strongest})
    scorers: dict[str, Trees | Linear] = {**model.trees, "logistic": model.logistic}
    arrays: dict[str, Any] = {
        f"{name}.{field.name}": getattr(holder, field.name)
        for name, holder in {**scorers, "lexicon": model.lexicon}.items()
        if holder
        for field in dataclasses.fields(holder)
        if field.name != "columns"
    }
    features = {name: [FEATURES[c].name for c in each.columns] for name, each in scorers.items()}
    write_folder(
        *(folder, "account model", arrays, card),
        lambda digest: _Manifest(FORMAT, digest, features, model.notes),
    )


def load_account_model(folder: Path) -> AccountModel:
    damaged = f"The account model in {folder} is damaged"
    manifest, arrays = read_folder(folder, "account model", _Manifest, FORMAT)
    fields: dict[str, dict[str, Any]] = {}
    for key, array in arrays.items():
        name, _, field = key.partition(".")
        fields.setdefault(name, {})[field] = array
    lexicon = Lexicon(**fields.pop("lexicon")) if "lexicon" in fields else None
    for name, scorer in fields.items():
        names = manifest.features.get(name, [])
        width = scorer["slopes" if name == "logistic" else "effects"].shape[-1]
        if len(names) != width or not COLUMN.keys() >= set(names):
            raise ModbotError(f"{damaged}: its list of features is wrong.")
        scorer["columns"] = columns(names)
    logistic = Linear(**fields.pop("logistic"))
    trees = {name: Trees(**scorer) for name, scorer in fields.items()}
    return AccountModel(manifest.notes, trees, logistic, lexicon)
