"""The outbox, as a channel sees it."""

import hashlib
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct, msgpack

from modbot.desk.core import Transaction
from modbot.desk.reports.building import case_report
from modbot.desk.reports.report import Report
from modbot.store import cases, outbox, settings, usage
from modbot.store.outbox import Posted
from modbot.units import DAY, utc_day


class Delivery(Struct):
    kind: Literal["alert", "edit", "reply", "notice", "retract", "amend"]
    item_id: int = 0
    # The same on every attempt, for services that drop repeats. 24 characters.
    nonce: str = ""
    title: str = ""
    text: str = ""
    # Of a notice that is only for that source's moderators.
    source: str | None = None
    report: Report | None = None
    # The case's latest alert in this channel, or the message to retract or amend.
    message: Posted | None = None

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(msgpack.encode(self.report)).hexdigest()[:16]


def register(tx: Transaction, channels: Sequence[str]) -> None:
    outbox.register(tx.db, channels, tx.now - DAY)


def next_delivery(tx: Transaction, channel: str) -> Delivery | None:
    if message := outbox.next_retraction(tx.db, channel):
        return Delivery("retract", message=message)
    if sent := outbox.next_outdated_notice(tx.db, channel):
        message = Posted(sent.id, sent.ref, "")
        return Delivery("amend", title=sent.title, text=sent.text, message=message)
    item = outbox.next_item(tx.db, channel)
    if item is None:
        return None
    nonce = hashlib.sha256(f"{channel} {item.id} {item.at}".encode()).hexdigest()[:24]
    delivery = Delivery(item.kind, item.id, nonce, item.title, item.text, item.source)
    if item.case_id:
        delivery.message = outbox.alert_message(tx.db, channel, item.case_id)
        # A channel for watched accounts passed over the alert if the watch came later.
        if item.kind == "reply" and delivery.message is None:
            delivery.kind = "alert"
        # Most cases never alerted, so their edits need no report.
        if delivery.message or delivery.kind == "alert":
            delivery.report = case_report(tx, item.case_id)
        if delivery.report and item.kind == "reply" and delivery.kind == "alert":
            delivery.report.reasons.insert(0, item.text)
    return delivery


def delivered(tx: Transaction, channel: str, delivery: Delivery, posted: str | None) -> None:
    """`posted` is the channel's reference to a new message: empty if it cannot be edited."""
    if delivery.message and delivery.kind == "retract":
        outbox.remove_message(tx.db, delivery.message.id)
        return
    if delivery.message and delivery.kind == "amend":
        outbox.mark_notice_current(tx.db, delivery.message.id, delivery.text)
        return
    if delivery.kind == "notice" and posted is not None:
        outbox.add_notice(tx.db, channel, posted or None, delivery.item_id, delivery.text)
    elif delivery.report and posted:
        kind: outbox.Kind = "reply" if delivery.kind == "reply" else "alert"
        outbox.add_message(
            tx.db, channel, delivery.report.case_id, kind, posted, delivery.fingerprint
        )
    elif delivery.message and delivery.kind == "edit":
        outbox.set_fingerprint(tx.db, delivery.message.id, delivery.fingerprint)
    outbox.advance(tx.db, channel, delivery.item_id)


def rejected(tx: Transaction, channel: str, delivery: Delivery) -> None:
    """Give up on one message, so that the rest get through. The digest then lists its case."""
    usage.add(tx.db, utc_day(tx.now), "failed sends", 1)
    case = cases.get(tx.db, delivery.report.case_id or 0) if delivery.report else None
    if case and delivery.kind == "alert":
        settings.put(tx.db, "undelivered", [*settings.get(tx.db, "undelivered", []), case.id])
    delivered(tx, channel, delivery, None)


def answered_in_public(tx: Transaction, channel: str, ref: str, report: Report) -> None:
    """Kept like a notice, so that forgetting anyone in it replaces the answer."""
    rows = report.scoreboard.rows if report.scoreboard else []
    others = [each.subject for each in report.accounts] + [row.subject for row in rows]
    named = ", ".join(dict.fromkeys(filter(None, [report.subject, *others])))
    outbox.add_answer(tx.db, channel, ref, "This answer was withdrawn", f"It named {named}.")


def leave_to_digest(tx: Transaction, case_id: int) -> None:
    settings.put(tx.db, "passed over", [*settings.get(tx.db, "passed over", []), case_id])
