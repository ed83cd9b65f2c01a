"""One SQLite file that holds the database and the locally trained models."""

import os
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from msgspec import DecodeError, msgpack

from modbot.desk.core import Transaction, open_desk
from modbot.desk.moderation import acting, forgetting
from modbot.desk.operations.status import spend_meter
from modbot.errors import ModbotError
from modbot.home import Home
from modbot.platforms import registry
from modbot.platforms.capabilities import Metering
from modbot.store import cases, forgotten, settings, usage
from modbot.store.schema import REMEDY, format_version, migrate
from modbot.units import count, utc_day


def back_up(home: Home, destination: Path) -> None:
    """Safe while the bot runs: the copy is of one moment."""
    if not home.database.exists():
        raise ModbotError(f"There is no database in {home.path} yet.")
    if not home.database.stat().st_size:
        raise ModbotError(f"The database {home.database} is empty (0 bytes). {REMEDY}.")
    if destination.exists():
        raise ModbotError(f"{destination} exists. Choose another name, or remove it first.")
    with _copy(home.database, destination.parent) as (copy, draft):
        with copy:
            # A backup outlives the hours for which fetched text may be kept.
            copy.execute("DELETE FROM account_texts")
            copy.execute("DROP TABLE IF EXISTS backup_models")
            copy.execute("CREATE TABLE backup_models (path TEXT PRIMARY KEY, content BLOB)")
            for path in filter(Path.is_file, home.models.rglob("*")):
                row = (path.relative_to(home.models).as_posix(), path.read_bytes())
                copy.execute("INSERT INTO backup_models (path, content) VALUES (?, ?)", row)
        copy.close()
        draft.replace(destination)


async def restore(home: Home, backup: Path, clock: Callable[[], float] = time.time) -> list[str]:
    """Returns what to tell the operator."""
    replaced, was_read = _put_back(home, backup)
    lines = ["Restored." + (f" What was there is now in {replaced}" if replaced else "")]
    async with open_desk(home, clock=clock) as desk:
        if dropped := await desk.write(acting.cancel_orders):
            lines.append(f"Dropped {count(dropped, 'step')} of orders that were still under way.")
        if again := await desk.write(forgetting.forget_again):
            lines.append(f"Forgot {count(again, 'account')} again, which the backup still held.")
        lines += await forgetting.finish(desk)
        if not was_read:
            lines.append("The old database is unreadable.")
            lines += await desk.write(_count_caps_as_spent)
    return lines


def _count_caps_as_spent(tx: Transaction) -> list[str]:
    lines = []
    for platform in registry.having(Metering):
        if platform.is_on(tx.config) and (cap := platform.daily_cap(tx.config)):
            usage.raise_to(tx.db, [(utc_day(tx.now), spend_meter(platform.name), round(cap * 1e6))])
            lines.append(f"Today's {platform.title} spend is unknown, so its cap counts as spent.")
    return lines


def _put_back(home: Home, backup: Path) -> tuple[Path | None, bool]:
    """Returns where the old database and models went, and whether that database could be read."""
    with home.exclusive(), _copy(backup, home.path) as (copy, draft):
        if copy.execute("PRAGMA quick_check").fetchone() != ("ok",) or not format_version(copy):
            raise ModbotError(f"{backup} is damaged, or is not a modbot backup.")
        migrate(copy)
        copy.execute("CREATE TABLE IF NOT EXISTS backup_models (path, content)")
        models = {
            (home.models / name).resolve(): content
            for name, content in copy.execute("SELECT path, content FROM backup_models")
        }
        if not all(path.is_relative_to(home.models.resolve()) for path in models):
            raise ModbotError(f"{backup} names files outside the models folder.")
        copy.execute("DROP TABLE backup_models")
        with suppress(OSError, DecodeError), copy:
            forgotten.adopt(
                copy, msgpack.decode(home.forgotten.read_bytes(), type=forgotten.Hashes)
            )
        was_read = _carry_over(home.database, copy)
        copy.close()
        replaced = _set_aside(home)
        for path, content in models.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        draft.replace(home.database)
    return replaced, was_read


def _carry_over(database: Path, copy: sqlite3.Connection) -> bool:
    """What a restore must not take back: who is forgotten, what is spent, and numbers in use."""
    if not database.exists():
        return True
    if not database.stat().st_size:
        return False
    try:
        with closing(sqlite3.connect(database, timeout=1)) as old:
            # Leaving WAL mode fails while any other connection is open, even an idle one.
            old.execute("PRAGMA journal_mode = DELETE")
            old.execute("PRAGMA secure_delete = ON")
            with copy, old:
                forgotten.adopt(copy, forgotten.everyone(old))
                usage.raise_to(copy, usage.everything(old))
                # Buttons on alerts that were posted since must not reach other cases.
                cases.number_after(copy, max(map(cases.last_number, (old, copy))))
                rings = max(settings.get(db, "rings", 0) for db in (old, copy))
                settings.put(copy, "rings", rings)
                old.execute("DELETE FROM account_texts")
    except sqlite3.Error as error:
        if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
            raise ModbotError(
                f"Another program has {database} open, such as the console. Close it first: what "
                "it saved afterwards would be lost. Nothing was changed."
            ) from None
        return False
    return True


def _set_aside(home: Home) -> Path | None:
    present = [*home.path.glob(f"{home.database.name}*"), *home.path.glob(home.models.name)]
    if not present:
        return None
    folder = Path(tempfile.mkdtemp(prefix="replaced-", dir=home.path))
    for path in present:
        path.rename(folder / path.name)
    return folder


@contextmanager
def _copy(source: Path, folder: Path) -> Iterator[tuple[sqlite3.Connection, Path]]:
    if not folder.is_dir():
        raise ModbotError(f"There is no folder {folder}.")
    handle, name = tempfile.mkstemp(prefix="draft-", dir=folder)
    os.close(handle)
    try:
        with closing(sqlite3.connect(name)) as copy:
            with closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)) as db:
                db.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
            copy.execute("PRAGMA secure_delete = ON")
            yield copy, Path(name)
    except sqlite3.Error as error:
        raise ModbotError(f"{source} could not be copied to {folder}: {error}.") from error
    finally:
        Path(name).unlink(missing_ok=True)
