"""A name made to pass for one of the community's own accounts."""

import re
from collections.abc import Iterable

from rapidfuzz.distance import OSA

from modbot.detectors.messages.result import ENOUGH, Signal
from modbot.detectors.text.letters import shape

MIN_NAME = 4
MIN_MISSPELLED = 8
_TITLES = (
    "official|support|helpdesk|help|admins?|moderators?|modteam|mods?|staff|team|giveaways?"
    "|gifts?|rewards?|airdrop|promo|announcements?|security|service|real|hq"
)
_TITLE = "(?:" + "|".join(shape(title) for title in _TITLES.split("|")) + ")"
_TITLED = re.compile(f"^{_TITLE}+|{_TITLE}+$")
_DECORATION = re.compile(r"[\W_]+")


class Impostors:
    def __init__(self, own_names: Iterable[str]) -> None:
        names = [name.lstrip("@") for name in own_names]
        self._own = {name.casefold() for name in names}
        self._shapes = {_shape(name): name for name in names if len(_shape(name)) >= MIN_NAME}

    def is_own(self, handle: str) -> bool:
        """For names that are unique. Anybody can take a display name."""
        return handle.casefold() in self._own

    def __call__(self, name: str | None) -> Signal | None:
        if not name or not self._shapes:
            return None
        written = _shape(name)
        for ours, own in self._shapes.items():
            before, found, after = written.partition(ours)
            titled = found and not _TITLED.sub("", before) and not _TITLED.sub("", after)
            if titled or (len(ours) >= MIN_MISSPELLED and _misspells(written, ours)):
                return Signal("impostor", ENOUGH, f"Its name imitates the community's own, {own}.")
        return None


def _shape(name: str) -> str:
    return _DECORATION.sub("", shape(name))


def _misspells(written: str, ours: str) -> bool:
    return any(OSA.distance(form, ours) <= 1 for form in (written, _TITLED.sub("", written)))
