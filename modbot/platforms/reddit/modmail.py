"""A subreddit's modmail: conversations that only its moderators see."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from modbot.errors import CredentialError
from modbot.platforms.mending import readable
from modbot.platforms.reddit.client import RedditClient
from modbot.platforms.reddit.replies import ForbiddenError

T = TypeVar("T")
SUBJECT_LIMIT = 100
BODY_LIMIT = 10_000
PAGE = 100
# "all" leaves out the moderators' discussions and ban appeals.
STATES = ("mod", "all", "appeals")
_PATH = "api/mod/conversations/"

Id = Annotated[str, Meta(pattern=r"^\w{1,30}\Z")]


class Author(Struct):
    name: str = ""


class Message(Struct, rename="camel"):
    id: str
    date: datetime
    body_markdown: str = ""
    author: Author | None = None

    @property
    def author_name(self) -> str:
        return self.author.name if self.author else ""


class Conversation(Struct, frozen=True, rename="camel"):
    id: Id
    last_updated: datetime
    subject: str = ""
    is_internal: bool = False


class Thread(Struct):
    conversation: Conversation
    messages: dict[str, Any]


class _Page(Struct):
    conversations: dict[str, Any]


def _thread(reply: Any) -> Thread:
    # Reddit has used both spellings for the one conversation.
    if isinstance(reply, dict) and "conversation" not in reply:
        reply["conversation"] = reply.get("conversations")
    return msgspec.convert(reply, Thread)


def _conversations(reply: object) -> list[Conversation]:
    found = readable(msgspec.convert(reply, _Page).conversations.values(), Conversation)
    return sorted(found, key=lambda each: each.last_updated, reverse=True)


def _messages(reply: object) -> list[Message]:
    return sorted(readable(_thread(reply).messages.values(), Message), key=lambda each: each.date)


class Modmail:
    def __init__(self, client: RedditClient) -> None:
        self._client = client

    async def start(self, subject: str, body: str) -> str:
        """With no recipient, a conversation is a discussion among moderators. Returns its id."""
        form = {"srName": self._client.subreddit, "subject": subject, "body": body}
        thread = await self._call(_PATH, _thread, form | {"isAuthorHidden": False})
        return thread.conversation.id

    async def reply(self, conversation: str, body: str) -> None:
        """A private note, which a user who is party to the conversation does not see."""
        form = {"body": body, "isAuthorHidden": False, "isInternal": True}
        await self._call(_PATH + conversation, _thread, form)

    async def messages(self, conversation: str) -> list[Message]:
        """Oldest first."""
        return await self._call(_PATH + conversation, _messages)

    async def own_messages(self, conversation: str) -> list[str]:
        me = self._client.settings.username.lower()
        messages = await self.messages(conversation)
        return [each.body_markdown for each in messages if each.author_name.lower() == me]

    async def recent(self, state: str, after: str | None = None) -> list[Conversation]:
        """Up to 100, last updated first."""
        query = {"entity": self._client.subreddit, "sort": "recent", "limit": PAGE}
        return await self._call(_PATH, _conversations, None, state=state, after=after, **query)

    async def _call(
        self, path: str, read: Callable[[Any], T], form: dict[str, Any] | None = None, **params: Any
    ) -> T:
        try:
            return await self._client.call(path, read, form, **params)
        except ForbiddenError:
            await self._client.own_name()
            raise CredentialError(
                f"Reddit denied access to the modmail of r/{self._client.subreddit}. Make "
                'reddit.username a moderator with the "Manage Mod Mail" permission.'
            ) from None
