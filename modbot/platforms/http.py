"""What the service clients share: bounded requests, and failures in plain words."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

import aiohttp
import msgspec
from yarl import URL

from modbot.errors import CredentialError, ServiceError, UnreachedError
from modbot.platforms import mending
from modbot.platforms.retry_after import seconds_to_wait

TIMEOUT_SECONDS = 30.0
MAX_REPLY_BYTES = 16 << 20

T = TypeVar("T")


class LostReplyError(ServiceError):
    """No whole reply came, so the request may or may not have been acted on."""


class FormatError(ServiceError):
    """A complete reply in a form that we do not understand."""


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


async def exchange(
    session: aiohttp.ClientSession,
    service: str,
    method: str,
    url: str | URL,
    timeout: float,
    largest: int = MAX_REPLY_BYTES,
    **request: Any,
) -> Response:
    """Any complete reply. Redirects are not followed, so that a secret goes nowhere else."""
    limit = aiohttp.ClientTimeout(total=timeout)
    # The causes are dropped: aiohttp's errors carry the request's address and headers.
    try:
        async with session.request(
            method, url, allow_redirects=False, timeout=limit, **request
        ) as response:
            chunks, size = [], 0
            while not response.content.at_eof():
                chunk, _ = await response.content.readchunk()
                chunks.append(chunk)
                size += len(chunk)
                if size > largest:
                    raise ServiceError(f"{service}'s reply is over {largest >> 20} MB.")
            return Response(response.status, response.headers, b"".join(chunks))
    except TimeoutError:
        raise LostReplyError(f"{service} did not answer within {timeout:g} seconds.") from None
    except (aiohttp.ClientConnectorError, aiohttp.InvalidURL, aiohttp.NonHttpUrlClientError):
        message = f"Cannot connect to {service}. Check the network and [endpoints]."
        raise UnreachedError(message) from None
    except aiohttp.ClientError:
        raise LostReplyError(f"{service}'s reply was cut short.") from None


class Endpoint:
    def __init__(
        self,
        session: aiohttp.ClientSession,
        name: str,
        base_url: str,
        headers: Mapping[str, str] | None = None,
        secret: str = "",
    ) -> None:
        self.name = name
        self.timeout = TIMEOUT_SECONDS
        self.largest_reply = MAX_REPLY_BYTES
        self._session = session
        self._base_url = base_url.rstrip("/")
        self._headers = headers
        self._secret = secret

    async def get(
        self, path: str, query: Mapping[str, str | int] | None = None, method: str = "GET"
    ) -> Response:
        if not (self._secret.isascii() and self._secret.isprintable()):
            raise CredentialError(f"The {self.name} secret holds stray characters; paste it again.")
        url = self._base_url + path
        return await exchange(
            self._session,
            self.name,
            method,
            url,
            self.timeout,
            self.largest_reply,
            params=query,
            headers=self._headers,
        )

    def decode(self, response: Response, decoder: msgspec.json.Decoder[T]) -> T:
        """The body of a successful reply."""
        if response.status != 200:
            raise self._failure(response)
        try:
            return mending.decode(decoder, response.body)
        except msgspec.ValidationError as error:
            raise self.changed(str(error)) from error
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            if response.body.lstrip().startswith(b"<"):
                raise ServiceError(f"{self.name} sent an HTML page instead of data.") from error
            raise ServiceError(f"{self.name}'s reply was cut short or is not JSON.") from error

    def changed(self, detail: str) -> FormatError:
        return FormatError(
            f"{self.name}'s reply has an unexpected format ({self.quote(detail)})."
            " If this lasts, update modbot."
        )

    def quote(self, text: str) -> str:
        """The service's own words, made fit for a message."""
        text = text.replace(self._secret, "[secret]") if self._secret else text
        return "".join(char if char.isprintable() else " " for char in text[:200])

    def _failure(self, response: Response) -> ServiceError:
        status, wait = response.status, seconds_to_wait(response.headers)
        if status == 429:
            return ServiceError(f"{self.name} is rate-limiting us (HTTP 429).", wait or 0)
        if 300 <= status < 400:
            return ServiceError(
                f"{self.name} redirected the request (HTTP {status}), which is never followed."
                " Check [endpoints]."
            )
        if status >= 500:
            return ServiceError(f"{self.name} is down (HTTP {status}).", wait)
        return ServiceError(f"{self.name} refused the request (HTTP {status}).", wait)
