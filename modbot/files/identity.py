"""Long ids, which spreadsheets and some tools round. A rounded id could merge two people."""

import re

from modbot.files.cells import EXPONENT, GROUPED, MISSING, is_zeroed
from modbot.files.flat import Values

# rtweet and TwiBot-22 put a letter before an id.
_DIGITS = re.compile(r"[xut]?(\d+)([.,]0+)?")


class Ids:
    """The ids of one file."""

    def __init__(self, *, in_a_sheet: bool) -> None:
        self.in_a_sheet = in_a_sheet
        self._has_whole_ids = False
        self._handles: dict[str, str | None] = {}

    def exact(self, text: str) -> str | None:
        """The id, unless digits may have been lost."""
        digits = _cleaned(text)
        return None if digits and self.in_a_sheet and is_zeroed(digits) else digits

    def of_account(self, values: Values, handle: str | None) -> str:
        """The account's id or, where that is missing or rounded, its handle after an @."""
        written = [values[name] for name in ("id_str", "id") if values.get(name)]
        for text in filter(None, map(_cleaned, written)):
            # Totals and notes under a table are not people.
            if (handle or any(map(str.isdecimal, text))) and self._is_sound(text, handle):
                return text
        if handle:
            return f"@{handle}"
        if written and any(map(str.isdecimal, written[0])):
            raise ValueError(f"the id {written[0]} was rounded; save the column as text")
        raise ValueError("no usable id or name")

    def _is_sound(self, text: str, handle: str | None) -> bool:
        """A few real ids end in zeros. They are believed once the sheet has shown a whole one."""
        if not self.in_a_sheet or len(text) <= 15:
            return True
        if not is_zeroed(text):
            self._has_whole_ids = True
            return True
        return self._has_whole_ids and self._handles.setdefault(text, handle) == handle


def _cleaned(text: str) -> str | None:
    text = text.strip("\"'")
    if text.isdecimal():
        return text
    if grouped := GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    if found := _DIGITS.fullmatch(text):
        # With a decimal point it has been a float, which holds 15 digits.
        return None if found[2] and len(found[1]) > 15 else found[1]
    return None if EXPONENT.fullmatch(text) or text.casefold() in MISSING else text
