"""Reddit's JSON as account records. Only the fields in use are read."""

import re
from datetime import UTC, datetime
from typing import Annotated, Any
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta, Struct

from modbot.detectors.accounts.record import Account, Post, Profile
from modbot.errors import CredentialError
from modbot.platforms.mending import readable, storable

SITE = "https://www.reddit.com"
NAME = re.compile(r"[A-Za-z0-9_-]{1,32}")
# A post's path: its thread's, then a title and the comment's id.
PATH = re.compile(
    r"(?:(?:https?://)?(?:\w+\.)?reddit\.com)?"
    r"(?P<thread>(?:/(?:r|u|user)/[\w-]+)?/comments/\w+)(?:/[^/?#]*(?:/(?P<comment>\w+))?)?"
)
_GONE = {"[deleted]", "[removed]"}
# After these removals even the title is Reddit's notice, in any language. After the others,
# moderators still see what the author wrote.
_TAKEN_DOWN = {
    *("anti_evil_ops", "community_ops", "legal_operations", "legal"),
    *("content_takedown", "copyright_takedown"),
}
_MEDIA_HOSTS = (".redd.it", ".reddit.com", ".imgur.com")

Epoch = Annotated[float, Meta(ge=0, le=1e11)]


class ForbiddenError(CredentialError):
    """One resource is closed to us; others may be open."""


class Thing(Struct):
    kind: str
    data: dict[str, Any]


class _Children(Struct):
    children: list[dict[str, Any]]
    after: str | None = None


class Listing(Struct):
    data: _Children


class _Biography(Struct):
    public_description: str | None = None


class _About(Struct):
    name: str
    is_suspended: bool | None = None
    created_utc: Epoch | None = None
    link_karma: int | None = None
    comment_karma: int | None = None
    subreddit: _Biography | None = None


class Item(Struct):
    """A comment or a submission."""

    name: str
    created_utc: Epoch
    author: str | None = None
    subreddit: str | None = None
    score: int | None = None
    permalink: str | None = None
    body: str | None = None
    parent_id: str | None = None
    link_id: str | None = None
    title: str | None = None
    selftext: str | None = None
    url: str | None = None
    crosspost_parent: str | None = None
    # False, the time of the last edit or, on very old posts, just True.
    edited: bool | Epoch | None = None
    removed_by_category: str | None = None
    removal_reason: str | None = None

    @property
    def has_author(self) -> bool:
        return bool(self.author and NAME.fullmatch(self.author))

    def post(self) -> Post:
        is_comment = self.name.startswith("t1_")
        edited = self.edited if self.edited and self.edited > 1 else None
        return Post(
            text=self._text([self.body] if is_comment else [self.title, self.selftext]),
            created_at=datetime.fromtimestamp(self.created_utc, UTC),
            id=self.name,
            is_reply=(self.parent_id or "").startswith("t1_"),
            is_repost=bool(self.crosspost_parent) or None,
            urls=[self.url] if self.url and _is_elsewhere(self.url) else None,
            kind="comment" if is_comment else "submission",
            subreddit=self.subreddit,
            score=self.score,
            permalink=self._link(),
            edited_at=datetime.fromtimestamp(edited, UTC) if edited else None,
        )

    def _text(self, parts: list[str | None]) -> str | None:
        """Where nothing of the author's is left, a mark that the detectors know as no post."""
        if self.removed_by_category in _TAKEN_DOWN or self.removal_reason in _TAKEN_DOWN:
            return "[removed]"
        written = "\n\n".join(part for part in parts if part and part not in _GONE)
        return written or ("[removed]" if any(parts) else None)

    def _link(self) -> str | None:
        """Removals read a post's kind from its link, so a comment never gets its thread's."""
        own_id, is_comment = self.name[3:], self.name.startswith("t1_")
        found = PATH.match(self.permalink or (is_comment and self.url) or "")
        if found and found["comment"] == (own_id if is_comment else None):
            return f"{SITE}{found.string[found.start('thread') :]}"
        if not is_comment:
            return f"{SITE}/comments/{own_id}/"
        thread = (self.link_id or "").removeprefix("t3_")
        path = found["thread"] if found else thread and f"/comments/{thread}"
        return f"{SITE}{path}/_/{own_id}/" if path else None


def _is_elsewhere(url: str) -> bool:
    try:
        host = urlsplit(url).hostname
    except ValueError:
        return True
    return host is not None and not f".{host}".endswith(_MEDIA_HOSTS)


def items(listing: object) -> tuple[list[Item], str | None]:
    """A page's posts and the token of the next page. One malformed post does not spoil a page."""
    page = msgspec.convert(listing, Listing).data
    posts = [child.get("data") for child in page.children if child.get("kind") in ("t1", "t3")]
    return readable(storable(posts), Item, excused=0), page.after


def unavailable(name: str, cause: str) -> Account:
    return Account("reddit", name.lower(), Profile(name=name), unavailable=cause)


def profile(about: object) -> Account:
    user = msgspec.convert(msgspec.convert(storable(about), Thing).data, _About, strict=False)
    # A suspended account's other fields are missing or zero, like those of a brand-new bot.
    if user.is_suspended:
        return unavailable(user.name, "suspended")
    details = Profile(
        name=user.name,
        description=user.subreddit.public_description if user.subreddit else None,
        created_at=datetime.fromtimestamp(user.created_utc, UTC) if user.created_utc else None,
        link_karma=user.link_karma,
        comment_karma=user.comment_karma,
    )
    return Account("reddit", user.name.lower(), details)


def by_author(posts: list[Item]) -> list[Account]:
    accounts: dict[str, Account] = {}
    for item in posts:
        if item.author and item.has_author:
            blank = Account("reddit", item.author.lower(), Profile(name=item.author))
            accounts.setdefault(blank.id, blank).posts.append(item.post())
    return list(accounts.values())


def saved_accounts(reply: dict[str, Any]) -> list[Account]:
    """The accounts in a saved profile, comment or submission, or in a listing of them."""
    listing = reply if reply.get("kind") == "Listing" else {"data": {"children": [reply]}}
    children = msgspec.convert(listing, Listing).data.children
    users = [profile(child) for child in children if child.get("kind") == "t2"]
    return users + by_author(items(listing)[0])
