"""A scan's results as JSON Lines or as the rows of a table that is printed as it grows."""

from collections.abc import Iterable
from datetime import UTC

import msgspec
import typer
from msgspec import Struct

from modbot.detectors.accounts.record import Account
from modbot.detectors.accounts.result import AccountResult
from modbot.detectors.matches.result import MatchResult
from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.messages.result import MessageResult
from modbot.platforms import registry
from modbot.platforms.capabilities import Chat
from modbot.text import plain

MATCH_HEADER = f"{'Match':<12} {'Status':<8} {'Score':>8}  {'Kind':<9} Why"
ACCOUNT_HEADER = f"{'Account':<28} {'Verdict':<8} {'P(bot)':>6}  Why"
MESSAGE_HEADER = f"{'Message':<20} {'Author':<20} {'Status':<8} {'Category':<10} Why"

_ENCODER = msgspec.json.Encoder()


class _MatchRow(Struct, gc=False):
    match_id: int
    status: str
    score: float | None
    log10_density: float | None
    kind: str | None
    culprits: tuple[int, ...]
    reasons: tuple[str, ...]
    mode: str | None


class _AccountRow(Struct, gc=False):
    platform: str
    id: str
    handle: str
    verdict: str
    p_bot: float | None
    declared: bool
    reasons: tuple[str, ...]
    posts_read: int


class _MessageRow(Struct, gc=False):
    platform: str
    id: str
    author: str | None
    status: str
    category: str | None
    response: str | None
    kind: str | None
    reasons: tuple[str, ...]
    rules: tuple[str, ...]


def message_json(judged: Iterable[tuple[ChatMessage, MessageResult]]) -> bytes:
    return _ENCODER.encode_lines(
        _MessageRow(
            *(r.platform, r.id, message.author, r.status, r.category, r.category and r.response),
            *(r.kind, r.reasons, r.rules),
        )
        for message, r in judged
    )


def message_row(message: ChatMessage, result: MessageResult) -> str:
    author = plain(message.author_name or message.author or "", 20)
    cells = (
        f"{plain(result.id, 20):<20} {author:<20} {result.status:<8} {result.category or '':<10} "
    )
    if result.status != "flagged":
        return _row(cells, result.reasons, False)
    return _row(cells, (*result.reasons, *_whereabouts(message)), True)


def _whereabouts(message: ChatMessage) -> list[str]:
    """What a moderator needs to find the message."""
    channel, at = message.channel_name or message.channel, message.created_at
    place = [f"#{channel}"] if channel else []
    when = [f"{at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"] if at else []
    platform = registry.owner_of(message.platform)
    url = platform.message_url(message) if isinstance(platform, Chat) else None
    return [line for line in (", ".join(place + when), url) if line]


def match_json(results: Iterable[MatchResult]) -> bytes:
    return _ENCODER.encode_lines(
        _MatchRow(
            r.match_id, r.status, r.score, r.log10_density, r.kind, r.culprits, r.reasons, r.mode
        )
        for r in results
    )


def account_json(judged: Iterable[tuple[Account, AccountResult]]) -> bytes:
    return _ENCODER.encode_lines(
        _AccountRow(
            r.platform,
            r.id,
            account.handle,
            r.verdict,
            r.p_bot,
            r.declared,
            r.reasons,
            r.posts_read,
        )
        for account, r in judged
    )


def match_row(result: MatchResult) -> str:
    score = "" if result.score is None else f"{result.score:.1f}"
    cells = f"{result.match_id:<12} {result.status:<8} {score:>8}  {result.kind or '':<9} "
    return _row(cells, result.reasons, result.status == "flagged")


def account_row(account: Account, result: AccountResult) -> str:
    subject = plain(f"{account.platform}:{account.handle}", 28)
    p_bot = "" if result.p_bot is None else f"{result.p_bot:.2f}"
    cells = f"{subject:<28} {result.verdict:<8} {p_bot:>6}  "
    return _row(cells, result.reasons, result.verdict == "bot")


def _row(cells: str, reasons: tuple[str, ...], flagged: bool) -> str:
    """One line, with a line more for each further reason where the record is flagged."""
    if not flagged:
        return cells + plain(reasons[0]) if reasons else cells.rstrip()
    why = ("\n" + " " * len(cells)).join(map(plain, reasons))
    return typer.style(cells, fg="red", bold=True) + why
