"""A Google Sheet that is shared by link, as CSV."""

import re

from aiohttp import ClientSession
from yarl import URL

from modbot.errors import ModbotError, ServiceError
from modbot.platforms.http import TIMEOUT_SECONDS, exchange

_ADDRESS = re.compile(r"/spreadsheets/(?:u/\d+/)?d/(e/)?([\w-]+)(?:\S*?[#?&]gid=(\d+))?", re.ASCII)
_REDIRECTS = (301, 302, 303, 307, 308)
_MOST_REDIRECTS = 3
_NO_SUCH = "Google has no such sheet or tab. Copy its address from the browser."
_PRIVATE = (
    'The sheet is private. In Google Sheets press Share, and set General access to "Anyone with '
    'the link", as Viewer. Or download it, and give the file.'
)


def export_path(written: str) -> str:
    """Where the tab that an address shows can be had."""
    if not (found := _ADDRESS.search(written[:500])):
        raise ModbotError(_NO_SUCH)
    published, key, tab = found.groups()
    path = f"e/{key}/pub?output=csv" if published else f"{key}/export?format=csv"
    return f"/spreadsheets/d/{path}" + (f"&gid={tab}" if tab else "")


async def download(session: ClientSession, base_url: str, path: str) -> bytes:
    url = start = URL(base_url.rstrip("/") + path)
    for _ in range(_MOST_REDIRECTS + 1):
        reply = await exchange(session, "Google Sheets", "GET", url, TIMEOUT_SECONDS)
        if reply.status not in _REDIRECTS:
            break
        url = url.join(URL(reply.headers.get("Location", "")))
        # Google hands the file over from a host of its own. Anywhere else is a sign-in page.
        is_googles = url.scheme == "https" and (url.host or "").endswith(".googleusercontent.com")
        if not (is_googles or url.host == start.host) or re.search("Login|signin", url.path):
            raise ModbotError(_PRIVATE)
    if reply.status in (400, 404, 410):
        raise ModbotError(_NO_SUCH)
    is_page = "html" in reply.headers.get("Content-Type", "")
    if reply.status in (401, 403) or (reply.status == 200 and is_page):
        raise ModbotError(_PRIVATE)
    if reply.status != 200:
        raise ServiceError(
            f"Google Sheets did not give the sheet (HTTP {reply.status}). Try later."
        )
    return reply.body
