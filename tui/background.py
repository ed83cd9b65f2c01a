"""Work that goes on while the keys are free."""

from collections.abc import Callable, Coroutine
from typing import Any

from textual.dom import DOMNode
from textual.worker import Worker

# The group of workers that change something, and return whether they did.
CHANGES = "changes"


def start(
    owner: DOMNode, work: Callable[[], Coroutine[Any, Any, object]], group: str = "default"
) -> Worker[object]:
    """It is cancelled when its owner goes."""
    return owner.run_worker(work, group=group)
