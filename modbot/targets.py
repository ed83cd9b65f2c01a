"""How an account, a match or a ring is written: `prefix:name`."""

import re
from hashlib import sha256
from typing import NamedTuple

# The parts that platforms build their link forms from.
NUMBER = r"(\d{1,18})"
NAME = r"([\w-]{2,32})"
# Accounts from files may go by ids that no service would allow.
STORED_NAME = r"([\w-]{1,64})"
HOST = r"(?:https?://)?(?:[\w-]+\.)?"
REST = r"(?:[/?#]\S*)?"
# The last three only lead to an account: its post, its message and its vanity name.
NOT_ACCOUNTS = ("ring", "match", "post", "message", "steam")


class Target(NamedTuple):
    # A platform's name for its accounts; otherwise one of `NOT_ACCOUNTS`.
    prefix: str
    name: str

    def __str__(self) -> str:
        return f"{self.prefix}:{self.name}"

    @property
    def is_account(self) -> bool:
        return self.prefix not in NOT_ACCOUNTS


def target_of(subject: str) -> Target:
    """The subject of a report or a row, whatever characters its name holds."""
    return Target(*subject.split(":", 1))


def typeable(name: str, fallback: str) -> str:
    """A name that `parse_target` reads back, so that every subject can be asked for."""
    plain_names = (each for each in (name, fallback) if whole(each, STORED_NAME))
    return next(plain_names, None) or sha256(fallback.encode(errors="replace")).hexdigest()[:16]


def whole(text: str, *forms: str) -> re.Match[str] | None:
    """The first of the forms that matches all of the text."""
    matches = (re.fullmatch(form, text, re.IGNORECASE | re.ASCII) for form in forms)
    return next(filter(None, matches), None)
