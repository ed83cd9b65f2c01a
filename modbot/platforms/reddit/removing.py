"""Removing the posts that a case cites."""

import re
from collections.abc import Sequence

from modbot.desk.core import Actor, Desk, Transaction
from modbot.desk.moderation import acting
from modbot.desk.moderation.steps import bot_links
from modbot.detectors.accounts.features.posts import originals, posts_read
from modbot.detectors.accounts.features.scripts import scripted
from modbot.errors import NotFoundError, RejectedError, ServiceError
from modbot.platforms.reddit.client import RedditClient
from modbot.platforms.reddit.replies import ForbiddenError
from modbot.platforms.setbacks import Setbacks
from modbot.store import settings, subjects
from modbot.store.scams import actions
from modbot.targets import Target

# Each removal is a call, and polling must keep its share of them.
_A_ROUND = 25
# The setting that holds, by order, the conversation in which it was given.
_UNTOLD = "reddit removals"
_FULLNAME = re.compile(r"t[13]_\w{1,13}")


def _setbacks(_: Desk) -> Setbacks:
    return Setbacks(tries=5)


async def repeated_posts(desk: Desk, client: RedditClient, target: Target) -> list[str]:
    """Links to all that a bot has lately posted from its script. Its case links only a few."""

    def is_bot(tx: Transaction) -> bool:
        subject = subjects.find(tx.db, target)
        return subject is not None and bot_links(tx, "reddit", subject.id) is not None

    if target.prefix != "reddit" or not await desk.read(is_bot):
        return []
    own = originals(posts_read(await client.account(target.name)))
    return [post.permalink for post in scripted(own) if post.permalink]


def order_removal(
    tx: Transaction, actor: Actor, target: Target, repeats: Sequence[str], conversation: str
) -> int:
    subject = subjects.find(tx.db, target)
    if subject is None or subject.source != "reddit":
        raise NotFoundError(f"{target} has no case on Reddit.")
    number = acting.remove_posts(tx, actor, subject, repeats=repeats)
    settings.put(tx.db, _UNTOLD, settings.get(tx.db, _UNTOLD, {}) | {str(number): conversation})
    return number


def untold(tx: Transaction) -> list[tuple[int, str, str]]:
    """Finished orders whose end is still to be told: the number, the conversation and the words."""
    orders = [(int(key), where) for key, where in settings.get(tx.db, _UNTOLD, {}).items()]
    return [(n, where, standing(tx, n)) for n, where in orders if acting.outcome(tx, n)[0]]


def standing(tx: Transaction, number: int) -> str:
    """How an order stands, and whose posts it is about."""
    subject_id = actions.ordered_by(tx.db, number)[2] if actions.of_entry(tx.db, number) else None
    named = f"{subjects.get(tx.db, subject_id).target}: " if subject_id else ""
    return named + acting.outcome(tx, number)[1]


def mark_told(tx: Transaction, number: int) -> None:
    orders = settings.get(tx.db, _UNTOLD, {})
    orders.pop(str(number), None)
    settings.put(tx.db, _UNTOLD, orders or None)


async def remove_some(desk: Desk, client: RedditClient) -> None:
    most = max(1, min(_A_ROUND, client.spare_calls))
    for step, _, _ in await desk.read(acting.next_steps, "reddit", most):
        try:
            failure = await _remove(client, step.post)
        except ServiceError as error:
            if not desk.shared(_setbacks).gives_up(step.id, error):
                raise
            failure = "Reddit kept failing"
        desk.shared(_setbacks).forget(step.id)
        await desk.write(acting.finish_steps, [step], failure)


async def _remove(client: RedditClient, post: str) -> str:
    if not _FULLNAME.fullmatch(post):
        return "they have no Reddit id"
    try:
        await client.call("api/remove/", lambda _: None, {"id": post, "spam": True})
    except ForbiddenError:
        return 'the bot lacks the "Manage Posts & Comments" permission there'
    except (NotFoundError, RejectedError):
        return "Reddit no longer has them, or refused"
    return ""
