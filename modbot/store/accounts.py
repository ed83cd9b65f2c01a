"""The latest judgement of each account that a model has scored."""

import json
from collections.abc import Sequence
from sqlite3 import Connection
from typing import NamedTuple

from msgspec import Struct, msgpack
from msgspec.structs import replace

from modbot.detectors.accounts.record import Account
from modbot.detectors.accounts.result import AccountResult
from modbot.store.rows import array, column, insert

POSTS_SHOWN = 10
_UNLABELLED = "subject_id NOT IN (SELECT subject_id FROM cases WHERE verdict IS NOT NULL)"


class Judgement(Struct):
    scored_at: float
    weight: float | None
    declared: bool
    reasons: list[str]
    summary: str
    # To posts that show the reasons: a label and a URL.
    links: list[tuple[str, str]]
    rules: list[str]
    # See `AccountResult`.
    doubted: float | None


class Example(NamedTuple):
    subject_id: int
    weight: float
    features: bytes
    is_bot: bool | None


def put(
    db: Connection,
    subject_id: int,
    account: Account,
    result: AccountResult,
    at: float,
    now: float,
    links: Sequence[tuple[str, str]],
) -> None:
    """`at` is when the account was observed, and `now` when its text was stored."""
    row = {"source": account.platform, "scored_at": at, "declared": result.declared}
    row |= {"weight": result.weight, "doubted": result.doubted, "rules": " ".join(result.rules)}
    row |= {"summary": result.summary, "reasons": array(result.reasons), "links": array(links)}
    # Features outlast an account that can no longer be read: a suspended bot is a good label.
    earlier = column(db, "SELECT features FROM accounts WHERE subject_id = ?", subject_id)
    kept = b"".join(earlier) if result.weight is None else result.features
    insert(db, "accounts", "UPSERT", subject_id=subject_id, features=kept, **row)
    record = msgpack.encode(replace(account, posts=account.posts[:POSTS_SHOWN], extra={}))
    insert(db, "account_texts", "REPLACE", subject_id=subject_id, at=now, record=record)


def get(db: Connection, subject_id: int) -> Judgement | None:
    query = "SELECT scored_at, weight, declared, reasons, summary, links, rules, doubted"
    row = db.execute(f"{query} FROM accounts WHERE subject_id = ?", (subject_id,)).fetchone()
    if row is None:
        return None
    at, weight, declared, reasons, summary, links, rules, doubted = row
    reasons, links = json.loads(reasons), json.loads(links)
    return Judgement(at, weight, bool(declared), reasons, summary, links, rules.split(), doubted)


def features(db: Connection, subject_id: int) -> bytes:
    """Empty unless it could be judged when it was last read."""
    query = "SELECT features FROM accounts WHERE subject_id = ? AND weight IS NOT NULL"
    return b"".join(column(db, query, subject_id))


def text(db: Connection, subject_id: int, now: float, life: float) -> Account | None:
    """The profile and latest posts, unless they have expired."""
    query = "SELECT record FROM account_texts WHERE subject_id = ? AND at BETWEEN ? AND ?"
    row = db.execute(query, (subject_id, now - life, now + life)).fetchone()
    return msgpack.decode(row[0], type=Account) if row else None


def labelled(db: Connection, source: str) -> list[Example]:
    """Accounts with a verdict of their own. A helpful bot is still a bot."""
    rows = db.execute(
        "SELECT subject_id, weight, features, verdict != 'dismissed'"
        " FROM cases CROSS JOIN accounts USING (subject_id)"
        " WHERE cases.source = ? AND verdict IS NOT NULL AND length(features) ORDER BY subject_id",
        (source,),
    )
    return [Example(id_, weight, features, bool(bot)) for id_, weight, features, bot in rows]


def unlabelled(db: Connection, source: str, limit: int) -> list[tuple[int, float]]:
    """The latest, each as its subject's id and its weight."""
    query = (
        "SELECT subject_id, weight FROM accounts WHERE source = ?"
        f" AND weight IS NOT NULL AND {_UNLABELLED} ORDER BY scored_at DESC LIMIT ?"
    )
    return db.execute(query, (source, limit)).fetchall()


def weighable(db: Connection, source: str, after_id: int, limit: int) -> list[Example]:
    rows = db.execute(
        "SELECT subject_id, weight, features, NULL FROM accounts WHERE subject_id > ?"
        " AND +source = ? AND weight IS NOT NULL AND NOT declared ORDER BY subject_id LIMIT ?",
        (after_id, source, limit),
    )
    return [Example(*row) for row in rows]


def reweigh(
    db: Connection, subject_id: int, weight: float, doubted: float | None, rules: Sequence[str]
) -> None:
    query = "UPDATE accounts SET weight = ?, doubted = ?, rules = ? WHERE subject_id = ?"
    db.execute(query, (weight, doubted, " ".join(rules), subject_id))


def recent_weights(db: Connection, source: str, limit: int) -> list[float]:
    query = "SELECT weight FROM accounts WHERE source = ? AND weight IS NOT NULL"
    return column(db, f"{query} ORDER BY scored_at DESC LIMIT ?", source, limit)


def expire_text(db: Connection, now: float, life: float) -> None:
    """Also what was fetched while the clock was far ahead, which would otherwise stay too long."""
    db.execute("DELETE FROM account_texts WHERE at <= ? OR at > ?", (now - life, now + life))
