"""Records from a CSV file or a workbook."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from modbot.detectors.accounts.record import Account
from modbot.detectors.messages.record import ChatMessage
from modbot.files import cells
from modbot.files.building import Builder
from modbot.files.chat_export import channel_of
from modbot.files.flat import recognise, sought
from modbot.files.identity import Ids
from modbot.files.joining import Item
from modbot.files.stream import BadRecord, Blocks, FileError, read_blocks
from modbot.files.table import MAX_COLUMNS, Table


class Sheet:
    def __init__(self, path: Path, blocks: Blocks) -> None:
        self.path = path
        self._table = table = Table(path, blocks, _count_known)
        # The Bot Repository's lists of labels have no header.
        if not table.header and table.head and all(_is_label(row) for _, row in table.head):
            table.header = ["id", "label"]
        if not (columns := recognise(tuple(table.header[:MAX_COLUMNS]))):
            raise FileError(path, f"no row is a known header. {sought(table.names)}")
        self.columns, self.names = columns, table.header

    def items(self, is_alone: bool) -> Iterator[Item | BadRecord]:
        """Each row of profiles is a whole account, unless other files may have more about it."""
        if is_alone and self.columns.kind == "matches":
            self._require_both_halves()
        moment = partial(cells.moment, day_first=cache(self._date_order))
        builder = Builder(Ids(in_a_sheet=True), moment, self.path.name)
        is_whole = self.columns.kind == "profiles" and is_alone
        is_export = "reactions" in self.columns.found and "channel" not in self.columns.found
        channel = channel_of(self.path)
        for row in self._table.rows():
            if isinstance(row, BadRecord):
                yield row
                continue
            try:
                record = builder.record(self.columns, row[1], row[0])
            except ValueError as error:
                yield BadRecord(self.path, row[0], str(error))
            else:
                if is_export and isinstance(record, ChatMessage):
                    record.channel_name, record.channel = channel
                yield [record] if is_whole and isinstance(record, Account) else record
        for title in self._table.other_tabs:
            yield BadRecord(self.path, None, f"the tab {title!r} was not read; save it as CSV")

    def _require_both_halves(self) -> None:
        """Kaggle has one sheet of matches and another of their players."""
        for half, fields in (("players", {"gold_per_min", "kills"}), ("matches", {"radiant_win"})):
            if fields.isdisjoint(self.columns.found):
                cause = f"is half of a pair; give the CSV of {half} with it"
                raise FileError(self.path, f"{cause}. {sought(self.names, ['matches'])}")

    def _date_order(self) -> bool | None:
        """Whether days come first, if the file's other dates agree on it."""
        if not self.path.is_file():
            return None
        rows = Sheet(self.path, read_blocks(self.path))._table.rows()
        texts = (text for row in rows if not isinstance(row, BadRecord) for text in row[1])
        orders = {cells.is_day_first(text.strip()) for text in texts if len(text) < 30} - {None}
        return orders.pop() if len(orders) == 1 else None


def _count_known(names: list[str]) -> int:
    columns = recognise(tuple(names))
    return len(columns.found) if columns else 0


def _is_label(row: list[str]) -> bool:
    return len(row) == 2 and row[0].isdecimal() and row[1].strip() in ("bot", "human")
