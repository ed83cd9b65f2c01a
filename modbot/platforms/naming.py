"""What people type or paste to name an account, a match or a ring."""

import re

from modbot.errors import ModbotError
from modbot.platforms import registry
from modbot.targets import NAME, NUMBER, Target, whole
from modbot.text import plain

_MAX_LENGTH = 2000


def readings(written: str) -> list[Target]:
    """Everything that the text could name, the likeliest first."""
    return _certain(written) or _guessed(written)


def parse_target(written: str) -> Target:
    """The one thing named. Where an id fits two things of one platform, the likelier."""
    found = _certain(written)[:1] or _guessed(written)
    if len(found) > 1:
        raise ModbotError(f"That could be {' or '.join(map(str, found))}. Write the one you mean.")
    return found[0]


def find_targets(message: str) -> list[Target]:
    """The accounts and matches that a message links to, each once."""
    found: dict[Target, None] = {}
    for link in re.findall(r"https?://[^\s<>()|*]+", message):
        try:
            found[parse_target(link.rstrip(".,;:!?"))] = None
        except ModbotError:
            continue
    return list(found)


def page_of(target: Target) -> str | None:
    owner = registry.owner_of(target.prefix)
    return owner.page_of(target) if owner and whole(target.name, r"[\w-]+") else None


def key_of(target: Target) -> str:
    """The stored key of a subject known only by its name. "@" keeps a name apart from the ids."""
    has_id = target.is_account and registry.platform(target.prefix).has_ids
    return "@" * has_id + target.name.lower()


def _unwrapped(written: str) -> str:
    # Chat puts links in angle brackets, but also mentions, which are not handles.
    return re.sub(r"^<(?!@)(.*)>$", r"\1", written[:_MAX_LENGTH].strip()).strip("\"'`")


def _certain(written: str) -> list[Target]:
    text = _unwrapped(written)
    if ring := whole(text, rf"ring:\s*{NUMBER}"):
        return [Target("ring", str(int(ring[1])))]
    return next(filter(None, (platform.readings(text) for platform in registry.platforms())), [])


def _guessed(written: str) -> list[Target]:
    if whole(name := _unwrapped(written), NAME):
        guesses = filter(None, (platform.guess(name) for platform in registry.platforms()))
        return sorted(guesses, key=lambda target: not target.is_account)
    raise ModbotError(
        f'"{plain(written, 60)}" is not an account or a match. Paste its link, or write '
        f"{registry.usage()}."
    )
