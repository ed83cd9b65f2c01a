"""Which version of each model is in use: the bundled one, or one trained into the home."""

import json
import tempfile
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

from modbot.desk.models.kinds import WORDING as WORDING
from modbot.desk.models.kinds import kind_of
from modbot.errors import ModbotError
from modbot.home import Home
from modbot.platforms import registry
from modbot.platforms.capabilities import Accounts

if TYPE_CHECKING:
    from modbot.detectors.accounts.model import AccountModel
    from modbot.detectors.messages.model import WordingModel

BUNDLED = "bundled"


class ModelRegistry:
    """Reads the choice afresh each time, so that a running bot follows a promotion."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._loaded: dict[str, tuple[str, Any]] = {}

    def promotions(self, name: str) -> list[str]:
        """The versions promoted and not rolled back, the one in use last."""
        path = self._home.models / name / "promoted.json"
        try:
            return [BUNDLED, *map(str, json.loads(path.read_bytes()))]
        except FileNotFoundError:
            return [BUNDLED]
        except (ValueError, TypeError):
            raise ModbotError(f"{path} is damaged. Delete it to use the bundled model.") from None

    def active(self, name: str) -> str:
        return self.promotions(name)[-1]

    def versions(self, name: str) -> list[str]:
        trained = [path.name for path in (self._home.models / name).glob("[0-9]*")]
        return [BUNDLED, *sorted(filter(str.isdigit, trained), key=int)]

    def folder(self, name: str, version: str) -> Path:
        if version == BUNDLED:
            return Path(str(files("modbot.models") / name))
        return self._home.models / name / version

    def add(self, name: str, model: object) -> str:
        """Store a new version without using it."""
        self._home.create()
        shelf = self._home.models / name
        shelf.mkdir(parents=True, exist_ok=True)
        version = str(max(map(int, self.versions(name)[1:]), default=0) + 1)
        with tempfile.TemporaryDirectory(prefix="draft-", dir=shelf) as scratch:
            draft = Path(scratch) / version
            kind_of(name).save(model, draft)
            draft.rename(shelf / version)
        return version

    def set_promotions(self, name: str, promotions: list[str]) -> None:
        draft = self._home.models / name / "promoted.draft"
        draft.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(json.dumps(promotions[1:]), encoding="utf-8")
        draft.replace(draft.with_suffix(".json"))

    def load(self, name: str, version: str) -> Any:
        try:
            return kind_of(name).load(self.folder(name, version))
        except ModbotError as error:
            if version == BUNDLED:
                raise ModbotError(f"{error} Reinstall modbot.") from error
            remedy = f"If it is in use, `modbot models {name} --roll-back` sets it aside."
            raise ModbotError(f"{error} {remedy}") from error

    def in_use(self, name: str) -> Any:
        version = self.active(name)
        if name not in self._loaded or self._loaded[name][0] != version:
            self._loaded[name] = (version, self.load(name, version))
        return self._loaded[name][1]

    def account_model(self, source: str) -> "AccountModel":
        model: AccountModel = self.in_use(registry.of(source, Accounts).model)
        return model

    def wording_model(self) -> "WordingModel":
        model: WordingModel = self.in_use(WORDING)
        return model
