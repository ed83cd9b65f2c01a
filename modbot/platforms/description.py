"""A platform's identity, which is all that the rest of modbot may assume of it.

What else it can do is in `capabilities`. Every command loads every description, so a description
imports its platform's clients only inside the methods that need them.
"""

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from modbot.config.schema import Config
    from modbot.config.section import Section
    from modbot.desk.core import Desk
    from modbot.desk.reports.report import Report
    from modbot.platforms.service import Service
    from modbot.targets import Target

_NOTHING: Mapping[str, str] = MappingProxyType({})


class Platform:
    # Names its config table, its cases' `source`, and its accounts, as in `name:someone`.
    name: str
    title: str
    account_word, post_word = "account", "post"
    # How its subjects are written. A platform without any is only a channel.
    usage: tuple[str, ...] = ()
    # Those of `targets.NOT_ACCOUNTS` that it owns, each with the words for it.
    other_prefixes: Mapping[str, str] = _NOTHING
    # By prefix: the address to which a subject's name is added to give its page.
    pages: Mapping[str, str] = _NOTHING
    # The domains that a link in a report may lead to.
    sites: tuple[str, ...] = ()
    # Its keys under [endpoints], with their defaults.
    endpoints: Mapping[str, str] = _NOTHING
    # Whether accounts have ids that outlast a change of name.
    has_ids = False
    # The word for a dismissal. One that does not stick clears only the evidence so far.
    dismissal = "Human"
    dismissal_sticks = True
    # Its table in the config file.
    settings_type: "type[Section]"

    def is_on(self, config: "Config") -> bool:
        raise NotImplementedError

    def is_read(self, config: "Config") -> bool:
        """Whether it is on as a source, and not only as a channel."""
        return self.is_on(config)

    def readings(self, text: str) -> "list[Target]":
        """What an id or a link of this platform names, the likeliest first."""
        return []

    def guess(self, name: str) -> "Target | None":
        """What a bare name would mean here."""
        return None

    def spellings(self, name: str) -> list[str]:
        """Other ways in which a note could name this account and no other."""
        return []

    def page_of(self, target: "Target") -> str | None:
        base = self.pages.get(target.prefix)
        return base and base + target.name

    def shown_name(self, name: str, member_name: str | None) -> str:
        """What a list calls the account."""
        return name

    def member_id(self, key: str) -> int | None:
        """Where an account is itself a member of the community."""
        return None

    def own_names(self, config: "Config") -> list[str]:
        """The community's own accounts here, which others may not pass for."""
        return []

    def can_look_up(self, config: "Config", target: "Target") -> bool:
        return self.is_on(config)

    async def resolve(self, desk: "Desk", target: "Target") -> "Target":
        """Turn what only the service can place, such as a link to a post, into a subject."""
        return target

    async def check(self, desk: "Desk", target: "Target", asked: "Target") -> "Report":
        """Look a subject up for a moderator. `asked` is the target before it was resolved."""
        raise NotImplementedError

    def services(self, desk: "Desk") -> "list[Service]":
        """Its pollers, channels and tests. Called only while it is on."""
        return []
