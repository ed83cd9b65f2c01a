"""Records under modbot's own field names, which for matches are Steam's.

The `quick` functions decode in a single pass, and raise ValidationError at any other shape.
"""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

import msgspec

from modbot.detectors.accounts.record import Account
from modbot.detectors.matches.record import Match
from modbot.detectors.messages.record import ChatMessage
from modbot.files import cells
from modbot.files.documents import Text
from modbot.platforms.dota import steam_replies as steam

_ACCOUNT_PLATFORMS = ("x", "reddit")
_MILLISECONDS_FROM = 10**11
_ACCOUNT = msgspec.json.Decoder(Account, strict=False)
_MESSAGE = msgspec.json.Decoder(ChatMessage, strict=False)
_MESSAGE_TIMES = ("created_at", "edited_at", "author_created_at", "author_joined_at")
_TYPED_FIELDS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys((*_MESSAGE_TIMES, "observed_at"), cells.moment),
    "platform": cells.platform,
}


def quick_page(text: Text) -> list[Match]:
    if (matches := steam.PAGE.decode(text).result.matches) is None:
        raise msgspec.ValidationError
    return _in_seconds(matches)


def quick_match(text: Text) -> list[Match]:
    if not (match := steam.MATCH.decode(text)).players:
        raise msgspec.ValidationError
    return _in_seconds([match])


def quick_account(text: Text) -> list[Account]:
    account = _ACCOUNT.decode(text)
    if account.platform not in _ACCOUNT_PLATFORMS or not (account.profile or account.posts):
        raise msgspec.ValidationError
    return [_account_in_utc(account)]


def quick_message(text: Text) -> ChatMessage:
    if (message := _MESSAGE.decode(text)).platform != "discord":
        raise msgspec.ValidationError
    return _message_in_utc(message)


def match(value: dict[str, Any]) -> list[Match]:
    try:
        return _in_seconds([msgspec.convert(value, Match, strict=False)])
    except msgspec.ValidationError as error:
        raise ValueError(f"match {str(value.get('match_id'))[:20]}: {error}") from None


def account(value: dict[str, Any]) -> list[Account]:
    posts = value["posts"] = value.get("posts") or []
    for part in (value, value.get("profile"), *(posts if isinstance(posts, list) else ())):
        if isinstance(part, dict):
            _as_meant(part, ["id"], _TYPED_FIELDS | {"label": cells.label})
    if value.get("platform") == "discord":
        raise ValueError("a chat message needs text")
    return [_account_in_utc(msgspec.convert(value, Account, strict=False))]


def message(value: dict[str, Any]) -> ChatMessage:
    _as_meant(value, ["id", "author", "channel", "server"], _TYPED_FIELDS | {"label": str.lower})
    value = {name: given for name, given in value.items() if given is not None}
    if isinstance(shown := value.get("pictures"), list):
        value["pictures"] = [{"source": each} if isinstance(each, str) else each for each in shown]
    if isinstance(value.get("attachments"), list):
        value["attachments"] = len(value["attachments"])
    return _message_in_utc(msgspec.convert({"text": ""} | value, ChatMessage, strict=False))


def _as_meant(
    part: dict[str, Any], ids: list[str], readers: dict[str, Callable[[str], object]]
) -> None:
    """Allow for typing by hand and for exports: numeric ids, other letter case, other dates."""
    for name in ids:
        if type(part.get(name)) is int:
            part[name] = str(part[name])
    for name, read in readers.items():
        if isinstance(text := part.get(name), str | int):
            part[name] = cells.named(name, read, str(text)) if text != "" else None


def _in_seconds(matches: list[Match]) -> list[Match]:
    for match in matches:
        if match.start_time and match.start_time > _MILLISECONDS_FROM:
            match.start_time //= 1000
    return matches


def in_utc(time: datetime | None) -> datetime | None:
    return time.replace(tzinfo=UTC) if time and not time.tzinfo else time


def _account_in_utc(account: Account) -> Account:
    account.observed_at = in_utc(account.observed_at)
    if account.profile:
        account.profile.created_at = in_utc(account.profile.created_at)
    for post in account.posts:
        if post.edited_at or (post.created_at and not post.created_at.tzinfo):
            post.created_at, post.edited_at = in_utc(post.created_at), in_utc(post.edited_at)
    return account


def _message_in_utc(message: ChatMessage) -> ChatMessage:
    for name in _MESSAGE_TIMES:
        setattr(message, name, in_utc(getattr(message, name)))
    return message
