"""Modmail commands, each carried out once however often it is read."""

from collections.abc import Sequence

from modbot.desk.core import Actor, Transaction
from modbot.desk.moderation import labels
from modbot.errors import ModbotError
from modbot.platforms.naming import parse_target
from modbot.platforms.reddit.modmail import Message
from modbot.store import cases, outbox, settings, subjects
from modbot.store.rows import column, insert
from modbot.targets import Target

_USAGE = (
    "Write !label <subject> <verdict> [note], as in !label reddit:name human. In a case's own "
    "conversation, leave the subject out."
)


def case_subject(tx: Transaction, channel: str, conversation: str) -> Target | None:
    case = cases.get(tx.db, outbox.case_of_message(tx.db, channel, conversation) or 0)
    return subjects.get(tx.db, case.subject_id).target if case else None


def label(tx: Transaction, actor: Actor, words: Sequence[str], here: Target | None) -> str:
    """Returns the answer; none where the case's own update, in this conversation, says it."""
    target = here
    if words and any(mark in words[0] for mark in ":/@"):
        target, words = parse_target(words[0]), words[1:]
    if target is None or not words:
        raise ModbotError(_USAGE)
    two_words = " ".join(words[:2]).lower() in ("not abuse", "helpful bot")
    written, note = " ".join(words[: 1 + two_words]), " ".join(words[1 + two_words :])
    if written.lower() == "undo":
        line = labels.undo(tx, actor, target)
    else:
        (line,) = labels.label(tx, actor, [target], labels.parse_verdict(written), note)
    return "" if target == here else line


def answer_to(tx: Transaction, message: Message) -> str | None:
    """None if the command is new; empty if nothing is left to send."""
    query = "SELECT answer FROM reddit_commands WHERE message_id = ?"
    return next(iter(column(tx.db, query, message.id)), None)


def save_answer(tx: Transaction, message: Message, answer: str = "") -> str:
    at = message.date.timestamp()
    insert(tx.db, "reddit_commands", "REPLACE", message_id=message.id, sent_at=at, answer=answer)
    return answer


def advance(tx: Transaction, key: str, position: float, horizon: float) -> None:
    """Messages from before `horizon` are never read again."""
    settings.put(tx.db, key, position)
    tx.db.execute("DELETE FROM reddit_commands WHERE sent_at < ?", (horizon,))
