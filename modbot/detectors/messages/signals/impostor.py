"""A name made to pass for one of the community's own accounts."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from modbot.detectors.messages.context import Community, Context
from modbot.detectors.messages.result import ENOUGH, Fact
from modbot.detectors.rules import Rule
from modbot.detectors.text.letters import shape

IMPOSTOR = Rule("messages", "impostor", "The author's name imitates one of the community's own.")
MIN_NAME = 4
MIN_MISSPELLED = 8
_TITLES = (
    "official|support|helpdesk|help|admins?|moderators?|modteam|mods?|staff|team|giveaways?"
    "|gifts?|rewards?|airdrop|promo|announcements?|security|service|real|hq"
)
_TITLE = "(?:" + "|".join(shape(title) for title in _TITLES.split("|")) + ")"
_TITLED = re.compile(f"^{_TITLE}+|{_TITLE}+$")
_DECORATION = re.compile(r"[\W_]+")


def signal(post: Context) -> Iterator[Fact]:
    if fact := post.community.prepared(Impostors)(post.message.author_name):
        yield fact


class Impostors:
    def __init__(self, community: Community) -> None:
        names = [name.lstrip("@") for name in community.settings.own_names]
        self._own = {name.casefold() for name in names}
        self._shapes = {_shape(name): name for name in names if len(_shape(name)) >= MIN_NAME}

    def is_own(self, handle: str) -> bool:
        """For names that are unique. Anybody can take a display name."""
        return handle.casefold() in self._own

    def __call__(self, name: str | None) -> Fact | None:
        if not name or not self._shapes:
            return None
        written = _shape(name)
        for ours, own in self._shapes.items():
            before, found, after = written.partition(ours)
            titled = found and not _TITLED.sub("", before) and not _TITLED.sub("", after)
            if titled or (len(ours) >= MIN_MISSPELLED and _misspells(written, ours)):
                reason = f"Its name imitates the community's own, {own}."
                return Fact(IMPOSTOR, ENOUGH, reason, "scam", basis="conduct")
        return None


def _shape(name: str) -> str:
    return _DECORATION.sub("", shape(name))


def _misspells(written: str, ours: str) -> bool:
    return any(OSA.distance(form, ours) <= 1 for form in (written, _TITLED.sub("", written)))
