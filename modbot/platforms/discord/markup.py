"""Discord's Markdown, with other people's text kept inert and inside a length."""

import re
from collections.abc import Sequence

from modbot.platforms import registry
from modbot.text import plain

CONTENT = 2000
TITLE = 256
DESCRIPTION = 4096
FIELD = 1024

_MARKDOWN = re.compile(r"[\\*_~|`\[\]<>#]")
# A backslash stops neither a mention nor a bare link, but a zero-width space inside it does.
_LIVE = re.compile(r"@|:(?=//)|\.(?=[a-z]{2,}/)|(?<=www)\.", re.IGNORECASE)
_SUBJECT = re.compile(r"[a-z]+:[\w-]{1,40}", re.ASCII)
# A masked link hides where it leads, so it may lead only to the services that modbot reads.
_ADDRESS = re.compile(r"https://([a-z.]+)/[\w/%.=?&-]{0,200}", re.ASCII)
_MESSAGE = re.compile(r"^https://discord\.com/channels/\d+/(\d+)/")
_CHANNEL = re.compile(r"\bchannel (\d{17,19})\b", re.ASCII)
_MORE = 24


def size(text: str) -> int:
    """In UTF-16 units, the strictest way that Discord counts."""
    return len(text.encode("utf-16-le")) // 2


def inert(text: str, limit: int = 300) -> str:
    """One line that shows as it was typed."""
    text, kept = text[: 2 * limit], limit
    while True:
        escaped = _LIVE.sub("\\g<0>\u200b", _MARKDOWN.sub(r"\\\g<0>", plain(text, kept)))
        if size(escaped) <= limit:
            return escaped
        kept = min(kept, len(text)) * limit // size(escaped)


def label(text: str, limit: int) -> str:
    """For buttons and menus, where Discord reads no Markdown."""
    line = plain(text, limit)
    return line if size(line) <= limit else plain(text, limit // 2)


def subject(name: str) -> str:
    """As code, so that it can be searched for and copied into a command."""
    return f"`{name}`" if _SUBJECT.fullmatch(name) else inert(name, 80)


def link(name: str, url: str | None) -> str:
    found = _ADDRESS.fullmatch(url or "")
    sites = (site for platform in registry.platforms() for site in platform.sites)
    is_known = found and any(f".{found[1]}".endswith(f".{site}") for site in sites)
    # Its channel still says where a message was, once it is deleted.
    place = "".join(f" in <#{channel}>" for channel in _MESSAGE.findall(url or ""))
    return f"[{subject(name)}]({url}){place}" if is_known else subject(name)


def outcome(text: str, limit: int) -> str:
    """Inert, but for the channels that an order names by their ids."""
    return _CHANNEL.sub(r"<#\1>", inert(text, limit))


def moment(at: float) -> str:
    """Each reader sees it as "2 hours ago"."""
    return f"<t:{int(at)}:R>"


def fit(parts: Sequence[str], limit: int, separator: str = "\n", total: int = 0) -> str:
    """As many whole parts as fit, then a count of the rest of `total`."""
    kept: list[str] = []
    room = limit - _MORE
    for part in parts:
        room -= size(part) + len(separator)
        if room < 0:
            break
        kept.append(part)
    rest = max(total, len(parts)) - len(kept)
    return separator.join([*kept, f"and {rest:,} more"] if rest else kept)
