"""The kinds of model. A new one is a row here."""

from collections.abc import Awaitable, Callable, Sized
from pathlib import Path
from pkgutil import resolve_name
from sqlite3 import Connection
from typing import Any, NamedTuple

WORDING = "messages"


class ModelKind(NamedTuple):
    load: Callable[[Path], Any]
    save: Callable[[Any, Path], None]
    # Given the model's name: the verdicts that it can learn from.
    labels: Callable[[Connection, str], Sized] = lambda db, name: ()
    # Given the desk, the name and a progress callback: learns from them.
    retrain: Callable[..., Awaitable[Any]] | None = None


def _lazy(function: str, arguments: int | None = None) -> Callable[..., Any]:
    """Imported when it is called, since models are slow to import. Takes the first `arguments`."""
    return lambda *given: resolve_name(f"modbot.{function}")(*given[:arguments])


_BY_NAME = {
    "matches": ModelKind(
        _lazy("model_files.matches:load_match_model"), _lazy("model_files.matches:save_match_model")
    ),
    "pictures": ModelKind(
        _lazy("model_files.pictures:load_picture_model"),
        _lazy("model_files.pictures:save_picture_model"),
    ),
    WORDING: ModelKind(
        _lazy("model_files.messages:load_wording_model"),
        _lazy("model_files.messages:save_wording_model"),
        _lazy("store.scams.cited:taught", 1),
        _lazy("desk.models.wording:retrain_wording", 1),
    ),
}
# An account model is named after its platform.
_ACCOUNTS = ModelKind(
    _lazy("model_files.accounts:load_account_model"),
    _lazy("model_files.accounts:save_account_model"),
    _lazy("store.accounts:labelled"),
    _lazy("desk.models.learning:retrain_accounts"),
)


def kind_of(name: str) -> ModelKind:
    return _BY_NAME.get(name, _ACCOUNTS)
