"""What moderators block or allow, beside the lists in the config file."""

from hashlib import sha256
from typing import Literal, get_args
from unicodedata import east_asian_width

from modbot.desk.core import Actor, Transaction
from modbot.desk.intake.pictures import not_covered
from modbot.desk.moderation import protecting
from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.messages.settings import Responses, Settings
from modbot.detectors.text.links import page_of, split_links
from modbot.detectors.text.reading import read
from modbot.detectors.text.sites import known_sites
from modbot.errors import ModbotError
from modbot.platforms import registry
from modbot.platforms.capabilities import Chat
from modbot.store import history, settings
from modbot.text import plain

ListName = Literal["blocked_domains", "blocked_phrases", "allowed_domains", "allowed_phrases"]
LISTS: tuple[ListName, ...] = get_args(ListName)
MAX_ENTRIES = 2000
MAX_LENGTH = 200
MIN_PHRASE_LETTERS = 5
_FULL = f"That list is full at {MAX_ENTRIES:,} entries. Remove one first."
_KEY = "scam lists"
# Each is named by the start of its hash, as "picture:1a2b3c4d".
_PICTURES = "blocked pictures"


def entries(tx: Transaction) -> dict[ListName, tuple[str, ...]]:
    added = settings.get(tx.db, _KEY, {})
    return {name: (*getattr(tx.config.scams, name), *added.get(name, ())) for name in LISTS}


def rules(tx: Transaction, source: str) -> Settings:
    config = protecting.config(tx)
    scams, listed = config.scams, entries(tx)
    platform = registry.owner_of(source)
    return Settings(
        scams.own_domains,
        (*scams.own_names, *(platform.own_names(tx.config) if platform else ())),
        listed["blocked_domains"],
        listed["blocked_phrases"],
        allowed_domains=listed["allowed_domains"],
        allowed_phrases=listed["allowed_phrases"],
        blocked_pictures=tuple(map(bytes.fromhex, _pictures(tx).values())),
        trap_channels=frozenset(
            platform.trap_channels(config) if isinstance(platform, Chat) else ()
        ),
        points_needed=tx.tuning.scam_points,
        responses=Responses(scams.scam, scams.raid, scams.sale, scams.advert, scams.cross_post),
    )


def add(tx: Transaction, actor: Actor, written: str, allow: bool) -> str:
    """A domain or link goes on a list of domains, and anything else on one of phrases."""
    entry, kind = _entry(written)
    if not allow:
        _refuse_too_wide(entry, kind)
    name: ListName = LISTS[2 * allow + (kind == "phrase")]
    added = _without(tx, entry)
    if len(added.setdefault(name, [])) >= MAX_ENTRIES:
        raise ModbotError(_FULL)
    added[name].append(entry)
    what = f"{'Allowed' if allow else 'Blocked'} the {kind}"
    return _save(tx, actor, added, f"{what} {shown(entry)}")


def block_pictures(tx: Transaction, actor: Actor, message: ChatMessage) -> list[str]:
    """Of a message whose pictures have been read. Only their hashes are kept."""
    hashes = [picture.hash.hex() for picture in message.pictures if picture.hash]
    new = {f"picture:{sha256(each.encode()).hexdigest()[:8]}": each for each in hashes}
    if not new:
        raise ModbotError(" ".join(not_covered(message)) or "That message has no picture.")
    if len(blocked := _pictures(tx) | new) > MAX_ENTRIES:
        raise ModbotError(_FULL)
    change = _save(tx, actor, blocked, f"Blocked {', '.join(new)}", _PICTURES)
    return [f"{change} Near copies now alert. /scams unlist undoes it.", *not_covered(message)]


def remove(tx: Transaction, actor: Actor, written: str) -> str:
    if (pictures := _pictures(tx)).pop(written.strip(), None):
        return _save(tx, actor, pictures, f"Unlisted {written.strip()}", _PICTURES)
    entry, _ = _entry(written)
    added = _without(tx, entry)
    if added == settings.get(tx.db, _KEY, {}):
        raise ModbotError(
            f"No moderator has listed {shown(entry)}. Entries under [scams] in the config file "
            "are removed there."
        )
    return _save(tx, actor, added, f"Unlisted {shown(entry)}")


def lines(tx: Transaction) -> list[str]:
    return [
        f"{name.replace('_', ' ').capitalize()}: {', '.join(map(shown, listed)) or 'none'}"
        for name, listed in [*entries(tx).items(), (_PICTURES, tuple(_pictures(tx)))]
    ]


def shown(entry: str) -> str:
    return plain(entry).replace(".", "[.]")


def own_domain(written: str) -> str:
    """All of it is then trusted, so a page on a shared site will not do."""
    entry, kind = _entry(written)
    if kind != "domain":
        raise ModbotError("Give a site that is wholly the community's, such as ourleague.example.")
    return entry


def _entry(written: str) -> tuple[str, str]:
    """As it is stored, and the word for its kind."""
    text = plain(written).replace("[.]", ".").strip(" <>\"'")
    if len(text) > MAX_LENGTH:
        raise ModbotError(f"An entry holds {MAX_LENGTH} characters; this one has {len(text):,}.")
    address = f"https://{text.rpartition('://')[2].removeprefix('*.')}"
    if " " not in text and (links := split_links(address, known_sites())[1]):
        link = links[0]
        if link.standing == "unknown" or not any(page_of(link)):
            return link.host, "domain"
        return link.host + link.path, "invite" if link.standing == "invite" else "page"
    if not read(text, known_sites()).words:
        raise ModbotError("Give a domain, an invite link, or a phrase of at least one word.")
    return text.lower(), "phrase"


def _refuse_too_wide(entry: str, kind: str) -> None:
    if kind == "phrase":
        # A wide character, as in Chinese, is a word by itself.
        letters = sum(3 if east_asian_width(c) == "W" else 1 for c in entry if c.isalnum())
        if letters < MIN_PHRASE_LETTERS:
            raise ModbotError(
                "So short a phrase would flag ordinary talk. "
                f"Give one of at least {MIN_PHRASE_LETTERS} letters."
            )
        return
    sites = known_sites()
    for link in split_links(f"https://{entry}", sites)[1]:
        path, query = page_of(link)
        whole = link.standing == "known" and not query and (not path or path in sites.sections)
        if whole and (owner := sites.owner_of(link.host)):
            raise ModbotError(
                f"{shown(entry)} belongs to {owner}, so blocking all of it would flag honest "
                "members. Give the whole link to the one profile, page or invite."
            )


def _without(tx: Transaction, entry: str) -> dict[str, list[str]]:
    added: dict[str, list[str]] = settings.get(tx.db, _KEY, {})
    return {name: [each for each in listed if each != entry] for name, listed in added.items()}


def _pictures(tx: Transaction) -> dict[str, str]:
    return dict(settings.get(tx.db, _PICTURES, {}))


def _save(tx: Transaction, actor: Actor, lists: object, change: str, key: str = _KEY) -> str:
    settings.put(tx.db, key, lists)
    history.add(tx.db, tx.now, actor, "list", detail=change)
    return f"{change}."
