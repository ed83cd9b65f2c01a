"""Meters that every process shares: calls, money and counts, by UTC day or minute."""

from sqlite3 import Connection


def used(db: Connection, period: str, meter: str) -> int:
    return meters(db, period).get(meter, 0)


def add(db: Connection, period: str, meter: str, amount: int) -> None:
    db.execute(
        "INSERT INTO usage (period, meter, amount) VALUES (?, ?, ?)"
        " ON CONFLICT DO UPDATE SET amount = amount + excluded.amount",
        (period, meter, amount),
    )


def meters(db: Connection, period: str) -> dict[str, int]:
    return dict(db.execute("SELECT meter, amount FROM usage WHERE period = ?", (period,)))


def everything(db: Connection) -> list[tuple[str, str, int]]:
    return db.execute("SELECT period, meter, amount FROM usage").fetchall()


def raise_to(db: Connection, amounts: list[tuple[str, str, int]]) -> None:
    db.executemany(
        "INSERT INTO usage (period, meter, amount) VALUES (?, ?, ?)"
        " ON CONFLICT DO UPDATE SET amount = max(amount, excluded.amount)",
        amounts,
    )
