"""What a response to a category of message would have done."""

from modbot.desk.core import Transaction
from modbot.store.scams import noted
from modbot.units import DAY, count


def preview(tx: Transaction, category: str, response: str) -> str:
    messages, members, sure, cleared = noted.tally(tx.db, category, tx.now - 7 * DAY)
    if not messages:
        return "In the last week no message had this category, so it would have done nothing."
    posts = f"{count(messages, 'message')} by {count(members, 'member')}"
    done = {
        "ignore": f"ignored {posts}",
        "digest": f"listed {posts} in the digest",
        "alert": f"alerted on {posts}",
        "contain": f"alerted on {posts}, and contained {sure:,} of those members",
    }[response]
    wrong = f" You dismissed {cleared:,} of them." * bool(cleared and response == "contain")
    return f"In the last week it would have {done}.{wrong}"
