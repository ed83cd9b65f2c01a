"""The posts that cases cite. It loads no detector, since every report reads it."""

from collections.abc import Iterable, Sequence
from sqlite3 import Connection

from msgspec import Struct

from modbot.store.evidence import Evidence
from modbot.store.rows import AMONG, array, column
from modbot.units import DAY

# A week for previews, and a day to spare.
NOTED_LIFE = 8 * DAY
SPEAKER_LIFE = 90 * DAY
VERDICTS = (
    "CROSS JOIN subjects ON subjects.id = pushes.subject_id"
    " LEFT JOIN cases AS own ON own.subject_id = subjects.id"
    " LEFT JOIN cases AS ring ON ring.subject_id = ring_id"
)
THE_POST = "(pushes.subject_id, channel, post) = (?, ?, ?)"
_ITS_EVIDENCE = (
    "evidence.subject_id = pushes.subject_id"
    " AND ref IN ('message:' || channel || '/' || post, 'campaign:' || campaign)"
)
# Null for a post that no verdict rests on. A dismissal outlasts the reopening of its case, and an
# account that was recovered had sent a scam all the same.
IS_SCAM = (
    "coalesce((SELECT max(history.verdict = 'recovered') FROM evidence JOIN history ON history.id ="
    f" cleared_by WHERE {_ITS_EVIDENCE}),"
    " iif(pushes.at <= coalesce(own.decided_at, ring.decided_at),"
    " coalesce(own.verdict, ring.verdict) = 'confirmed', NULL))"
)


class Cite(Struct, frozen=True, gc=False):
    """Where a post is."""

    subject_id: int
    post: str
    channel: str = ""
    url: str | None = None
    author_name: str | None = None

    @property
    def key(self) -> tuple[int, str, str]:
        return self.subject_id, self.channel, self.post


def is_decided(db: Connection, post: Cite) -> bool:
    """Whether a verdict rests on it, so that seeing it again must change nothing."""
    query = f"SELECT 1 FROM pushes, evidence WHERE kept AND {_ITS_EVIDENCE} AND {THE_POST}"
    return bool(column(db, query, *post.key))


def strengthen(db: Connection, item: Evidence) -> bool:
    """Whether it has replaced weaker evidence of the same post, as after an edit."""
    changed = db.execute(
        "UPDATE evidence SET kind = ?1, score = ?2, detail = ?3"
        " WHERE subject_id = ?4 AND ref = ?5 AND score > ?2 AND cleared_by IS NULL",
        (item.kind, item.score, item.detail, item.subject_id, item.ref),
    )
    return changed.rowcount > 0


def add_words(db: Connection, item: Evidence, said: str, picture_words: str) -> None:
    """An edit does not replace what was first said. Pictures are read later."""
    for key, words in (("$.said", said), ("$.picture_words", picture_words)):
        db.execute(
            "UPDATE evidence SET detail = json_insert(detail, ?, ?)"
            " WHERE subject_id = ? AND ref = ? AND ?2 != ''",
            (key, words, item.subject_id, item.ref),
        )


def quotes(db: Connection, subject_ids: Sequence[int]) -> list[tuple[str, str]]:
    """A few of the latest texts and pictures' words, each once, after a word for which it is."""
    query = (
        f"SELECT ?, json_extract(detail, ?) AS words FROM evidence WHERE subject_id {AMONG}"
        " AND words IS NOT NULL GROUP BY words ORDER BY max(at) DESC LIMIT 3"
    )
    kinds = (("Picture", "$.picture_words"), ("Text", "$.said"))
    return [row for kind in kinds for row in db.execute(query, (*kind, array(subject_ids)))]


def latest_links(db: Connection, subject_ids: Sequence[int], most: int) -> list[tuple[str, str]]:
    """The author's name and the link, of the latest post of each of the latest to post."""
    query = (
        "SELECT coalesce(author_name, name), url FROM pushes JOIN subjects ON subjects.id ="
        f" subject_id WHERE subject_id {AMONG} AND cited AND url IS NOT NULL GROUP BY subject_id"
        " ORDER BY max(at) DESC LIMIT ?"
    )
    return db.execute(query, (array(subject_ids), most)).fetchall()


def taught(db: Connection) -> list[tuple[bytes, bool]]:
    """The model's input for each message under a verdict, and whether it was a scam."""
    rows = db.execute(
        f"SELECT DISTINCT grams, {IS_SCAM} AS is_scam FROM pushes {VERDICTS}"
        " WHERE grams IS NOT NULL AND is_scam IS NOT NULL"
    )
    return [(grams, bool(is_scam)) for grams, is_scam in rows]


def removable(db: Connection, subject_ids: Sequence[int]) -> list[Cite]:
    """The cited posts that still count and, as far as is known, are still up."""
    rows = db.execute(
        f"SELECT subject_id, post, channel FROM pushes WHERE subject_id {AMONG} AND cited AND NOT"
        f" removed AND url IS NOT NULL AND NOT EXISTS (SELECT 1 FROM evidence WHERE {_ITS_EVIDENCE}"
        " AND cleared_by IS NOT NULL) ORDER BY channel, at",
        (array(subject_ids),),
    )
    return [Cite(*row) for row in rows]


def cited_copies(db: Connection, subject_ids: Sequence[int], since: float) -> list[tuple[int, str]]:
    """The author and link of each post that is evidence of copying."""
    return db.execute(
        "SELECT subject_id, coalesce(json_extract(detail, '$.links[0][1]'), '') FROM evidence"
        f" WHERE subject_id {AMONG} AND kind = 'copy' AND cleared_by IS NULL AND at > ?",
        (array(subject_ids), since),
    ).fetchall()


def mark_removed(db: Connection, posts: Iterable[Cite]) -> None:
    db.executemany(f"UPDATE pushes SET removed = 1 WHERE {THE_POST}", [it.key for it in posts])


def author_names(db: Connection, subject_ids: Sequence[int]) -> dict[int, str]:
    query = f"SELECT subject_id, author_name FROM pushes WHERE subject_id {AMONG}"
    return dict(db.execute(f"{query} AND author_name IS NOT NULL", (array(subject_ids),)))


def expire(db: Connection, now: float, horizon: float, limit: int) -> list[int]:
    """Drop up to `limit` posts, but none that a verdict rests on. Returns the author of each."""
    db.execute("DELETE FROM waves WHERE last_at <= ?", (horizon,))
    db.execute("DELETE FROM speakers WHERE last_at <= ?", (now - SPEAKER_LIFE,))
    rows = db.execute(
        "DELETE FROM pushes WHERE id IN (SELECT id FROM pushes WHERE expires_at <= ? AND NOT (cited"
        " AND EXISTS (SELECT 1 FROM evidence WHERE subject_id = pushes.subject_id AND kept))"
        " LIMIT ?) RETURNING subject_id",
        (now, limit),
    ).fetchall()
    rows += db.execute(
        "DELETE FROM noted WHERE rowid IN (SELECT rowid FROM noted WHERE at <= ? LIMIT ?)"
        " RETURNING subject_id",
        (now - NOTED_LIFE, limit - len(rows)),
    )
    return [author for (author,) in rows]
