"""What delivery asks of a channel."""

from typing import Protocol

from modbot.desk.reports.report import Report


class Channel(Protocol):
    """One place that reports go to.

    Methods raise `ServiceError` to be tried again, `CredentialError` when a person has to act,
    and `RejectedError` to give up on one message. A `ref` is the channel's own name for a message.
    """

    # Stable across restarts: it keys the channel's place in the outbox. Never holds a secret.
    name: str
    takes_notices: bool
    # The sources whose moderators are not its readers.
    elsewhere: frozenset[str] = frozenset()

    def accepts(self, report: Report) -> bool: ...

    def leaves_to_digest(self, report: Report) -> bool:
        """Whether an alert that it does not accept reaches its readers in no other way."""
        return False

    async def post(self, report: Report, nonce: str) -> str: ...

    async def edit(self, ref: str, report: Report) -> None:
        """Raises `NotFoundError` if the message is gone."""

    async def reply(self, ref: str, report: Report, text: str, nonce: str) -> str | None: ...

    async def notice(self, title: str, text: str, nonce: str) -> str | None:
        """`text` is plain, and may have many lines. Returns a ref if it can be amended."""

    async def amend(self, ref: str, title: str, text: str) -> None:
        """Replace a notice."""
        return

    async def retract(self, ref: str) -> None: ...
