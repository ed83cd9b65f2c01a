"""The links in a text. None is ever fetched."""

import re
from contextlib import suppress
from urllib.parse import unquote

from msgspec import Struct

from modbot.detectors.text.letters import visible
from modbot.detectors.text.sites import Sites, Standing, parents, site_of
from modbot.text import plain

MAX_LINKS = 20
MAX_HOST = 253

# Without "https://", only these endings make a link: "main.py" and "ok.so" are not meant as one.
_PLAIN_ENDINGS = (
    "com|net|org|gg|io|ru|su|xyz|top|site|online|shop|store|info|gift|gifts|club|click|tv|example"
)
_HOST = r"(?:[\w-]{1,63}\.){1,8}"
_PATH = r"[^\s<>()\[\]\"|`*\x00-\x1f\ud800-\udfff]*"
_ADDRESS = (
    r"https?:/{1,3}(?:(?P<user>[^\s/@<>()]{1,200})@)?"
    rf"(?P<host>[\w%-]+(?:[.。][\w%-]+)+)\.?(?::\d+)?(?P<path>[/?#]{_PATH})?"
    rf"|(?<![\w@./\\-])(?P<bare>www\.{_HOST}[a-z]{{2,24}}|{_HOST}(?:(?:{_PLAIN_ENDINGS})\b(?!\.?\w)"
    rf"|(?:me|ly|to|gd|cc|link|app|live|pro|co)(?=/\w)))(?P<bare_path>/{_PATH})?"
)
_LINK = re.compile(rf"(?:\[(?P<shown>[^\[\]]{{1,300}})\]\(\s*<?)?(?:{_ADDRESS})", re.IGNORECASE)
PROGRAM = re.compile(r"\.(?:exe|scr|bat|msi|rar|zip|7z|apk|jar)$", re.IGNORECASE)
_HINT = re.compile(r"\w[.。]\w")


class Link(Struct, frozen=True, gc=False):
    host: str
    site: str
    path: str
    standing: Standing
    # What reposts of it have in common: the site, or the page where anyone can have one.
    target: str
    # The text that stands in its place, or that precedes an "@" in it.
    shown: str | None = None
    clickable: bool = True


def split_links(text: str, sites: Sites, sign: str = "") -> tuple[str, list[Link]]:
    """The text without its links, and the links. `sign` is left for each unfamiliar one."""
    if not _HINT.search(text := visible(text)):
        return text, []
    links: dict[Link, None] = {}

    def take(found: re.Match[str]) -> str:
        link = _link(found, sites)
        # Padding with well-known links must not push the one that matters past the limit.
        if len(links) < MAX_LINKS or (link.standing != "known" and len(links) < 2 * MAX_LINKS):
            links[link] = None
        return f" {found['shown'] or ''} {sign * (link.standing != 'known')}"

    return _LINK.sub(take, text), list(links)


def host_of(written: str) -> str:
    """The host of a domain or link as a moderator types it."""
    address = written.strip().rpartition("://")[2].removeprefix("*.").replace("[.]", ".")
    return _readable(re.split(r"[/?#:]", address)[0].strip("."))


def page_of(link: Link) -> tuple[str, frozenset[str]]:
    """The path and the query's parts, in lower case. Some sites name a page by its query."""
    path, _, query = link.path.lower().partition("#")[0].partition("?")
    return path.rstrip("/"), frozenset(filter(None, query.split("&")))


def defanged(address: str) -> str:
    """An address that no client turns into a link."""
    return address.replace(".", "[.]")


def _link(found: re.Match[str], sites: Sites) -> Link:
    host = _readable(found["host"] or found["bare"])
    path = (found["path"] or found["bare_path"] or "").rstrip(".,!?:;'_~")
    site, names = site_of(host), parents(host)
    page = re.split(r"[?#]", path)[0].rstrip("/")[:100]
    standing: Standing
    if host in sites.invites or host + page.rpartition("/")[0].lower() in sites.invites:
        # One invite has several addresses, which end alike.
        standing, target = "invite", f"invite/{page.rpartition('/')[2]}"
    elif host in sites.shorteners:
        standing, target = "shortener", host + page
    elif names & sites.hosts:
        standing, target = "host", host + page
    elif names & sites.common or sites.owner_of(host):
        standing, target = "known", host + path[:100]
    else:
        standing, target = "unknown", site
    if not page and standing in ("invite", "shortener", "host"):
        standing = "known"
    clickable = bool(found["host"]) or standing == "invite"
    return Link(host, site, path, standing, target, found["shown"] or found["user"], clickable)


def _readable(host: str) -> str:
    host = (
        plain(unquote(host))
        .replace(" ", "")
        .lower()
        .replace("。", ".")
        .removeprefix("www.")[-MAX_HOST:]
    )
    if "xn--" in host:
        with suppress(UnicodeError):
            return plain(host.encode().decode("idna"))
    return host
