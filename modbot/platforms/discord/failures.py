"""What Discord's refusals mean for delivery."""

from modbot.errors import CredentialError, ModbotError, NotFoundError, RejectedError, ServiceError

TIMEOUT_SECONDS = 30.0
UNKNOWN_MESSAGE = 10008
UNKNOWN_WEBHOOK = 10015
THREAD_IS_ARCHIVED = 50083
NEEDS_A_THREAD = 220001
# Sent with HTTP 400, but about the destination: every later message would meet them too.
_UNUSABLE_DESTINATION = {10003, 50008, 50027, 160005, 220003}
UNREADABLE = "Discord's reply is not data: it is in maintenance, or the URL is wrong."
NO_INTENT = (
    "No message is read: the Message Content intent is off. Open the Developer Portal, then your "
    "application's Bot page, turn it on under Privileged Gateway Intents, and restart modbot."
)
NO_TWO_FACTOR = (
    "the server requires two-factor sign-in to moderate, and the bot's owner has not turned it on"
)


class ArchivedError(CredentialError):
    """Nothing in the thread can be edited until somebody posts in it."""


def failure(status: int, code: int, fix: str, retry_after: float | None = None) -> ModbotError:
    """`code` is Discord's own, or 0. `fix` is what a person should do if access was refused."""
    detail = f"HTTP {status}, code {code}" if code else f"HTTP {status}"
    if status == 429:
        return ServiceError("Discord is rate-limiting us (HTTP 429).", retry_after)
    if status >= 500 or status == 408:
        return ServiceError(f"Discord is down ({detail}).", retry_after)
    if code == UNKNOWN_MESSAGE:
        return NotFoundError("The Discord message has been deleted.")
    if code == THREAD_IS_ARCHIVED:
        return ArchivedError("The Discord thread for alerts is closed. Open it again.")
    if code == NEEDS_A_THREAD:
        return CredentialError(
            "The webhook belongs to a forum, and names no thread to post in. Open a post there, add"
            " ?thread_id=<the post's id> to the webhook's URL, and restart."
        )
    if status in (400, 413) and code not in _UNUSABLE_DESTINATION:
        return RejectedError(f"Discord refused a message ({detail}).")
    return CredentialError(f"Discord refused access ({detail}). {fix}")
