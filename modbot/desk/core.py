"""The desk itself: what every action needs in order to run."""

import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from functools import cached_property
from sqlite3 import Connection
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from modbot.config.loading import load_config
from modbot.config.schema import Config
from modbot.desk.models.versions import ModelRegistry
from modbot.desk.tuning.settings import Tuning, saved_tuning
from modbot.detectors.accounts.record import Account
from modbot.home import Home
from modbot.platforms import registry
from modbot.platforms.capabilities import Accounts
from modbot.platforms.registry import layout
from modbot.store import accounts, outbox, settings, subjects, trusted
from modbot.store.database import Database
from modbot.store.history import Actor as Actor
from modbot.units import DAY, HOUR, MINUTE, duration

if TYPE_CHECKING:
    from aiohttp import ClientSession

P = ParamSpec("P")
T = TypeVar("T")

EVIDENCE_LIFE = 30 * DAY
# Evidence from a file alerts only while it is this young.
_NEWS_LIFE = 2 * DAY


@dataclass
class Transaction:
    db: Connection
    now: float
    config: Config
    models: ModelRegistry
    # Each runs in a transaction of its own after this one, so that other writers get a turn.
    follow_ups: list[Callable[["Transaction"], object]] = field(default_factory=list)

    def is_news(self, at: float) -> bool:
        return self.now - at < _NEWS_LIFE

    @property
    def text_life(self) -> float:
        return self.config.accounts.text_hours * HOUR

    def fetched_account(self, subject_id: int) -> Account | None:
        """The profile and latest posts, until their text expires."""
        return accounts.text(self.db, subject_id, self.now, self.text_life)

    def trusted(self, source: str) -> Callable[[str], bool]:
        """Whether the account with that key is never accused."""
        return trusted.on(self.db, source, registry.of(source, Accounts).staff)

    @cached_property
    def tuning(self) -> Tuning:
        return saved_tuning(self.db, self.config)

    @property
    def horizon(self) -> float:
        """Evidence from before this has expired."""
        return self.now - EVIDENCE_LIFE

    @cached_property
    def sources(self) -> list[str]:
        """Those worth showing: switched on, or with something stored."""
        return [
            source
            for source in registry.sources()
            if registry.platform(source).is_read(self.config) or subjects.any_on(self.db, source)
        ]


def _tidy(tx: Transaction) -> None:
    """Done by any process that writes, since the bot may never run."""
    accounts.expire_text(tx.db, tx.now, tx.text_life)
    ahead = settings.get(tx.db, "clock", tx.now) - tx.now
    if ahead > HOUR:
        subjects.make_all_due(tx.db, tx.horizon)
        text = f"It went back by {duration(ahead)}. Cases that expired by it are judged again."
        outbox.notify(tx.db, tx.now, "The system clock jumped", text)
    settings.put(tx.db, "clock", tx.now)


class Desk:
    """Actions are functions of a `Transaction`, run with `desk.read` or `desk.write`; those
    that reach a service or take several steps are coroutines of the desk."""

    def __init__(
        self, home: Home, config: Config, database: Database, clock: Callable[[], float]
    ) -> None:
        self.home = home
        self.config = config
        self.database = database
        self.clock = clock
        self.models = ModelRegistry(home)
        # The demo opens no connection: checks then answer from what is stored.
        self.offline = False
        self.closing = AsyncExitStack()
        self._tidied_at = 0.0
        self._shared: dict[Callable[[Desk], Any], Any] = {}

    async def read(
        self, action: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await self.database.read(lambda db: action(self._begin(db), *args, **kwargs))

    async def write(
        self, action: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        def run(db: Connection) -> tuple[Transaction, T]:
            tx = self._begin(db)
            if is_due := abs(tx.now - self._tidied_at) >= MINUTE:
                _tidy(tx)
            result = action(tx, *args, **kwargs)
            # Only now, since a failure takes the tidying back too.
            self._tidied_at = tx.now if is_due else self._tidied_at
            return tx, result

        done, result = await self.database.write(run)
        for follow_up in done.follow_ups:
            await self.write(follow_up)
        return result

    def shared(self, build: Callable[["Desk"], T]) -> T:
        """The desk's one instance of a client or cache, built on first use."""
        if build not in self._shared:
            self._shared[build] = build(self)
        instance: T = self._shared[build]
        return instance

    @cached_property
    def http(self) -> "ClientSession":
        from aiohttp import ClientSession

        # A buffer that holds a whole page of matches, so that reading is never paused.
        session = ClientSession(headers={"User-Agent": "modbot"}, read_bufsize=1 << 21)
        self.closing.push_async_callback(session.close)
        return session

    def _begin(self, db: Connection) -> Transaction:
        return Transaction(db, self.clock(), self.config, self.models)


@asynccontextmanager
async def open_desk(
    home: Home | None = None,
    config: Config | None = None,
    *,
    create: bool = True,
    clock: Callable[[], float] = time.time,
) -> AsyncIterator[Desk]:
    """Without `create`, a home that has no database is left without one."""
    home = home or Home.locate()
    config = config or load_config(home.config, layout())
    if create:
        home.create()
    database = Database(home.database if create or home.database.exists() else None)
    desk = Desk(home, config, database, clock)
    async with desk.closing:
        desk.closing.push_async_callback(database.close)
        yield desk
