"""A loopback HTTP server on its own thread, with a request log and faults on demand.

with SteamServer() as steam:
    steam.fail("rate_limit", times=2)
    ... use steam.url, from this process or another ...
    assert len(steam.requests) == 3
"""

import asyncio
import json
import math
import threading
from dataclasses import dataclass

from aiohttp import web

FAULTS = ("hang", "cut", "html", "changed_type", "rate_limit", "revoked", "outage")


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: object
    body: bytes

    def json(self):
        return json.loads(self.body)


class Server:
    """Subclasses give `routes`, and override the faults that their service words differently."""

    prefix = ""

    def __init__(self):
        self.requests = []
        self._faults = []
        self._port = 0

    def routes(self):
        raise NotImplementedError

    @property
    def url(self):
        return f"http://127.0.0.1:{self._port}{self.prefix}"

    def fail(self, fault, times=1, path=""):
        """Spoil the next requests whose path holds `path`; with `times=None`, until `recover`.

        `fault` is one of FAULTS, "lost" (acted on, but never answered), or a function from the
        request to a response.
        """
        self._faults.append([fault, math.inf if times is None else times, path])

    def recover(self):
        self._faults = []

    def __enter__(self):
        """Start. Entering again after an exit listens on the same port."""
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self):
        self._stopping = asyncio.Event()
        app = web.Application(middlewares=[self._intercept], client_max_size=32 << 20)
        app.add_routes(self.routes())
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self._port).start()
        self._port = self._runner.addresses[0][1]

    async def _stop(self):
        self._stopping.set()
        await self._runner.cleanup()

    @web.middleware
    async def _intercept(self, request, handler):
        # Reading a multipart body here would leave nothing for the handler's request.post().
        body = b"" if request.content_type.startswith("multipart/") else await request.read()
        self.requests.append(
            Request(request.method, request.path, dict(request.query), request.headers, body)
        )
        for entry in self._faults:
            fault, times, path = entry
            if times > 0 and path in request.path:
                entry[1] -= 1
                if callable(fault):
                    return fault(request)
                return await getattr(self, fault)(request, handler)
        return await handler(request)

    async def hang(self, request, handler):
        await self._stopping.wait()
        return web.Response(status=504)

    async def cut(self, request, handler):
        whole = await handler(request)
        response = web.StreamResponse(status=whole.status, headers=whole.headers)
        response.content_length = len(whole.body)
        await response.prepare(request)
        await response.write(whole.body[: len(whole.body) // 2])
        request.transport.close()
        return response

    async def lost(self, request, handler):
        response = await handler(request)
        request.transport.close()
        return response

    async def html(self, request, handler):
        return html_page(200, "Down for maintenance")

    async def changed_type(self, request, handler):
        response = await handler(request)
        return json_reply(_boxed(json.loads(response.body)), response.status)

    async def rate_limit(self, request, handler):
        return html_page(429, "Too Many Requests")

    async def revoked(self, request, handler):
        return html_page(401, "Unauthorized")

    async def outage(self, request, handler):
        return html_page(503, "Service Unavailable")


def json_reply(value, status=200, headers=None):
    """With no charset in its Content-Type, which discord.py insists on."""
    body = json.dumps(value).encode()
    return web.Response(body=body, status=status, headers=headers, content_type="application/json")


def html_page(status, title):
    text = f"<html><head><title>{title}</title></head><body><h1>{title}</h1></body></html>"
    return web.Response(text=text, status=status, content_type="text/html")


def _boxed(value, in_record=False):
    """Every number within a record becomes an object, as if the service had changed its types."""
    if isinstance(value, dict):
        in_record = in_record or "id" in value or "match_id" in value
        return {key: _boxed(item, in_record) for key, item in value.items()}
    if isinstance(value, list):
        return [_boxed(item, in_record) for item in value]
    return {"value": value} if in_record and type(value) in (int, float) else value
