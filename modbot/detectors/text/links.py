"""The links in a text, as a browser would open them. None is ever fetched."""

import re
from functools import lru_cache
from urllib.parse import parse_qsl, unquote

from msgspec import Struct, structs

from modbot.detectors.text.letters import UNSPACED, seen
from modbot.detectors.text.sites import Sites, Standing, is_ending, parents, site_of
from modbot.text import plain

MAX_HOST = 253
MAX_SHOWN = 300
MAX_REDIRECTS = 8
PROGRAM = re.compile(r"\.(?:exe|scr|bat|msi|rar|zip|7z|apk|jar)$", re.IGNORECASE)
EMPHASIS = str.maketrans("", "", "*_~|`\\")

# A class this wide compiles slowly where case is ignored.
_LETTER = rf"(?-i:[^\W_{UNSPACED}])"
_PATH = r"[^\s<>()\[\]\"|`*\x00-\x1f\ud800-\udfff]*+"
_SCHEME = re.compile(r"https?:", re.IGNORECASE)
_FULL = (
    r"https?:[/\\]*+(?:[^\s/\\?#<>]{0,300}@)?"
    rf"(?:{_LETTER}|[-%.。\u0300-\u036f]|_(?={_LETTER}))++(?::\d*)?(?:[/\\?#]{_PATH})?"
)
_BARE = (
    rf"(?<!{_LETTER})(?<![@/\\-])(?<!{_LETTER}\.)(?:(?:{_LETTER}|-){{1,63}}+\.){{1,8}}"
    rf"(?P<ending>[a-z]{{2,24}}+)(?!{_LETTER})(?P<path>[/\\]{_PATH})?"
)
_LINK = re.compile(
    rf"\[(?P<shown>[^\[\]]{{1,{MAX_SHOWN}}}+)\]\(\s*+<?(?P<hidden>{_FULL})>?\s?\)?"
    rf"|(?P<full>{_FULL})|{_BARE}",
    re.IGNORECASE,
)
_HINT = re.compile(r"[.。]\S|:[/\\]|%2[eE]")
# Between angle brackets a link may run over several lines, even quoted ones.
_BRACKETED = re.compile(r"<(?:[^<>\s]|[\t\r\n]++(?:>++ )?)++>")
_LINE_BREAK = re.compile(r"[\t\r\n]+(?:>+ )?")
# Discord shows an invite under any scheme.
_OTHER_SCHEME = re.compile(r"^<\w+:[/\\#@]+")
_RUN = re.compile(r"\S*")


class Link(Struct, frozen=True, gc=False):
    host: str
    site: str
    # With its query.
    path: str
    standing: Standing
    # What reposts of it have in common: the site, or the page where anyone can have one.
    target: str
    # The text that stands in its place, or that precedes an "@" in it.
    shown: str | None = None
    clickable: bool = True


def split_links(text: str, sites: Sites, sign: str = "") -> tuple[str, list[Link]]:
    """What a reader sees besides addresses, and the links. `sign` marks each unfamiliar one."""
    text = seen(text)
    if "<" in text:
        text = _BRACKETED.sub(_unbroken, text)
    if not _HINT.search(text):
        return text, []
    prose, start, links, masked = "", 0, [], []
    for found in _LINK.finditer(text):
        if link := _link_in(found, sites):
            prose += text[start : found.start()]
            start = found.end()
            if found["shown"]:
                masked.append((link, len(prose), len(prose := prose + found["shown"])))
            else:
                links.append(link)
                prose += f" {sign * (link.standing != 'known')} "
    prose += text[start:]
    links += [structs.replace(link, shown=_around(prose, *span)) for link, *span in masked]
    return prose, list(dict.fromkeys(links))


def link_to(address: str, sites: Sites) -> Link | None:
    """Where one address leads, with or without "https://". None if no browser would open it."""
    if not (opened := _opened(address)):
        return None
    for _ in range(MAX_REDIRECTS):
        page, _, query = opened[1].partition("?")
        if not query or opened[0] + page.rstrip("/").lower() not in sites.redirects:
            break
        onward = (_opened(value) for _, value in parse_qsl(query))
        opened = next(filter(None, onward), opened)
    host, path, user = opened
    standing, target = _standing(host, path, sites)
    return Link(host, site_of(host), path, standing, target, user or None)


def host_of(written: str) -> str:
    """The host of a domain or link as a moderator types it."""
    address = written.strip().replace("*.", "").replace("[.]", ".").lstrip(".")
    return opened[0] if (opened := _opened(address)) else address.lower()


def page_of(link: Link) -> tuple[str, frozenset[str]]:
    """The path and the query's parts, in lower case. Some sites name a page by its query."""
    path, _, query = link.path.lower().partition("?")
    return path.rstrip("/"), frozenset(filter(None, unquote(query).split("&")))


def defanged(address: str) -> str:
    """An address that no client turns into a link."""
    return address.replace(".", "[.]")


def _unbroken(found: re.Match[str]) -> str:
    whole = _OTHER_SCHEME.sub("<https://", _LINE_BREAK.sub("", found[0]))
    return whole if _SCHEME.match(whole, 1) else found[0]


def _link_in(found: re.Match[str], sites: Sites) -> Link | None:
    address = (found["hidden"] or found[0]).rstrip(".。,!?:;'_~")
    if not found["ending"]:
        return link_to(address, sites)
    # "main.py" and "ok.so" are not meant as links.
    ending = found["ending"].lower()
    is_marked = len(found["path"] or "") > 1 or address.lower().startswith("www.")
    if ending not in sites.plain_endings and not (is_marked and is_ending(ending, sites)):
        return None
    link = link_to(address, sites)
    return link and structs.replace(link, clickable=link.standing == "invite")


def _around(prose: str, start: int, end: int) -> str:
    """A link's label with whatever touches it, since a reader takes them for one address."""
    before: str = _RUN.findall(prose[max(0, start - MAX_SHOWN) : start][::-1])[0][::-1]
    after: str = _RUN.findall(prose[end : end + MAX_SHOWN])[0]
    return (before + prose[start:end] + after).translate(EMPHASIS)


@lru_cache(maxsize=512)
def _opened(address: str) -> tuple[str, str, str] | None:
    """The host, the path with its query, and what stands before an "@"."""
    from ada_url import URL, idna_to_unicode

    try:
        url = URL(address if _SCHEME.match(address) else f"https://{address}")
        host = idna_to_unicode(url.hostname.strip(".").removeprefix("www.")[-MAX_HOST:])
    except ValueError:
        return None
    page = re.sub("//+", "/", plain(unquote(url.pathname))).replace("?", "%3F").rstrip("/")
    return (plain(host), page + url.search, unquote(url.username)) if "." in host else None


def _standing(host: str, path: str, sites: Sites) -> tuple[Standing, str]:
    names, page = parents(host), path.partition("?")[0][:100]
    first, _, rest = page[1:].partition("/")
    under_section = any(f"{name}/{first.lower()}" in sites.invites for name in names)
    if under_section or not names.isdisjoint(sites.invites):
        # One invite has several addresses.
        code = rest.partition("/")[0] if under_section else first
        return ("invite", f"invite/{code}") if code else ("known", host)
    if host in sites.shorteners:
        return "shortener" if page else "known", host + page
    if not names.isdisjoint(sites.hosts):
        return "host" if page else "known", host + page
    if not names.isdisjoint(sites.common) or sites.owner_of(host):
        return "known", host + path[:100]
    return "unknown", site_of(host)
