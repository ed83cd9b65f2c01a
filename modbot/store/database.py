"""Running whole transactions off the event loop.

A transaction is one plain function on aiosqlite's thread, so that neither cancellation nor another
task can come between its statements.
"""

import asyncio
import os
import sqlite3
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import aiosqlite

from modbot.errors import StoreBusyError, StoreError
from modbot.store import schema
from modbot.store.schema import REMEDY, Connection, connect

T = TypeVar("T")

# Left to itself, SQLite asks for a lock only ten times a second, and misses every short gap.
_ASK_MILLISECONDS = 2
# A writer that has had its turn leaves a gap, so that a long job never shuts another process out.
_TURN_SECONDS, _GAP_SECONDS = 0.2, 0.015
_LOG_PATIENCE = 2.0
_DAMAGED = f"is damaged. {REMEDY}"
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


class _Connection(aiosqlite.Connection):
    """aiosqlite queues a call for each statement. This queues a whole transaction as one."""

    def __init__(self, connector: Callable[[], Connection]) -> None:
        super().__init__(connector, iter_chunk_size=1)
        # A second Ctrl-C can cut the closing short, and the exit must not wait for this thread.
        self._thread.daemon = True

    async def run(self, work: Callable[[Connection], T]) -> T:
        result: T = await self._execute(work, self._conn)  # type: ignore[no-untyped-call]
        return result

    async def ended(self) -> None:
        """After a failed or cancelled opening: its thread reports to the loop once more."""
        await asyncio.to_thread(self._thread.join)


class _Line:
    """A connection that opens on first use, and again after a failure."""

    def __init__(self, path: Path | None, writes: bool) -> None:
        self._path, self._writes = path, writes
        self._connection: _Connection | None = None
        self._opening = asyncio.Lock()
        self._failed = False

    async def run(self, work: Callable[[Connection], T]) -> T:
        try:
            return await (await self._open()).run(work)
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            cause = _CAUSES.get(code)
            if cause is None:
                raise
            # A fresh connection sees the file as it is once the cause is gone.
            self._failed = True
            failure = StoreBusyError if code in _PASSING else StoreError
            raise failure(f"The database {self._path} {cause}.") from error

    async def close(self) -> None:
        connection, self._connection, self._failed = self._connection, None, False
        if connection:
            await connection.close()

    def _connect(self) -> Connection:
        db = connect(self._path)
        if self._writes:
            db.execute(f"PRAGMA busy_timeout = {_ASK_MILLISECONDS}")
        return db

    async def _open(self) -> _Connection:
        async with self._opening:
            if self._failed:
                await self.close()
            if self._connection is None:
                connection = _Connection(self._connect)
                try:
                    await connection
                except BaseException:
                    await connection.ended()
                    raise
                self._connection = connection
            return self._connection


class Database:
    """One writer and one reader, so that a wait for the write lock never delays a screen."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._writer = _Line(path, writes=True)
        self._reader = _Line(path, writes=False) if path else self._writer
        self._turn_began = self._released = 0.0

    async def write(self, work: Callable[[sqlite3.Connection], T]) -> T:
        def transaction(db: Connection) -> T:
            self._lock(db)
            db.needs_sync = False
            try:
                with db:
                    result = work(db)
            finally:
                self._released = time.monotonic()
            if db.needs_sync and self._path:
                with Path(f"{self._path}-wal").open("ab") as log:
                    os.fsync(log.fileno())
            return result

        return await self._writer.run(transaction)

    async def read(self, work: Callable[[sqlite3.Connection], T]) -> T:
        def transaction(db: Connection) -> T:
            with db:
                db.execute("BEGIN")
                return work(db)

        return await self._reader.run(transaction)

    async def empty_the_log(self) -> bool:
        """The write-ahead log holds old copies of deleted rows. False while a reader needs them."""

        def checkpoint(db: Connection) -> bool:
            return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]

        give_up = time.monotonic() + _LOG_PATIENCE
        while not (emptied := await self._writer.run(checkpoint)) and time.monotonic() < give_up:
            await asyncio.sleep(_GAP_SECONDS)
        return emptied

    async def close(self) -> None:
        for line in {self._reader, self._writer}:
            await line.close()

    def _lock(self, db: Connection) -> None:
        now = time.monotonic()
        if now - self._released > _GAP_SECONDS:
            self._turn_began = now
        elif now - self._turn_began > _TURN_SECONDS:
            time.sleep(_GAP_SECONDS)
            self._turn_began = now
        while True:
            try:
                db.execute("BEGIN IMMEDIATE")
                return
            except sqlite3.OperationalError as error:
                is_busy = error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
                if not is_busy or time.monotonic() - now > schema.BUSY_SECONDS:
                    raise
