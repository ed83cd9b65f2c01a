"""Single values as spreadsheets, tools and people write them.

Each function raises ValueError with words that follow the value: "'many' is not a number".
"""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import MAXYEAR, MINYEAR, UTC, datetime, timedelta, tzinfo
from email.utils import parsedate_to_datetime
from typing import TypeVar

T = TypeVar("T")

MISSING = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "unknown"})

_TRUE = frozenset({"true", "t", "yes", "y", "1", "1.0", "wahr", "vrai", "verdadero"})
_FALSE = frozenset({"false", "f", "no", "n", "0", "0.0", "falsch", "faux", "falso"})
GROUPED = re.compile(r"[1-9]\d{0,2}([,.' ’\xa0\u202f])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]0+)?")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d{1,2})?")
_DAY_AND_MONTH = re.compile(r"(\d\d?)([/.-])(\d\d?)\2\d{2,4}\b")
EXPONENT = re.compile(r"\d(?:[.,](\d+))?[eE]\+?(\d+)")
_X_TIME = re.compile(r"\w{3} \w{3} \d\d [\d:]{8} \+0000 \d{4}")
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):(\d\d)")
_HANDLE = re.compile(r"(?:@|/?u/|https?://[^/]+/(?:u/|user/)?|Redditor\(name=')?(.*?)(?:/|'\))?")
_LINK = re.compile(r"https?://[^\s'\",\]]+")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)


def named(name: str, read: Callable[[str], T], text: str) -> T:
    """As `read`, with the field and the value in the error."""
    try:
        return read(text)
    except ValueError as error:
        raise ValueError(f"{name} {text[:40]!r} {error}") from None


def number(text: str) -> float:
    """A figure that is not negative. "1.234" and "1,234" are both thousands in a count."""
    if text.isdecimal():
        return int(text) if len(text) < 19 else float(text)
    if grouped := GROUPED.fullmatch(text):
        return float(text.replace(grouped[1], "").replace(",", "."))
    if _NUMBER.fullmatch(text):
        return float(text.replace(",", "."))
    raise ValueError("is not a number")


def whole(text: str) -> int:
    value = number(text)
    if value > 1 << 62 or value != int(value):
        raise ValueError("is not a usable whole number")
    return int(value)


def signed(text: str) -> int:
    return -whole(text[1:]) if text.startswith(("-", "−")) else whole(text)


def identifier(text: str) -> int:
    if (found := EXPONENT.fullmatch(text)) and len(found[1] or "") < int(found[2]):
        raise ValueError("was rounded by a spreadsheet; format the column as text")
    return signed(text)


def is_zeroed(digits: str) -> bool:
    """Whether it looks like a long id after a spreadsheet, which keeps only 15 digits."""
    return len(digits) > 15 and not digits[15:].strip("0")


def seconds(text: str) -> int:
    if clock := _CLOCK.fullmatch(text):
        return 3600 * int(clock[1] or 0) + 60 * int(clock[2]) + int(clock[3])
    return whole(text)


def present(value: object) -> bool:
    """For a field that one tool fills with true or false, and another with an id or nothing."""
    if isinstance(value, str):
        return value.casefold() not in _FALSE and value not in ("[]", "{}")
    return bool(value)


def handle(text: str) -> str:
    if text.isidentifier() and len(text) < 100:
        return text
    found = _HANDLE.fullmatch(text)
    if not found or len(found[1]) > 100:
        raise ValueError("is not a name")
    return found[1]


def links(value: object) -> list[str]:
    """From text, or from a list of links or of objects that hold one."""
    if not isinstance(value, list):
        return _LINK.findall(str(value))
    urls = (x.get("expanded_url", x.get("url")) if isinstance(x, dict) else x for x in value)
    return [url for url in urls if isinstance(url, str)]


def label(text: str) -> str:
    if (word := text.strip().casefold()) in ("bot", "human"):
        return word
    with suppress(ValueError):
        return "bot" if truth(word) else "human"
    raise ValueError("is neither bot nor human")


def platform(text: str) -> str:
    if (word := text.strip().casefold()) not in ("x", "twitter", "reddit", "discord"):
        raise ValueError("is not x, reddit or discord")
    return "x" if word == "twitter" else word


def truth(text: str) -> bool:
    if (word := text.casefold()) not in _TRUE and word not in _FALSE:
        raise ValueError("is neither true nor false")
    return word in _TRUE


def is_day_first(text: str) -> bool | None:
    """Whether a date such as 25/12/2020 shows its order."""
    if not (found := _DAY_AND_MONTH.match(text)):
        return None
    first, second = int(found[1]), int(found[3])
    return True if first > 12 or found[2] == "." else False if second > 12 else None


def moment(text: str, day_first: Callable[[], bool | None] = lambda: None) -> datetime:
    """A time, in UTC unless it names a zone. `day_first` is asked only about ambiguous dates."""
    text = text.strip("\"'")
    order = is_day_first(text)
    found = _DAY_AND_MONTH.match(text)
    ambiguous = found and order is None and int(found[1]) != int(found[3])
    if ambiguous and (order := day_first()) is None:
        raise ValueError("could have the day or the month first; write it as YYYY-MM-DD")
    try:
        time = _parse_time(text, bool(order))
        # The calendar's first and last years stand for "no date", and overflow in other zones.
        if time.year in (MINYEAR, MAXYEAR):
            raise ValueError
    except (ValueError, OverflowError, OSError) as error:
        raise ValueError("is not a date; write it as YYYY-MM-DD") from error
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def _parse_time(text: str, day_first: bool) -> datetime:
    if len(text) > 60:
        raise ValueError
    if (_NUMBER.fullmatch(text) or GROUPED.fullmatch(text)) and not (
        len(text) == 8 and text.isdecimal()
    ):
        value = number(text)
        if 20_000 < value < 80_000:
            return _SPREADSHEET_EPOCH + timedelta(seconds=round(value * 86_400))
        if value < 1e8:
            raise ValueError
        return datetime.fromtimestamp(value / 1000 if value > 1e11 else value, UTC)
    try:
        if _X_TIME.fullmatch(text):
            return parsedate_to_datetime(text)
        return datetime.fromisoformat(text)
    except ValueError:
        from dateutil import parser, tz

        def zone(name: str | None, offset: int | None) -> tzinfo | int | None:
            return tz.gettz(name) if name and offset is None else offset

        # The default's year shows when the text had none.
        default = datetime(MINYEAR, 1, 1, tzinfo=UTC)
        return parser.parse(text, default=default, dayfirst=day_first, tzinfos=zone)
