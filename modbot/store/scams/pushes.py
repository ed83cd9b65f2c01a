"""Posts that could be part of a campaign, and campaigns under way."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from sqlite3 import Connection
from typing import Any, cast

from msgspec import Struct, msgpack
from msgspec.structs import asdict

from modbot.detectors.campaigns.marks import Kind, Mark
from modbot.detectors.campaigns.push import Push
from modbot.detectors.campaigns.tracker import Wave
from modbot.store.rows import AMONG, insert
from modbot.store.scams.cited import IS_SCAM, THE_POST, VERDICTS, Cite

# The most that are read of posts under a verdict, newest first.
MAX_DECIDED = 5000
_FEW = 16
_MOST_MARKS = 40
_COLUMNS = (
    "pushes.subject_id, post, channel, url, author_name, pushes.at, marks, words, linked, scam,"
    " fresh, flagged, campaign"
)


class Decided(Struct):
    push: Push[Cite]
    is_confirmed: bool
    # Whether the verdict is its ring's, and not its author's own.
    of_ring: bool


def _written(mark: Mark) -> str:
    return f"{mark.kind}:{mark.value} {mark.page}".rstrip()


def _listed(marks: Iterable[Mark]) -> str:
    return json.dumps(list(map(_written, marks)))


def _mark(written: str) -> Mark:
    kind, _, rest = written.partition(":")
    return Mark(cast(Kind, kind), *rest.split(" ", 1))


def _push(row: Sequence[Any]) -> Push[Cite]:
    *cite, at, marks, words, linked, pitches, is_new, flagged, campaign = row
    origin = Cite(*cite)
    return Push(
        *(origin, str(origin.subject_id), at, tuple(map(_mark, json.loads(marks))), words),
        *(bool(linked), bool(pitches), bool(is_new), bool(flagged)),
        campaigns=(campaign,) if campaign else (),
    )


def put(db: Connection, cite: Cite, push: Push[Any], expires_at: float) -> bool:
    """Whether that is news: the post is new or edited, or its author's age has become known."""
    marks, query = _listed(push.marks), "SELECT id, marks, fresh, cited FROM pushes"
    stored = db.execute(f"{query} WHERE {THE_POST}", cite.key).fetchone()
    if stored and stored[3]:
        _add_marks(db, stored[0], [*json.loads(stored[1]), *map(_written, push.marks)])
        return False
    if stored:
        if stored[1] == marks and (stored[2] or not push.is_new):
            return False
        db.execute("DELETE FROM pushes WHERE id = ?", stored[:1])
    signs = {"linked": push.linked, "scam": push.pitches, "fresh": push.is_new}
    row = {"at": push.at, "marks": marks, "words": push.words, "flagged": push.flagged}
    insert(db, "pushes", **asdict(cite), **signs, **row, expires_at=expires_at)
    return True


def _add_marks(db: Connection, push_id: int, marks: list[str]) -> None:
    """A cited post gains those of its pictures, which are read later. An edit takes none away."""
    listed = json.dumps(list(dict.fromkeys(marks))[:_MOST_MARKS])
    db.execute("UPDATE pushes SET marks = ? WHERE id = ?", (listed, push_id))
    db.execute(
        "INSERT OR IGNORE INTO push_marks (mark, at, push_id)"
        " SELECT value, at, pushes.id FROM pushes, json_each(marks) WHERE pushes.id = ?",
        (push_id,),
    )


def cite(
    db: Connection, post: Cite, campaign: str | None, grams: bytes | None, expires_at: float
) -> None:
    db.execute(
        "UPDATE pushes SET cited = 1, campaign = coalesce(?, campaign), grams = coalesce(?, grams),"
        " expires_at = max(expires_at, ?) WHERE (subject_id, channel, post) = (?, ?, ?)",
        (campaign, grams, expires_at, post.subject_id, post.channel, post.post),
    )


def with_mark(
    db: Connection, source: str, mark: Mark, since: float, until: float, most: int
) -> list[Push[Cite]]:
    """The latest posts that have it."""
    rows = db.execute(
        f"SELECT {_COLUMNS} FROM (SELECT push_id FROM push_marks WHERE mark = ?"
        " AND at BETWEEN ? AND ? ORDER BY at DESC LIMIT ?) CROSS JOIN pushes ON pushes.id = push_id"
        " JOIN subjects ON subjects.id = subject_id WHERE source = ?",
        (_written(mark), since, until, most, source),
    )
    return [_push(row) for row in rows]


def decided(db: Connection, source: str, marks: Collection[Mark] | None = None) -> list[Decided]:
    """The cited posts that a verdict rests on."""
    if marks is None:
        chosen = (
            "SELECT pushes.id FROM cases CROSS JOIN subjects ON subjects.id = cases.subject_id"
            " OR ring_id = cases.subject_id CROSS JOIN pushes ON pushes.subject_id = subjects.id"
            " WHERE (verdict IS NOT NULL OR dismissals OR cases.subject_id IN (SELECT subject_id"
            " FROM history WHERE verdict = 'recovered')) AND cases.source = ?1"
        )
    else:
        # A campaign's verdict shows on any of its posts, so each mark's first and last few will do.
        chosen = " UNION ".join(
            "SELECT pushes.id FROM json_each(?3) CROSS JOIN pushes ON pushes.id IN (SELECT push_id"
            f" FROM push_marks WHERE mark = value ORDER BY at {order} LIMIT {_FEW})"
            for order in ("ASC", "DESC")
        )
    rows = db.execute(
        f"SELECT {_COLUMNS}, {IS_SCAM} AS is_scam, own.verdict IS NULL AND ring.id IS NOT NULL"
        f" FROM pushes {VERDICTS} WHERE pushes.id IN ({chosen}) AND subjects.source = ?1"
        " AND cited AND is_scam IS NOT NULL ORDER BY pushes.id DESC LIMIT ?2",
        (source, MAX_DECIDED, *([] if marks is None else [_listed(marks)])),
    )
    return [Decided(_push(row[:-2]), bool(row[-2]), bool(row[-1])) for row in rows]


def waves(
    db: Connection, source: str, since: float, marks: Collection[Mark] | None = None
) -> dict[Mark, Wave]:
    query = "SELECT mark, wave FROM waves WHERE source = ? AND last_at >= ?"
    if marks is None:
        rows = db.execute(query, (source, since))
    else:
        rows = db.execute(f"{query} AND mark {AMONG}", (source, since, _listed(marks)))
    return {_mark(mark): msgpack.decode(wave, type=Wave) for mark, wave in rows}


def save_waves(db: Connection, source: str, running: Mapping[Mark, Wave]) -> None:
    db.executemany(
        "REPLACE INTO waves (source, mark, last_at, wave) VALUES (?, ?, ?, ?)",
        [(source, _written(m), wave.last_at, msgpack.encode(wave)) for m, wave in running.items()],
    )
