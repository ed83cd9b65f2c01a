"""A scan's results as JSON Lines or as the rows of a table that is printed as it grows."""

from collections.abc import Callable
from datetime import UTC
from typing import Any, NamedTuple

import typer
from msgspec.structs import asdict

from modbot.detectors.accounts.record import Account
from modbot.detectors.accounts.result import AccountResult
from modbot.detectors.matches.result import MatchResult
from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.messages.result import MessageResult
from modbot.platforms import registry
from modbot.platforms.capabilities import Chat
from modbot.text import plain


class Kind(NamedTuple):
    """How one kind of record is printed. Both functions take a record and its result."""

    nouns: tuple[str, ...]
    # The field of a result that is counted, and its values. The first is what is flagged.
    field: str
    outcomes: tuple[str, ...]
    header: str
    json: Callable[[Any, Any], dict[str, object]]
    line: Callable[[Any, Any], str]


def _fields(result: object, *names: str) -> dict[str, object]:
    return {name: getattr(result, name) for name in names}


def _match_json(_: object, result: MatchResult) -> dict[str, object]:
    row = asdict(result)
    del row["blatant"], row["marks"]
    return row


def _account_json(account: Account, result: AccountResult) -> dict[str, object]:
    who = _fields(result, "platform", "id") | {"handle": account.handle}
    return who | _fields(result, "verdict", "p_bot", "declared", "reasons", "posts_read", "rules")


def _message_json(message: ChatMessage, result: MessageResult) -> dict[str, object]:
    row = _fields(message, "platform", "id", "author", "channel")
    row |= _fields(result, "status", "category", "kind", "reasons", "rules")
    return row | {"response": result.category and result.response}


def _match_line(_: object, result: MatchResult) -> str:
    score = "" if result.score is None else f"{result.score:.1f}"
    cells = f"{result.match_id:<12} {result.status:<8} {score:>8}  {result.kind or '':<9} "
    return _line(cells, result.reasons, result.status == "flagged")


def _account_line(account: Account, result: AccountResult) -> str:
    subject = plain(f"{account.platform}:{account.handle}", 28)
    p_bot = "" if result.p_bot is None else f"{result.p_bot:.2f}"
    cells = f"{subject:<28} {result.verdict:<8} {p_bot:>6}  "
    return _line(cells, result.reasons, result.verdict == "bot")


def _message_line(message: ChatMessage, result: MessageResult) -> str:
    # An id can be a path, or a file and a line, whose end says the most.
    name = plain(message.id if len(message.id) <= 20 else f"…{message.id[-19:]}")
    author = plain(message.author_name or message.author or "", 20)
    cells = f"{name:<20} {author:<20} {result.status:<8} {result.category or '':<10} "
    places = _whereabouts(message) if result.flagged else []
    return _line(cells, (*result.reasons, *places), result.flagged)


def _whereabouts(message: ChatMessage) -> list[str]:
    """What a moderator needs to find the message."""
    channel, at = message.channel_name or message.channel, message.created_at
    place = [f"#{channel}"] if channel else []
    when = [f"{at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"] if at else []
    whole_id = message.id if len(message.id) > 20 else None
    platform = registry.owner_of(message.platform)
    url = platform.message_url(message) if isinstance(platform, Chat) else None
    return [line for line in (", ".join(place + when), url or whole_id) if line]


def _line(cells: str, reasons: tuple[str, ...], flagged: bool) -> str:
    """One line, with a line more for each further reason where the record is flagged."""
    if not flagged:
        return cells + plain(reasons[0]) if reasons else cells.rstrip()
    why = ("\n" + " " * len(cells)).join(map(plain, reasons))
    return typer.style(cells, fg="red", bold=True) + why


MATCHES = Kind(
    *(("match", "matches"), "status", ("flagged", "normal", "skipped")),
    *(f"{'Match':<12} {'Status':<8} {'Score':>8}  {'Kind':<9} Why", _match_json, _match_line),
)
ACCOUNTS = Kind(
    *(("account",), "verdict", ("bot", "human", "unknown")),
    *(f"{'Account':<28} {'Verdict':<8} {'P(bot)':>6}  Why", _account_json, _account_line),
)
MESSAGES = Kind(
    *(("message",), "status", ("flagged", "normal")),
    f"{'Message':<20} {'Author':<20} {'Status':<8} {'Category':<10} Why",
    *(_message_json, _message_line),
)
