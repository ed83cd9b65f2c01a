"""Steam's match replies, as the feed sends them and as people save them."""

from typing import Generic, TypeVar

import msgspec
from msgspec import Struct, field

from modbot.detectors.matches.record import Match

T = TypeVar("T")


class Result(Struct, Generic[T]):
    status: int | None = None
    detail: str | None = field(default=None, name="statusDetail")
    error: str | None = None
    matches: list[T] | None = None


class Reply(Struct, Generic[T]):
    result: Result[T]


PAGE = msgspec.json.Decoder(Reply[Match], strict=False)
RAW_PAGE = msgspec.json.Decoder(Reply[object], strict=False)
MATCH = msgspec.json.Decoder(Match, strict=False)
