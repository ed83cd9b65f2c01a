"""Changes that moderators make to the protection's config keys, with no restart.

A list keeps the entries of the config file, less those taken off. Any other key keeps a
moderator's value until somebody changes that key in the file.
"""

import json
from typing import Any

from modbot.config.schema import Config
from modbot.desk.core import Actor, Transaction
from modbot.errors import ModbotError
from modbot.store import history, settings
from modbot.store.scams import noted
from modbot.units import DAY, count

_KEY = "protection"
_MOST_ENTRIES = 100


def config(tx: Transaction) -> Config:
    """The config, with their changes."""
    changed = tx.config
    for key, change in settings.get(tx.db, _KEY, {}).items():
        table, name = key.split(".")
        written = _value(tx.config, key)
        if isinstance(written, tuple):
            kept = [entry for entry in written if entry not in change["removed"]]
            value = tuple(dict.fromkeys(kept + change["added"]))
        else:
            value = change["value"] if change["written"] == written else written
        changed = changed.changed(table, **{name: value})
    return changed


def change(
    tx: Transaction,
    actor: Actor,
    key: str,
    value: str | int,
    words: str,
    remove: bool = False,
    batch: int | None = None,
) -> str:
    """Set "table.key", or put the value on its list or take it off. `words` say so in the log.

    Changes of one `batch` are undone together.
    """
    now, written = _value(config(tx), key), _value(tx.config, key)
    if isinstance(now, tuple):
        wanted = [entry for entry in now if entry != value] + [value] * (not remove)
        if len(wanted) > max(len(now), _MOST_ENTRIES):
            raise ModbotError(f"That list is full at {_MOST_ENTRIES} entries. Remove one first.")
        is_so = set(wanted) == set(now)
        new: dict[str, Any] = {
            "added": [entry for entry in wanted if entry not in written],
            "removed": [entry for entry in written if entry not in wanted],
        }
    else:
        value = (0 if value == now else now) if remove else value
        is_so, new = value == now, {"written": written, "value": value}
    if is_so:
        return "That is so already, and nothing was changed."
    before = [key, _put(tx, key, new)]
    history.add(tx.db, tx.now, actor, "protect", detail=words, before=before, batch=batch)
    return f"{words}."


def new_batch(tx: Transaction) -> int:
    return 1 + sum(entry.id for entry in history.latest(tx.db, 1))


def undo(tx: Transaction, actor: Actor) -> str:
    standing = history.of_action(tx.db, "protect", None)
    if not standing:
        raise ModbotError("No change to the protection is left to take back.")
    last = [e for e in standing if e is standing[0] or (e.batch and e.batch == standing[0].batch)]
    for entry in last:
        _put(tx, *json.loads(entry.before or ""))
        history.mark_undone(tx.db, entry.id)
        history.add(tx.db, tx.now, actor, "undo", detail=f"{entry.detail}, by {entry.actor}")
    return " ".join(f'Took back "{entry.detail}".' for entry in last)


def preview(tx: Transaction, category: str, response: str) -> str:
    """What that response to the category would have done."""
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


def _value(of: Config, key: str) -> Any:
    table, name = key.split(".")
    return getattr(of.tables[table], name)


def _put(tx: Transaction, key: str, change: object) -> object:
    """Returns the change that it replaces."""
    changes = settings.get(tx.db, _KEY, {})
    before = changes.pop(key, None)
    settings.put(tx.db, _KEY, changes | ({key: change} if change else {}))
    return before
