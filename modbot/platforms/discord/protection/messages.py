"""Discord's messages as the detector takes them: all that a reader sees, and whose it is."""

from collections.abc import Iterable, Iterator

import discord

from modbot.detectors.messages.record import ChatMessage
from modbot.platforms.discord.protection.media import pictures_in

Part = discord.Message | discord.MessageSnapshot
Sender = discord.User | discord.Member

# Keys of an interaction's `authorizing_integration_owners`.
_INSTALLED_BY_SERVER, _INSTALLED_BY_USER = 0, 1


def sender_of(message: discord.Message) -> Sender | None:
    """None for the server's own apps and webhooks. A member's own app speaks for that member."""
    if not (message.author.bot or message.webhook_id):
        return message.author
    command = message.interaction_metadata
    owners = command._integration_owners if command else {}
    is_own = _INSTALLED_BY_USER in owners and _INSTALLED_BY_SERVER not in owners
    return command.user if command and is_own else None


def parts_of(message: discord.Message) -> list[Part]:
    """The message, and what it forwards."""
    return [message, *message.message_snapshots]


def own_embeds(part: Part) -> list[discord.Embed]:
    """Those that the sender wrote. A link's preview is the site's words, and may be "rich" too."""
    by_app = isinstance(part, discord.Message) and part.author.bot
    has_previews = "://" in part.content and not by_app
    rich = [embed for embed in part.embeds if embed.type in ("rich", None)]
    return [embed for embed in rich if not (embed.url and has_previews)]


def chat_message(
    message: discord.Message, server_id: int, member: Sender | None = None
) -> ChatMessage:
    """`member` is the sender, where they had to be looked up."""
    sender = member or sender_of(message)
    author = sender or message.author
    files = [attachment for part in parts_of(message) for attachment in part.attachments]
    parent = getattr(message.channel, "parent_id", None)
    return ChatMessage(
        "discord",
        str(message.id),
        "\n".join(filter(None, _texts(message))),
        author=str(author.id),
        channel=str(message.channel.id),
        parent_channel=str(parent) if parent else None,
        server=str(server_id),
        created_at=message.created_at,
        edited_at=message.edited_at,
        author_created_at=author.created_at,
        author_joined_at=getattr(author, "joined_at", None),
        attachments=len(files),
        attachment_sizes=[attachment.size for attachment in files],
        file_names=[attachment.filename for attachment in files],
        pictures=pictures_in(parts_of(message)),
        forwarded=bool(message.message_snapshots),
        author_name=author.display_name,
        by_app=sender is None,
    )


def _texts(message: discord.Message) -> Iterator[str | None]:
    # A forum post's first message has the id of its thread, whose name is the title.
    if message.id == message.channel.id:
        yield getattr(message.channel, "name", None)
    for part in parts_of(message):
        yield part.content
        for embed in own_embeds(part):
            yield _linked(embed.author.name, embed.author.url)
            yield from (_linked(embed.title, embed.url), embed.description)
            yield from (text for field in embed.fields for text in (field.name, field.value))
            yield embed.footer.text
        yield from _component_texts(getattr(part, "components", ()))
    if message.poll:
        yield from (message.poll.question, *(answer.text for answer in message.poll.answers))


def _component_texts(components: Iterable[object]) -> Iterator[str | None]:
    """An app can write its whole message as text blocks and link buttons, nested."""
    for each in components:
        yield getattr(each, "content", None)
        if isinstance(each, discord.Button):
            yield _linked(each.label, each.url)
        inner = [*getattr(each, "children", ()), getattr(each, "accessory", None)]
        yield from _component_texts(filter(None, inner))


def _linked(words: str | None, url: str | None) -> str | None:
    return f"[{words}]({url})" if words and url else words or url
