"""Pointing discord.py at the configured endpoint, and putting its failures in plain words."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import aiohttp
import discord
from discord.http import Route
from yarl import URL

from modbot.config.schema import Config
from modbot.desk.core import Desk
from modbot.errors import CredentialError, ServiceError
from modbot.platforms.discord import failures
from modbot.platforms.discord.settings import DiscordSettings
from modbot.platforms.discord.user_agent import USER_AGENT
from modbot.platforms.registry import layout
from modbot.platforms.retry_after import seconds_to_wait

_FIX = "Run `modbot doctor`."
_BAD_TOKEN = (
    "Discord refused the bot token. Reset it on the Bot page of the Developer Portal, put it in "
    "discord.token or MODBOT_DISCORD_TOKEN, and restart."
)
_UNREACHABLE = "Cannot reach Discord, or its reply was cut short. Check the network."
# A longer wait is left to the supervisor, which shows it in `status`.
_LONGEST_RATE_LIMIT = 30.0


class _OneHost(aiohttp.TCPConnector):
    """Gateway addresses and redirects come from the far end, and must not bypass a proxy."""

    def __init__(self, host: str | None) -> None:
        super().__init__(limit=0)
        self._only_host = host

    async def connect(self, req: aiohttp.ClientRequest, *args: Any, **kwargs: Any) -> Any:
        if req.url.host != self._only_host:
            raise CredentialError(
                f"endpoints.discord is set, so only {self._only_host} is contacted, but it named "
                "another host. A proxy has to carry the gateway too, for commands to work."
            )
        return await super().connect(req, *args, **kwargs)


def is_overridden(config: Config) -> bool:
    return config.endpoints["discord"].rstrip("/") != layout().endpoints["discord"]


def _adding_user_agent() -> aiohttp.TraceConfig:
    """discord.py sends none with its answers to commands and buttons."""

    async def add(_: object, __: object, request: aiohttp.TraceRequestStartParams) -> None:
        request.headers.setdefault("User-Agent", USER_AGENT)

    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(add)
    return trace


def client_options(config: Config, reads: bool = False) -> dict[str, Any]:
    # discord.py has no other way to take an address than this, for the whole process.
    Route.BASE = config.endpoints["discord"].rstrip("/")
    # Voice is never used, so its libraries are not missed.
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    return {
        "intents": discord.Intents(guilds=True, guild_messages=reads, message_content=reads),
        "allowed_mentions": discord.AllowedMentions.none(),
        "max_messages": None,
        "http_trace": _adding_user_agent(),
        "max_ratelimit_timeout": _LONGEST_RATE_LIMIT,
        "connector": _OneHost(URL(Route.BASE).host) if is_overridden(config) else None,
    }


@asynccontextmanager
async def plain_failures(fix: str = _FIX, timeout: float | None = None) -> AsyncIterator[None]:
    """`fix` is what a person should do if access is refused."""
    try:
        async with asyncio.timeout(timeout):
            yield
    except discord.LoginFailure:
        raise CredentialError(_BAD_TOKEN) from None
    except discord.RateLimited as error:
        raise failures.failure(429, 0, fix, error.retry_after) from None
    except discord.HTTPException as error:
        if error.status == 401:
            raise CredentialError(_BAD_TOKEN) from None
        wait = seconds_to_wait(getattr(error.response, "headers", {}))
        raise failures.failure(error.status, error.code, fix, wait) from None
    except TimeoutError:
        waited = timeout or failures.TIMEOUT_SECONDS
        raise ServiceError(f"Discord did not answer within {waited:g} seconds.") from None
    except (OSError, aiohttp.ClientError, discord.GatewayNotFound, discord.ConnectionClosed):
        raise ServiceError(_UNREACHABLE) from None
    except (TypeError, KeyError, ValueError, discord.InvalidData) as error:
        # discord.py reads an HTML page or a changed field as if it were the data expected.
        raise ServiceError(failures.UNREADABLE) from error


class Rest:
    """A client that never opens the gateway, so that alerts do not depend on it."""

    def __init__(self, desk: Desk) -> None:
        self.timeout = failures.TIMEOUT_SECONDS
        self._config = desk.config
        self._client: discord.Client | None = None
        self._turn = asyncio.Lock()
        desk.closing.push_async_callback(self.close)

    @asynccontextmanager
    async def client(self, fix: str = _FIX) -> AsyncIterator[discord.Client]:
        async with self._turn, plain_failures(fix, self.timeout):
            try:
                if self._client is None or self._client.application is None:
                    await self.close()
                    self._client = discord.Client(**client_options(self._config))
                    await self._client.login(self._config.of(DiscordSettings).token)
                yield self._client
            except asyncio.CancelledError:
                # Cut off while it waits out a global rate limit, a client stays locked for good.
                await self.close()
                raise

    async def close(self) -> None:
        client, self._client = self._client, None
        if client:
            await client.close()
