"""Running whole transactions off the event loop.

A transaction is one plain function on a worker thread, so that neither cancellation nor another
task can come between its statements.
"""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from modbot.errors import StoreBusyError, StoreError
from modbot.store.schema import connect

T = TypeVar("T")

_DAMAGED = "is damaged. Bring back a backup with `modbot restore`, or move the file away"
_PASSING = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
_CAUSES = {
    sqlite3.SQLITE_BUSY: "is locked by another program. Close it, or let it finish",
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full. Free some space",
    sqlite3.SQLITE_IOERR: "cannot be written or read: the disk is full or failing",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_READONLY: "is read-only. Check its owner and permissions",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check its folder's owner and permissions",
}


class _Worker:
    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="sqlite")
        self._db: sqlite3.Connection | None = None

    async def run(self, begin: str | None, work: Callable[[sqlite3.Connection], T]) -> T:
        return await asyncio.wrap_future(self._thread.submit(self._transact, begin, work))

    async def close(self) -> None:
        await asyncio.wrap_future(self._thread.submit(self._disconnect))
        self._thread.shutdown()

    def _transact(self, begin: str | None, work: Callable[[sqlite3.Connection], T]) -> T:
        try:
            db = self._db = self._db or connect(self._path)
            with db:
                if begin:
                    db.execute(begin)
                return work(db)
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            cause = _CAUSES.get(code)
            if cause is None:
                raise
            # A fresh connection sees the file as it is once the cause is gone.
            self._disconnect()
            failure = StoreBusyError if code in _PASSING else StoreError
            raise failure(f"The database {self._path} {cause}.") from error

    def _disconnect(self) -> None:
        if self._db:
            self._db.close()
            self._db = None


class Database:
    """One writer and one reader, so that a wait for the write lock never delays a screen."""

    def __init__(self, path: Path | None) -> None:
        self._writer = _Worker(path)
        self._reader = _Worker(path) if path else self._writer

    async def write(self, work: Callable[[sqlite3.Connection], T]) -> T:
        return await self._writer.run("BEGIN IMMEDIATE", work)

    async def read(self, work: Callable[[sqlite3.Connection], T]) -> T:
        return await self._reader.run("BEGIN", work)

    async def maintain(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """For what cannot run inside a transaction: checkpoints and backups."""
        return await self._writer.run(None, work)

    async def close(self) -> None:
        for worker in {self._reader, self._writer}:
            await worker.close()
