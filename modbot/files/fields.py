"""What the tools that people use call each field. To read another tool's files, add its names.

Names are compared without case or punctuation, so `followersCount` is `followers_count`. A dot
stands for nesting in JSON. Where a row has several names for a field, the one listed first is
read, and no column is read for two fields.
"""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from modbot.detectors.matches.record import Match, Player
from modbot.files import cells
from modbot.files.cells import moment, number, present, truth, whole


class Field(NamedTuple):
    # None keeps text as it is.
    read: Callable[[str], Any] | None
    names: str
    # What an empty cell means. None is unknown.
    blank: object = None
    # Words that stand for numbers.
    words: dict[str, int] | None = None


class Layout(NamedTuple):
    """One kind of row. It needs one field from each group in `needs`."""

    kind: str
    fields: dict[str, Field]
    needs: tuple[Collection[str], ...]


_ACCOUNT = {
    "id_str": Field(None, "id_str"),
    "id": Field(None, "id"),
    "screen_name": Field(cells.handle, "screen_name username handle"),
    "name": Field(None, "display_name full_name name"),
    "description": Field(str, "raw_description description bio", blank=""),
    "location": Field(str, "location", blank=""),
    "url": Field(str, "website link.url link_url expanded_url url", blank=""),
    "created_at": Field(moment, "created_at created_utc created creation_date join_date joined"),
    "followers_count": Field(
        whole, "followers_count followers follower_count public_metrics.followers_count"
    ),
    "friends_count": Field(
        whole, "friends_count following_count friends following public_metrics.following_count"
    ),
    "statuses_count": Field(
        whole,
        "statuses_count tweet_count tweets_count post_count statuses tweets posts"
        " public_metrics.tweet_count public_metrics.post_count",
    ),
    "favourites_count": Field(
        whole,
        "favourites_count favorites_count like_count likes_count favourites favorites likes"
        " public_metrics.like_count",
    ),
    "listed_count": Field(whole, "listed_count listed lists public_metrics.listed_count"),
    "protected": Field(truth, "protected private"),
    "link_karma": Field(cells.signed, "link_karma post_karma"),
    "comment_karma": Field(cells.signed, "comment_karma"),
}
_OWNERS = ("user", "author", "account")
# On a post's row, these describe the post unless the name says that they are its author's.
_ALSO_OF_POSTS = {
    *("id_str", "id", "link.url", "link_url", "expanded_url", "url", "private"),
    *("created_at", "created_utc", "created", "creation_date"),
    *("like_count", "likes_count", "favorites_count", "favourites", "favorites", "likes"),
    *("public_metrics.like_count", "tweets", "posts"),
}


def _account_fields(never_bare: Collection[str], **more: str) -> dict[str, Field]:
    """Each name after "user." and the like, then bare, then after "profile."."""
    fields = {}
    for key, field in _ACCOUNT.items():
        names = field.names.split()
        owned = [f"{owner}.{name}" for name in names for owner in _OWNERS]
        bare = [name for name in names if name not in never_bare]
        nested = [f"profile.{name}" for name in names]
        fields[key] = field._replace(names=" ".join([*owned, *bare, *nested, more.get(key, "")]))
    return fields


_OBSERVED = "observed_at crawled_at collected_at retrieved_at __twarc.retrieved_at retrieved_on"
_ABOUT_THE_ROW = {
    "platform": Field(cells.platform, "platform"),
    "dataset": Field(str, "dataset"),
    "account_age_days": Field(number, "account_age_days"),
}
_LABEL = "label bot is_bot account_type class bot_label"
PROFILE_FIELDS = {
    **_account_fields((), id="twitter_id", screen_name="author"),
    **_ABOUT_THE_ROW,
    "label": Field(cells.label, _LABEL),
    # Beside `user.created_at`, a bare `created_at` is when the profile was seen.
    "observed_at": Field(moment, f"{_OBSERVED} probe_timestamp created_at"),
    "timeline": Field(list, "tweet.list tweets.list timeline.list"),
}
POST_FIELDS = {
    **_account_fields(_ALSO_OF_POSTS, screen_name="author user redditor author.name post_author"),
    # A comment's row may also name the author of its thread.
    "commenter": Field(cells.handle, "comment_author commenter", blank=""),
    **_ABOUT_THE_ROW,
    # A post's label may be about anything, so it is not checked.
    "label": Field(str, _LABEL),
    "observed_at": Field(moment, f"{_OBSERVED} retrieved_utc"),
    "post_id": Field(str, "id_str status_id tweet_id comment_id id post_id message_id"),
    "long_text": Field(None, "extended_tweet.full_text note_tweet.text note_post.text"),
    "text": Field(None, "full_text raw_content text tweet_text tweet content message"),
    "created_utc": Field(moment, "comment_created_utc created_utc"),
    "posted_at": Field(
        str, "created_at tweet_created_at tweet_time datetime timestamp created creation_date"
    ),
    "date": Field(str, "date"),
    "time": Field(str, "time"),
    "timezone": Field(str, "timezone"),
    "edited_at": Field(str, "edited_at edited"),
    # X
    "post_type": Field(str, "tweet_type"),
    "is_reply": Field(
        present,
        "is_reply in_reply_to_status_id in_reply_to_tweet_id reply_to_status_id"
        " referenced_tweets.replied_to.id",
        blank=False,
    ),
    "is_repost": Field(
        present,
        "is_repost is_retweet retweet retweeted_status.id retweeted_tweet.id retweeted_tweet"
        " retweeted_status referenced_tweets.retweeted.id",
        blank=False,
    ),
    "reposted_account": Field(
        str,
        "retweeted_status.user.id_str retweeted_status.user.id retweeted_tweet.user.id"
        " retweeted_user_id retweet_user_id retweet_or_quote_user_id",
    ),
    "reposted_handle": Field(
        str, "retweeted_username retweet_screen_name retweet_or_quote_screen_name"
    ),
    "retweet_count": Field(
        whole,
        "retweet_count retweets_count retweets nretweets repost_count"
        " public_metrics.retweet_count public_metrics.repost_count",
    ),
    "client": Field(str, "source_label source tweet_client_name"),
    "coordinates": Field(
        present,
        "coordinates coordinates.coordinates coordinates.latitude geo.coordinates.coordinates",
        blank=False,
    ),
    "place": Field(present, "place place_name geo.place_id", blank=False),
    "urls": Field(cells.links, "entities.urls urls_expanded_url links outlinks urls"),
    "withheld": Field(present, "withheld_scope withheld_copyright withheld"),
    # Reddit
    "comment": Field(None, "comment_body comment_text comment"),
    "body": Field(None, "body"),
    "title": Field(None, "title"),
    "selftext": Field(None, "selftext"),
    "subreddit": Field(str, "subreddit"),
    "score": Field(cells.signed, "comment_score score"),
    "permalink": Field(str, "permalink"),
    "link": Field(str, "link url"),
    "parent_id": Field(str, "parent_id"),
    "link_id": Field(str, "link_id"),
    "crosspost_parent": Field(str, "crosspost_parent"),
    "removed_by_category": Field(str, "removed_by_category"),
    "removal_reason": Field(str, "removal_reason"),
    # Discord
    "channel": Field(str, "channel channel_id"),
    "server": Field(str, "server guild_id"),
    "attachments": Field(str, "attachments"),
    "reactions": Field(str, "reactions"),
    "author_joined_at": Field(moment, "author_joined_at"),
}
# A row is taken to be from the first of these platforms whose fields it has, or else from X.
MARKS = {
    "x": {"followers_count", "friends_count", "statuses_count", "retweet_count", "is_repost"},
    "reddit": {
        *("link_karma", "comment_karma", "created_utc", "subreddit", "score"),
        *("comment", "body", "title", "selftext", "parent_id", "link_id"),
    },
    "discord": {"channel", "server", "reactions"},
}


def _numbered(words: str, **others: int) -> dict[str, int]:
    return {word: position for position, word in enumerate(words.split())} | others


# STRATZ's words, in the order of Steam's numbers.
_MODES = _numbered(
    "NONE ALL_PICK CAPTAINS_MODE RANDOM_DRAFT SINGLE_DRAFT ALL_RANDOM INTRO THE_DIRETIDE"
    " REVERSE_CAPTAINS_MODE THE_GREEVILING TUTORIAL MID_ONLY LEAST_PLAYED NEW_PLAYER_POOL"
    " COMPENDIUM_MATCHMAKING CUSTOM CAPTAINS_DRAFT BALANCED_DRAFT ABILITY_DRAFT EVENT"
    " ALL_RANDOM_DEATH_MATCH SOLO_MID ALL_PICK_RANKED TURBO MUTATION"
)
_LOBBIES = _numbered(
    "UNRANKED PRACTICE TOURNAMENT TUTORIAL COOP_VS_BOTS TEAM_MATCH SOLO_QUEUE RANKED SOLO_MID"
    " BATTLE_CUP",
    EVENT=12,
    DIRE_TIDE=12,
)
_LEAVERS = _numbered(
    "NONE DISCONNECTED DISCONNECTED_TOO_LONG ABANDONED AFK NEVER_CONNECTED"
    " NEVER_CONNECTED_TOO_LONG FAILED_TO_READY_UP DECLINED_READY_UP"
)
PLAYER_FIELDS = {name: Field(whole, name) for name in Player.__struct_fields__} | {
    "account_id": Field(cells.identifier, "account_id steam_account_id steam_account.id"),
    "is_radiant": Field(truth, "is_radiant"),
    "leaver_status": Field(whole, "leaver_status", words=_LEAVERS),
    "gold_per_min": Field(number, "gold_per_min gold_per_minute gpm"),
    "xp_per_min": Field(number, "xp_per_min experience_per_minute xpm"),
    "last_hits": Field(whole, "last_hits num_last_hits"),
}
MATCH_FIELDS = {name: Field(whole, name) for name in Match.__struct_fields__} | {
    "match_id": Field(cells.identifier, "match_id id"),
    "players": Field(list, "players"),
    "match_seq_num": Field(whole, "match_seq_num sequence_num"),
    "start_time": Field(moment, "start_time start_date_time"),
    "duration": Field(cells.seconds, "duration duration_seconds"),
    "radiant_win": Field(truth, "radiant_win did_radiant_win"),
    "game_mode": Field(whole, "game_mode game_mode_id", words=_MODES),
    "lobby_type": Field(cells.signed, "lobby_type", words=_LOBBIES),
    "human_players": Field(whole, "human_players num_human_players"),
}

COUNTS = [name for name in _ACCOUNT if name.endswith(("_count", "_karma"))]
_WHO = ("id", "id_str", "screen_name", "commenter")
_REDDIT_TEXT = {"comment", "body", "title"}
# A row has the first layout that it fits. A "title" or "comment" beside counts may be a note.
LAYOUTS = (
    Layout(
        "matches",
        MATCH_FIELDS | PLAYER_FIELDS,
        (["match_id"], ["radiant_win", "players", "gold_per_min", "kills"]),
    ),
    Layout("posts", POST_FIELDS, ([*_WHO, "platform"], ["text", "long_text", "selftext"])),
    Layout("posts", POST_FIELDS, (_WHO, _REDDIT_TEXT, MARKS["reddit"] - _REDDIT_TEXT)),
    Layout("profiles", PROFILE_FIELDS, ([*_WHO, "name"], [*COUNTS, "timeline"])),
    Layout("posts", POST_FIELDS, (_WHO, _REDDIT_TEXT)),
    Layout("labels", PROFILE_FIELDS, (_WHO, ["label"])),
)
WANTED = {
    "matches": "match_id, duration, radiant_win and each player's player_slot, gold_per_min,"
    " xp_per_min, kills, deaths and assists",
    "posts": "an author (author, screen_name or user_id) and text (text, tweet, body or title)",
    "X profiles": "id or screen_name, with followers_count, friends_count and statuses_count",
    "chat messages": "platform, id and text",
}
