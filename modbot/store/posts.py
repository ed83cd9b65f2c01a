"""Who posted which text, and who reposted whom. Every look-up reads a bounded number of rows."""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterable
from sqlite3 import Connection
from zlib import crc32

from modbot.detectors.accounts.record import Account, Post
from modbot.detectors.copying.amplification import Reposting
from modbot.detectors.copying.fingerprint import Fingerprint, fingerprint
from modbot.detectors.copying.sharing import SharedText, Use
from modbot.detectors.copying.words import has_link, reposted_handle, written_at
from modbot.detectors.text.likeness import same_text
from modbot.store import forgotten
from modbot.store.evidence import Evidence

# A key that this many texts have is a common phrase, and gains no more.
TEXTS_PER_KEY = 6
# The first wording seen may be a copy's, and too far from the next copy, so a few are kept.
WORDINGS = 4
# An account is compared with this many of the first to post each text.
OTHERS_PER_TEXT = 12
# Of posts, and of reposts. At about 400 bytes a post this keeps the index near 350 MB.
MAX_ROWS = 750_000
_COLUMNS = "subject_id, family, posted_at, own_words, has_link, url, seen_at, created_at"
_USE = "subject_id, posted_at, own_words, has_link, url, coalesce(created_at, posted_at)"


def add(
    db: Connection,
    subject_id: int,
    account: Account,
    now: float,
    post_url: Callable[[Post], str | None],
) -> set[int]:
    """Index an account's posts. Returns the families among them that were known before."""
    known = set()
    for post in account.posts:
        if not (marks := fingerprint(post)):
            continue
        family, is_new = _family_of(db, marks, account.platform)
        posted_at = written_at(post)
        created_at = post.created_at.timestamp() if post.created_at and post.edited_at else None
        db.execute(
            f"INSERT INTO posts ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET seen_at = excluded.seen_at,"
            " created_at = iif(excluded.posted_at < posted_at, excluded.created_at, created_at),"
            " url = iif(excluded.posted_at < posted_at, excluded.url, url),"
            " posted_at = iif(excluded.posted_at < posted_at, excluded.posted_at, posted_at)",
            (
                *(subject_id, family, posted_at, marks.own_words),
                *(has_link(post), post_url(post), now, created_at),
            ),
        )
        if not is_new:
            known.add(family)
    return known


def _family_of(db: Connection, marks: Fingerprint, source: str) -> tuple[int, bool]:
    keys = list(marks.keys)
    rows = db.execute(
        "SELECT key, family, words FROM text_keys CROSS JOIN texts ON id = text_id"
        f" WHERE key IN ({','.join('?' * len(keys))}) AND source = ?",
        (*keys, source),
    ).fetchall()
    candidates = {row[1:] for row in rows}
    families = sorted({family for family, words in candidates if same_text(marks.words, words)})
    family = families[0] if families else None
    for other in families[1:]:
        _merge(db, families[0], other)
    if family and ((family, marks.words) in candidates or _wordings(db, family) >= WORDINGS):
        return family, False
    crowding = Counter(row[0] for row in rows)
    keys = [key for key in keys if crowding[key] < TEXTS_PER_KEY]
    # A new family takes the number of its first text.
    text_id = db.execute(
        "INSERT INTO texts (source, family, words, keys) VALUES"
        " (?, coalesce(?, (SELECT seq + 1 FROM sqlite_sequence WHERE name = 'texts'), 1), ?, ?)",
        (source, family, marks.words, str(keys)),
    ).lastrowid
    assert text_id
    db.executemany(
        "INSERT INTO text_keys (key, text_id) VALUES (?, ?)", [(key, text_id) for key in keys]
    )
    return family or text_id, family is None


def _wordings(db: Connection, family: int) -> int:
    return int(db.execute("SELECT count(*) FROM texts WHERE family = ?", (family,)).fetchone()[0])


def _merge(db: Connection, family: int, other: int) -> None:
    # All wordings stay: without them a common template splits up, and its users look like copiers.
    db.execute("UPDATE texts SET family = ? WHERE family = ?", (family, other))
    # An account in both keeps its earlier post.
    db.execute(
        f"REPLACE INTO posts ({_COLUMNS})"
        " SELECT subject_id, :family, posted_at, own_words, has_link, url,"
        " seen_at, created_at FROM posts AS moved"
        " WHERE family = :other AND NOT EXISTS (SELECT 1 FROM posts"
        " WHERE subject_id = moved.subject_id AND family = :family"
        " AND posted_at <= moved.posted_at)",
        {"family": family, "other": other},
    )
    db.execute("DELETE FROM posts WHERE family = ?", (other,))


def first_uses(db: Connection, family: int) -> list[Use]:
    query = f"SELECT {_USE} FROM posts WHERE family = ? ORDER BY posted_at, subject_id LIMIT ?"
    return [Use(*row) for row in db.execute(query, (family, OTHERS_PER_TEXT + 1))]


def shared_texts(db: Connection, subject_id: int) -> list[SharedText]:
    rows = db.execute(
        f"SELECT family, {_USE} FROM posts AS ours WHERE subject_id = ? AND EXISTS"
        " (SELECT 1 FROM posts WHERE family = ours.family AND subject_id != ours.subject_id)",
        (subject_id,),
    ).fetchall()
    return [
        SharedText(
            family, Use(*ours), [use for use in first_uses(db, family) if use.author != subject_id]
        )
        for family, *ours in rows
    ]


def sharing_with(db: Connection, subject_id: int) -> set[int]:
    rows = db.execute(
        "SELECT theirs.subject_id FROM posts AS ours JOIN posts AS theirs USING (family)"
        " WHERE ours.subject_id = ? AND theirs.subject_id != ours.subject_id",
        (subject_id,),
    )
    return {author for (author,) in rows}


def texts_written(db: Connection, subject_id: int) -> int:
    query = "SELECT count(*) FROM posts WHERE subject_id = ?"
    return int(db.execute(query, (subject_id,)).fetchone()[0])


def add_reposts(db: Connection, subject_id: int, account: Account, now: float) -> bool:
    """Whether there were any."""
    rows = [
        (
            subject_id,
            crc32(ascii(post.id or (post.text, post.created_at)).encode()),
            target,
            min(written_at(post) or now, now),
        )
        for post in account.posts
        if (target := _reposted(post)) and not forgotten.holds(db, account.platform, target)
    ]
    db.executemany(
        "REPLACE INTO reposts (subject_id, post, target, seen_at) VALUES (?, ?, ?, ?)", rows
    )
    return bool(rows)


def last_repost(db: Connection, subject_id: int) -> float | None:
    query = "SELECT max(seen_at) FROM reposts WHERE subject_id = ?"
    latest: float | None = db.execute(query, (subject_id,)).fetchone()[0]
    return latest


def _reposted(post: Post) -> str | None:
    handle = reposted_handle(post)
    return post.reposted_account or (handle and f"@{handle}")


def reposting(db: Connection, subject_id: int) -> Reposting:
    rows = db.execute(
        "SELECT iif(target LIKE '@%', (SELECT id FROM subjects WHERE prefix = own.prefix"
        " AND name = substr(target, 2) AND key != name),"
        " (SELECT id FROM subjects WHERE prefix = own.prefix AND key = target)), count(*)"
        " FROM subjects AS own JOIN reposts ON subject_id = own.id"
        " WHERE own.id = ? GROUP BY target",
        (subject_id,),
    ).fetchall()
    known: Counter[int] = Counter()
    for author, count in rows:
        if author not in (None, subject_id):
            known[author] += count
    return Reposting(sum(count for author, count in rows if author != subject_id), known)


def remove(db: Connection, subject_id: int, names: Iterable[str]) -> None:
    """An account's posts, and other people's reposts of it under any of its names."""
    db.execute("DELETE FROM posts WHERE subject_id = ?", (subject_id,))
    db.execute(
        "DELETE FROM reposts WHERE subject_id = ? OR target IN (SELECT value FROM json_each(?))",
        (subject_id, json.dumps(list(names))),
    )


def expire(db: Connection, horizon: float, limit: int) -> list[list[int]]:
    """Drop up to `limit` old or surplus posts, and as many reposts. Returns the author of each."""
    return [
        _expire(db, "posts", "family", horizon, limit),
        _expire(db, "reposts", "post", horizon, limit),
    ]


def _expire(db: Connection, table: str, key: str, horizon: float, limit: int) -> list[int]:
    surplus = db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] - MAX_ROWS
    if surplus > 0:
        horizon, limit = math.inf, min(limit, surplus)
    rows = db.execute(
        f"DELETE FROM {table} WHERE (subject_id, {key}) IN (SELECT subject_id, {key} FROM {table}"
        " WHERE seen_at <= ? ORDER BY seen_at LIMIT ?) RETURNING subject_id",
        (horizon, limit),
    )
    return [author for (author,) in rows]


def evidence_details(db: Connection, subject_id: int, kind: str) -> dict[str, str | None]:
    query = "SELECT ref, detail FROM evidence WHERE subject_id = ? AND kind = ?"
    return dict(db.execute(query, (subject_id, kind)))


def reword_evidence(db: Connection, item: Evidence) -> None:
    db.execute(
        "UPDATE evidence SET detail = ? WHERE ref = ? AND subject_id = ?",
        (item.detail, item.ref, item.subject_id),
    )


def withdraw_evidence(db: Connection, subject_id: int, ref: str, even_kept: bool = False) -> None:
    """What a verdict rests on is kept."""
    query = "DELETE FROM evidence WHERE ref = ? AND subject_id = ? AND (? OR NOT kept)"
    db.execute(query, (ref, subject_id, even_kept))
