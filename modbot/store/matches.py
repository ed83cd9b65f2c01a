"""Stored matches, the ids already counted, and the distribution of scores."""

import json
import math
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from sqlite3 import Connection
from typing import Any

from msgspec import Struct, convert, msgpack
from msgspec.structs import astuple, replace

from modbot.detectors.matches.record import Match, Player
from modbot.detectors.matches.result import MatchResult
from modbot.store.rows import AMONG, array, column, insert

_BITS = 63
LOWEST_BUCKET = -300
# What most bodies hold, which halves their size. Stored ones need it: it can never change.
_COMMON = (
    b" minutes; 5 is usual. That player had 1 kill and 1 assist; their teammates averaged 4 deaths."
    b" (Radiant) died  times in  (Dire) \xa6feeder\xa7flagged\xa5turbo"
    b"\x83\xa5match\x8a\xa8match_id\xcf\0\0\0\1\xa7players\x90\xadmatch_seq_num\xcf\0\0\0\1"
    b"\xaastart_time\xce\xa8duration\xcd\xabradiant_win\xc2\xa9game_mode\x16\xaalobby_type\0"
    b"\xadhuman_players\n\xa8leagueid\0\xa6result\x8a\xa8match_id\xa6status\xa6normal"
    b"\xa5score\xcb\xc0\xadlog10_density\xcb\xc0\xa4kind\xa8culprits\x91\xa7reasons\x92"
    b"\xa4mode\xa6normal\xa7blatant\xc2\xa5marks\x91\x92\xa7columns\x8a"
    b"\xabplayer_slot\x9a\0\1\2\3\4\xcc\x80\xcc\x81\xcc\x82\xcc\x83\xcc\x84\xa7hero_id\x9a"
    b"\xabteam_number\x9a\0\0\0\0\0\1\1\1\1\1\xa9team_slot\x9a\0\1\2\3\4\0\1\2\3\4"
    b"\xadleaver_status\x9a\0\0\0\0\0\0\0\0\0\0\xacgold_per_min\x9a\xaaxp_per_min\x9a"
    b"\xa5kills\x9a\xa6deaths\x9a\xa7assists\x9a\xa9last_hits\x9a\xabhero_damage\x9a\xcd"
)


class StoredMatch(Struct):
    match: Match
    result: MatchResult


class _Packed(Struct):
    match: Match
    result: MatchResult
    # The players by column, which names each field once and not ten times.
    columns: dict[str, list[Any]]


def uncounted(db: Connection, match_ids: Sequence[int]) -> set[int]:
    query = f"SELECT block, bits FROM counted_matches WHERE block {AMONG}"
    blocks = dict(db.execute(query, (array(match_id // _BITS for match_id in match_ids),)))
    return {id_ for id_ in match_ids if not blocks.get(id_ // _BITS, 0) >> id_ % _BITS & 1}


def mark_counted(db: Connection, match_ids: Iterable[int], now: float) -> None:
    # One statement, not one for each id: every statement gives up the interpreter lock.
    db.execute(
        "INSERT INTO counted_matches (block, bits, at)"
        f" SELECT value / {_BITS}, sum(DISTINCT 1 << value % {_BITS}), ?"
        " FROM json_each(?) GROUP BY 1"
        " ON CONFLICT DO UPDATE SET bits = bits | excluded.bits, at = excluded.at",
        (now, array(match_ids)),
    )


def put(db: Connection, match: Match, result: MatchResult, now: float, sampled: bool) -> None:
    """Account ids stay out: only evidence ties a match to a person, and only to a culprit."""
    columns = dict(
        zip(Player.__struct_fields__, zip(*map(astuple, match.players), strict=True), strict=True)
    )
    kept = {
        name: list(values)
        for name, values in columns.items()
        if name != "account_id" and set(values) != {None}
    }
    packed = msgpack.encode(_Packed(replace(match, players=[]), result, kept))
    # A small window, since setting up a large one costs more than the packing.
    packer = zlib.compressobj(wbits=11, memLevel=4, zdict=_COMMON)
    body = packer.compress(packed) + packer.flush()
    row = {"at": now, "score": result.score, "sampled": sampled, "body": body}
    insert(db, "matches", "REPLACE", id=match.match_id, **row)


def _unpack(body: bytes) -> StoredMatch:
    packed = msgpack.decode(zlib.decompressobj(zdict=_COMMON).decompress(body), type=_Packed)
    rows = zip(*packed.columns.values(), strict=True)
    players = convert([dict(zip(packed.columns, row, strict=True)) for row in rows], list[Player])
    return StoredMatch(replace(packed.match, players=players), packed.result)


def get(db: Connection, match_id: int) -> StoredMatch | None:
    row = db.execute("SELECT body FROM matches WHERE id = ?", (match_id,)).fetchone()
    return _unpack(row[0]) if row else None


def sample(db: Connection) -> Iterator[Match]:
    for (body,) in db.execute("SELECT body FROM matches WHERE sampled = 1 ORDER BY at, id"):
        yield _unpack(body).match


def unflagged_sample(db: Connection, cutoff: float, limit: int) -> list[int]:
    query = "SELECT id FROM matches WHERE sampled = 1 AND score >= ? ORDER BY at DESC LIMIT ?"
    return column(db, query, cutoff, limit)


def tally(db: Connection, day: str, scores: Iterable[float]) -> None:
    buckets = Counter(map(math.floor, scores))
    for far_out in [bucket for bucket in buckets if bucket < LOWEST_BUCKET]:
        buckets[LOWEST_BUCKET] += buckets.pop(far_out)
    db.execute(
        "INSERT INTO match_scores (day, bucket, matches)"
        " SELECT ?, CAST(key AS INTEGER), value FROM json_each(?)"
        " WHERE true ON CONFLICT DO UPDATE SET matches = matches + excluded.matches",
        (day, json.dumps(buckets)),
    )


def histogram(db: Connection, since_day: str) -> dict[int, int]:
    """Matches by the whole number at or below their score."""
    query = "SELECT bucket, sum(matches) FROM match_scores WHERE day >= ? GROUP BY bucket"
    return dict(db.execute(query, (since_day,)))
