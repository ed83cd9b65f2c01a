"""Times, counts and cutoffs, as people write and read them."""

import math
import re
import time

from modbot.errors import ModbotError

MINUTE = 60.0
HOUR = 60 * MINUTE
DAY = 24 * HOUR

_POWER_OF_TEN = re.compile(r"(?:1e|10\^|10\*\*)\(?(-\d+(?:\.\d+)?)\)?")


def parse_cutoff(written: str | float) -> float:
    """The log10 of a cutoff written as 1e-100, 10^-100 or -100."""
    text = str(written).lower().replace(" ", "").replace("−", "-")
    # The exponent is read as text because 1e-400 is zero as a float.
    power = _POWER_OF_TEN.fullmatch(text)
    try:
        number = float(power[1] if power else text)
    except ValueError:
        number = math.nan
    if 0 < number < 1:
        return math.log10(number)
    if -math.inf < number < 0:
        return number
    raise ModbotError(f'{written!r} is not a cutoff. Write it as "1e-100", "10^-100" or -100.')


def format_cutoff(cutoff: float) -> str:
    return f"1e{cutoff:g}"


def count(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def duration(seconds: float) -> str:
    for size, unit in ((DAY, "day"), (HOUR, "hour"), (MINUTE, "minute")):
        if seconds >= size:
            return count(int(seconds // size), unit)
    return count(max(0, int(seconds)), "second")


def ago(moment: float | None, now: float) -> str:
    return "never" if moment is None else f"{duration(now - moment)} ago"


def utc_day(moment: float) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(moment))


def utc_minute(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.gmtime(moment))


def utc_stamp(moment: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment))
