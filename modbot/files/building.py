"""Records from the values of a row, whichever tool wrote it and in whatever format."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from modbot.detectors.accounts.record import Account, Post, Profile
from modbot.detectors.matches.record import Match, Player
from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.pictures.record import pictures_among
from modbot.files import cells
from modbot.files.fields import PLAYER_FIELDS
from modbot.files.flat import Columns, Values, inner_values
from modbot.files.identity import Ids
from modbot.platforms.reddit import replies as reddit
from modbot.platforms.x import replies as x

_TAG = re.compile(r"<[^<>]*>")
# A saved file's folder is named after its channel, and can hold commas and spaces.
_BETWEEN_FILES = r"\s*[,; ]\s*(?=https?:)|(?:(?<=\.\w{3})|(?<=\.\w{4})),\s*"
_OFFSET = re.compile(r"[+-]\d\d:?\d\d")
_OWN_PAGE = re.compile(r"https?://(?:www\.)?(?:x|twitter)\.com/(\w+)/?")
_REDDIT_FIELDS = (
    *("subreddit", "score", "permalink", "parent_id", "link_id", "crosspost_parent"),
    *("removed_by_category", "removal_reason"),
)
_PROFILE = frozenset(Profile.__struct_fields__)


class Builder:
    """Builds the records of one file."""

    def __init__(
        self, ids: Ids, moment: Callable[[str], datetime] = cells.moment, file: str = ""
    ) -> None:
        self._ids = ids
        self._moment = moment
        self._file = file and f"{file}, "

    def record(
        self, columns: Columns, row: Sequence[Any], line: int
    ) -> Match | Account | ChatMessage | None:
        """None for a deleted author's post. Raises ValueError where the row is no good."""
        values = columns.values(row, self._moment)
        if columns.kind == "matches":
            return self._match(values)
        site = values.get("platform", columns.platform)
        if columns.kind == "posts" and site == "discord":
            return self._message(values, line)
        if site == "reddit":
            return self._reddit_account(values, columns.kind == "posts")
        if site != "x":
            raise ValueError("a chat message needs text")
        return self._x_account(values, columns.kind == "posts")

    def _match(self, values: Values) -> Match:
        if "match_id" not in values:
            raise ValueError("no match_id")
        if "start_time" in values:
            values["start_time"] = int(values["start_time"].timestamp())
        players = [{name: values.pop(name) for name in PLAYER_FIELDS if name in values}]
        players += [inner_values("players", player) for player in values.pop("players", ())]
        return Match(players=[_player(player) for player in players if player], **values)

    def _x_account(self, values: Values, is_post: bool) -> Account:
        handle = values.get("screen_name")
        if (page := _OWN_PAGE.fullmatch(values.get("url", ""))) and page[1] == handle:
            del values["url"]
        account = _account("x", self._ids.of_account(values, handle), values)
        if is_post or "timeline" in values:
            rows = [values] if is_post else [inner_values("posts", p) for p in values["timeline"]]
            account.posts = list(filter(None, map(self._x_post, rows)))
        return account

    def _x_post(self, values: Values) -> Post | None:
        text, time = values.get("long_text") or values.get("text"), self._posted_at(values)
        if not text and not time:
            return None
        kind, client, urls = values.get("post_type"), values.get("client"), values.get("urls")
        original = self._ids.exact(values.get("reposted_account", ""))
        is_repost = kind == "retweet" if kind else values.get("is_repost", bool(original) or None)
        if text and self._ids.in_a_sheet:
            # twarc writes a line break as a backslash and an n.
            text = text.replace("\\n", "\n")
        if text and is_repost and not text.startswith("RT @") and "reposted_handle" in values:
            text = f"RT @{values['reposted_handle']}: {text}"
        return Post(
            text=x.WITHHELD if values.get("withheld") else text or None,
            created_at=time,
            id=self._ids.exact(values.get("post_id", "")),
            is_reply=values.get("is_reply"),
            is_repost=is_repost,
            reposted_account=original if is_repost else None,
            retweet_count=values.get("retweet_count"),
            client=client and _TAG.sub("", client),
            geotagged=values.get("coordinates") or values.get("place", values.get("coordinates")),
            urls=None if urls is None else x.without_media(urls),
        )

    def _reddit_account(self, values: Values, is_post: bool) -> Account | None:
        name = values.get("commenter", values.pop("screen_name", None))
        if is_post and not (name and reddit.NAME.fullmatch(name)):
            if name and not name.startswith("["):
                raise ValueError(f"{name!r} is not a Reddit name")
            return None
        if not (name := name or values.get("name") or values.get("id")):
            raise ValueError("no name")
        account = _account("reddit", name.lower(), values | {"name": name})
        if is_post:
            account.posts = [self._reddit_post(values)]
        return account

    def _reddit_post(self, values: Values) -> Post:
        text = (
            values.get("comment")
            or values.get("body")
            or values.get("text")
            or values.get("selftext")
        )
        own_id = values.get("post_id") or values.get("name") or ""
        if not own_id.startswith(("t1_", "t3_")):
            # A comment may come with its thread's title.
            path = reddit.PATH.match(values.get("permalink") or values.get("link") or "")
            is_comment = not values.keys().isdisjoint(("parent_id", "link_id", "comment"))
            is_comment |= bool(path and path["comment"] == own_id) or not values.get("title")
            own_id = ("t1_" if is_comment else "t3_") + own_id
        post = reddit.Item(
            own_id,
            0,
            body=text,
            title=values.get("title"),
            selftext=text,
            url=values.get("link"),
            **{name: values[name] for name in _REDDIT_FIELDS if name in values},
        ).post()
        post.created_at, post.edited_at = self._posted_at(values), self._edited_at(values)
        if "parent_id" not in values and post.kind == "comment":
            post.is_reply = values.get("is_reply") or None
        # A spreadsheet takes an id such as 1e5432 for a number.
        if not own_id[3:].isalnum():
            post.id = post.permalink = None
        return post

    def _message(self, values: Values, line: int) -> ChatMessage:
        handle, files = values.get("screen_name"), values.get("attachments", "")
        label = values.get("label", "").casefold()
        sources = [] if files.isdecimal() else [*filter(None, re.split(_BETWEEN_FILES, files))]
        return ChatMessage(
            "discord",
            self._ids.exact(values.get("post_id", "")) or f"{self._file}line {line}",
            values.get("text", ""),
            label=label if label in ("scam", "ordinary") else None,
            author=self._ids.exact(values.get("id", "")) or handle,
            channel=values.get("channel"),
            server=values.get("server"),
            created_at=self._posted_at(values),
            edited_at=self._edited_at(values),
            author_created_at=values.get("created_at"),
            author_joined_at=values.get("author_joined_at"),
            attachments=int(files) if files.isdecimal() else len(sources),
            pictures=pictures_among(sources),
            author_name=handle if "id" in values else None,
        )

    def _posted_at(self, values: Values) -> datetime | None:
        if "created_utc" in values:
            time: datetime = values["created_utc"]
            return time
        text = values.get("posted_at", "")
        # twint's own `created_at` ends in the name of a zone, but it has the offset too.
        if "date" in values and "time" in values and (not text or text[-2:].isalpha()):
            zone = values.get("timezone", "")
            text = f"{values['date']} {values['time']}{zone if _OFFSET.fullmatch(zone) else ''}"
        text = text or values.get("date") or values.get("time")
        return cells.named("the time", self._moment, text) if text else None

    def _edited_at(self, values: Values) -> datetime | None:
        text = values.get("edited_at", "")
        # Reddit writes true or false where it has no time.
        return cells.named("edited", self._moment, text) if len(text) >= 8 else None


def _account(site: str, account_id: str, values: Values) -> Account:
    details = {name: values[name] for name in _PROFILE.intersection(values)}
    if not details.get("name"):
        details.pop("name", None)
    account = Account(site, account_id, Profile(**details) if details else None)
    account.observed_at, account.dataset = values.get("observed_at"), values.get("dataset")
    if "label" in values:
        with suppress(ValueError):
            account.label = "bot" if cells.label(values["label"]) == "bot" else "human"
    if "account_age_days" in values:
        account.extra = {"account_age_days": values["account_age_days"]}
    return account


def _player(values: Values) -> Player:
    is_radiant = values.pop("is_radiant", None)
    player = Player(**values)
    if is_radiant is not None:
        player.team_number = int(not is_radiant)
    # Some sources count Dire's slots on from Radiant's.
    if player.player_slot is not None and 5 <= player.player_slot <= 9:
        player.player_slot += 123
    return player
