"""Simulated stores of any size for the console's benchmark.

A few cases go through the real intake, and SQL multiplies them: a million rows would take too long.
"""

import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from modbot.desk.core import open_desk
from modbot.desk.intake.accounts import take_accounts
from modbot.desk.intake.matches import take_matches
from modbot.home import Home
from modbot.platforms.registry import default_config
from modbot.simulation.accounts import AccountSimulator
from modbot.simulation.matches import MatchSimulator

EVIDENCE_A_CASE = 10
RING = "ring:1"

# `i` numbers the cases, and `a`, `b` and `c` are unrelated shares that depend on it.
_PLAN = """
CREATE TEMP TABLE plan AS
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < :cases * 1.2),
drawn AS (
    SELECT i, i * 618034 % 1000003 / 1000003.0 AS a, i * 414214 % 1000003 / 1000003.0 AS b,
        i * 732051 % 1000003 / 1000003.0 AS c,
        CASE WHEN i % 20 < 12 THEN 'dota' WHEN i % 20 < 17 THEN 'x' ELSE 'reddit' END AS source
    FROM n
)
SELECT i + 1000 AS id, i <= :cases AS accused, source, :now - a * 29 * 86400 AS at, b,
    iif(source = 'dota', 100000000 + i * 7919, printf('sim_%x', i * 7919)) AS name,
    -- A fifth as many again are near misses, which a looser setting brings in.
    iif(source = 'dota', iif(i <= :cases, -100.1 - 60 * b * b, -99.9 + 9 * b),
        iif(i <= :cases, -2.3 - 5 * b, -2.1 + 4 * b)) AS score,
    CASE WHEN c < 0.8 THEN 'open' WHEN c < 0.85 THEN 'confirmed' WHEN c < 0.9 THEN 'dismissed'
        ELSE 'expired' END AS status
FROM drawn
"""
_MATCH = "(SELECT body FROM matches WHERE id = 1)"
_MULTIPLY = (
    """INSERT INTO subjects (id, prefix, key, name, source, seen, tipping, accused_at)
    SELECT id, source, name, name, source, 10, iif(status IN ('open', 'confirmed') OR NOT accused,
        score, NULL), at FROM plan""",
    """INSERT INTO cases SELECT NULL, id, source, at, at, status,
        iif(source = 'dota', iif(id % 3, 'feeder', 'stomp'), 'bot'), 'Simulated', 1 + 9 * b,
        3 + id % 8, id % 97 = 0, iif(status IN ('confirmed', 'dismissed'), status, NULL), 'dana',
        at, 0, 'digest', 0, source || ':' || name || '  ', 0 FROM plan WHERE accused""",
    # In order of time, as a bot writes it, so that one subject's rows lie far apart.
    f"""INSERT INTO evidence (subject_id, ref, kind, at, score, position, slot, cleared_by)
    SELECT plan.id, iif(source = 'dota', 'match:', 'seen:') || (plan.id * 10 + turn.key),
        iif(source = 'dota', 'feeder', 'bot'), at - (9 - turn.key) * 3600, score, turn.key + 1, 0,
        iif(source = 'dota' AND status = 'dismissed', 1, NULL)
    FROM json_each('{list(range(EVIDENCE_A_CASE))}') AS turn CROSS JOIN plan WHERE accused""",
    f"""INSERT INTO matches SELECT id * 10 + 9, at, score, 0, {_MATCH}
    FROM plan WHERE accused AND source = 'dota'""",
    """INSERT INTO accounts (subject_id, source, scored_at, weight, declared, reasons, features)
    SELECT id, plan.source, :now - 3600 * b, -score, 0, reasons, features
    FROM plan CROSS JOIN (SELECT * FROM accounts LIMIT 2) AS model ON model.source = plan.source""",
    """INSERT INTO account_texts SELECT id, :now, (SELECT record FROM account_texts LIMIT 1)
    FROM plan WHERE source != 'dota'""",
    """INSERT INTO history (at, actor, via, action, subject_id, detail, note)
    SELECT at, 'dana', 'discord', 'label', id, status, '' FROM plan
    WHERE accused AND status IN ('confirmed', 'dismissed')""",
)
_PROLONG_RING = (
    """WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < :more)
    INSERT INTO evidence (subject_id, ref, kind, at, score, position, slot)
    SELECT subject_id, 'match:' || (50000000 + i), kind, :now - (:more - i) * 400, score, i + 9,
        slot FROM n CROSS JOIN evidence WHERE ref = 'match:2'""",
    """INSERT INTO matches SELECT 50000000 + :more, at, score, 0, body FROM matches WHERE id = 2""",
    """UPDATE cases SET occurrences = occurrences + :more WHERE kind = 'funnel'""",
)


async def build(folder: Path, cases: int, ring_matches: int) -> Home:
    home, matches, accounts = Home(folder), MatchSimulator(1), AccountSimulator(1)
    page = [matches.abuse("feeder", 1, [1])]
    page += [matches.abuse("funnel", id_, list(range(11, 21))) for id_ in (2, 3, 4)]
    page += [matches.ordinary(id_) for id_ in range(100, 600)]
    now = datetime.now(UTC)
    async with open_desk(home, default_config()) as desk:
        await desk.write(take_matches, page, unfiltered=True)
        bots = [accounts.bot(platform, "sim_spam", now=now) for platform in ("x", "reddit")]
        await desk.write(take_accounts, bots)
    values = {"cases": cases, "now": time.time(), "more": ring_matches}
    with closing(sqlite3.connect(home.database)) as db, db:
        db.execute("PRAGMA cache_size = -500000")
        for statement in (_PLAN, *_MULTIPLY, *_PROLONG_RING):
            db.execute(statement, values)
    return home
