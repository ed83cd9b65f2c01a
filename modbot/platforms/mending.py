"""JSON as services and tools really write it, mended so that one odd post spoils nothing.

Text that is cut in the middle of an emoji ends in half of a surrogate pair. msgspec refuses such
JSON, and SQLite such text. The half is dropped.
"""

import re
from collections.abc import Collection
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")

_SURROGATE = re.compile("[\ud800-\udfff]")
# Whole pairs and escaped backslashes are matched only so that they are passed over.
_HALF_PAIR = re.compile(
    rb"(\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w)|\\u[dD][89a-fA-F][0-9a-fA-F]{2}"
)
_NAN_OUTSIDE_TEXT = re.compile(rb'("(?:[^"\\]++|\\.?)*+"?)|NaN', re.DOTALL)


def decode(decoder: msgspec.json.Decoder[T], data: bytes) -> T:
    """As `decoder.decode`, and as quick where nothing needs mending."""
    try:
        return decoder.decode(data)
    except msgspec.ValidationError:
        raise
    except (msgspec.DecodeError, UnicodeDecodeError):
        return decoder.decode(mended(data))


def mended(data: bytes) -> bytes:
    """Without half emojis, and with null for the NaN that Python and pandas write."""
    data = _HALF_PAIR.sub(rb"\1", data.decode(errors="ignore").encode())
    if b"NaN" in data:
        data = _NAN_OUTSIDE_TEXT.sub(lambda found: found[1] or b"null", data)
    return data


def readable(items: Collection[object], shape: type[T], excused: int = 1) -> list[T]:
    """Those that have the shape. If none of more than `excused` has, the format has changed."""
    found, failure = [], None
    for item in items:
        try:
            found.append(msgspec.convert(item, shape, strict=False))
        except msgspec.ValidationError as error:
            failure = error
    if failure and not found and len(items) > excused:
        raise failure
    return found


def storable(value: Any) -> Any:
    """A text, or a reply that another library has decoded, without half emojis."""
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("", value)
    if isinstance(value, list):
        return [storable(item) for item in value]
    if isinstance(value, dict):
        return {storable(key): storable(item) for key, item in value.items()}
    return value
