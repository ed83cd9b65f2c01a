"""`!check`, `!label`, `!remove` and `!help` in modmail, for the subreddit's moderators alone."""

import logging
import re

from modbot.desk.core import Actor, Desk, Transaction
from modbot.desk.moderation import acting, checking
from modbot.desk.operations import gaps, health
from modbot.errors import ModbotError, NotFoundError, RejectedError, ServiceError, StoreError
from modbot.platforms.reddit import command_log, intake, markdown, removing
from modbot.platforms.reddit.channel import ROOM, ModmailChannel
from modbot.platforms.reddit.client import RedditClient
from modbot.platforms.reddit.modmail import PAGE, STATES, Conversation, Message, Modmail
from modbot.platforms.setbacks import Setbacks, cause_of
from modbot.targets import Target
from modbot.units import MINUTE

log = logging.getLogger(__name__)

_COMMAND = re.compile(r"\s*`?\\?!([a-z]{2,20})\b(.*)", re.IGNORECASE)
# Reddit's editor escapes punctuation, and wraps what is pasted in a link.
_ESCAPED = re.compile(r"\\(\W|_)")
_LINKED = re.compile(r"\[[^\[\]]*\]\((https?://[^\s()]+)\)")
# How far behind its position each round reads, and so how old a command may be on a first start.
_OVERLAP = 10 * MINUTE
_RETRY_CHECK = MINUTE
_MAX_PAGES = 10
_HELP = """In a case's own conversation, the subject can be left out.

- `!check <subject or link>` looks an account, a post or a match up.
- `!label <subject> <verdict> [note]` gives a verdict: bot, human, helpful-bot or undo.
- `!remove <subject>` removes, as spam, the posts that its case cites.
- `!help` shows this."""
# More than a check gets in the minute for which it is retried.
_TRIES = 6


class ModmailCommands:
    def __init__(self, desk: Desk, client: RedditClient) -> None:
        self._desk = desk
        self._client = client
        self._modmail = Modmail(client)
        self._channel = ModmailChannel(self._modmail, desk.config)
        self._key = f"reddit r/{client.subreddit.lower()} modmail"
        self._read: set[Conversation] = set()
        self._setbacks = Setbacks(_TRIES)

    async def step(self) -> float:
        started = self._desk.clock()
        position = await self._desk.read(intake.cursor, self._key)
        if position is None:
            position = started
            await self._desk.write(command_log.advance, self._key, position, 0)
        since = position - _OVERLAP
        updated = {each for state in STATES for each in await self._updated(state, since)}
        for conversation in sorted(updated, key=lambda each: each.last_updated):
            if conversation not in self._read:
                try:
                    await self._serve(conversation, since)
                except Exception as error:
                    if not self._setbacks.gives_up(conversation.id, error):
                        raise
                    text = f"Commands in one modmail conversation were left. {cause_of(error)}"
                    await self._desk.write(gaps.note, "modmail conversation", text)
                self._setbacks.forget(conversation.id)
                self._read.add(conversation)
        self._read.intersection_update(updated)
        # By Reddit's clock, but never past the start of this round, when the lists were read.
        newest = min(started, max((each.last_updated.timestamp() for each in updated), default=0))
        if newest > position:
            await self._desk.write(command_log.advance, self._key, newest, since)
        await removing.remove_some(self._desk, self._client)
        await self._tell_of_removals()
        return self._client.poll_seconds

    async def _tell_of_removals(self) -> None:
        for number, conversation, words in await self._desk.read(removing.untold):
            try:
                await self._channel.say(conversation, [markdown.inert(words)], f"removal-{number}")
            except (NotFoundError, RejectedError):
                await self._desk.write(health.notify, "A removal on Reddit has finished", words)
            await self._desk.write(removing.mark_told, number)

    async def _updated(self, state: str, since: float) -> list[Conversation]:
        found: list[Conversation] = []
        for _ in range(_MAX_PAGES):
            page = await self._modmail.recent(state, found[-1].id if found else None)
            fresh = [each for each in page if each.last_updated.timestamp() >= since]
            found += fresh
            if len(fresh) < PAGE:
                break
        return found

    async def _serve(self, conversation: Conversation, since: float) -> None:
        try:
            messages = await self._modmail.messages(conversation.id)
        except NotFoundError:
            return
        moderators = None
        for message in messages:
            command = _COMMAND.match(message.body_markdown)
            if message.date.timestamp() < since or not command:
                continue
            answer = await self._desk.read(command_log.answer_to, message)
            if answer is None:
                # Asked afresh, so that a removed moderator loses the commands at once.
                moderators = moderators or await self._client.members("moderators")
                if message.author_name.lower() in moderators:
                    answer = await self._carry_out(conversation, message, command)
                else:
                    await self._desk.write(command_log.save_answer, message)
            if answer:
                await self._send(conversation, message, answer)

    async def _send(self, conversation: Conversation, message: Message, answer: str) -> None:
        try:
            await self._channel.say(conversation.id, [answer], f"answer-{message.id}")
        except RejectedError as error:
            log.warning("An answer in modmail was dropped. %s", error)
        await self._desk.write(command_log.save_answer, message)

    async def _carry_out(
        self, conversation: Conversation, message: Message, command: re.Match[str]
    ) -> str:
        name, actor = command[1].lower(), Actor(f"u/{message.author_name}", "reddit")
        argument = _ESCAPED.sub(r"\1", _LINKED.sub(r"\1", command[2])).replace("`", "").strip()
        here = await self._desk.read(command_log.case_subject, self._channel.name, conversation.id)

        def label(tx: Transaction) -> str:
            line = command_log.label(tx, actor, argument.split(), here)
            return command_log.save_answer(tx, message, line and markdown.code(line))

        try:
            if name == "label":
                return await self._desk.write(label)
            if name == "remove":
                answer = await self._remove(conversation, message, actor, argument, here)
            elif name == "check":
                answer = await self._check(argument, here)
            elif name == "help":
                answer = _HELP
            else:
                answer = f"modbot has no command `!{command[1]}`, so it did nothing. {_HELP}"
        except ModbotError as error:
            # A fault that may pass is waited out, briefly: later commands wait behind it.
            is_recent = self._desk.clock() - message.date.timestamp() < _RETRY_CHECK
            if (type(error) is ServiceError and is_recent) or isinstance(error, StoreError):
                raise
            answer = markdown.inert(str(error))
        return await self._desk.write(command_log.save_answer, message, answer)

    async def _remove(
        self,
        conversation: Conversation,
        message: Message,
        actor: Actor,
        written: str,
        here: Target | None,
    ) -> str:
        target = await checking.named(self._desk, written) if written else here
        if target is None:
            raise ModbotError("Write !remove and a subject, as in !remove reddit:name.")
        if not await self._client.may_remove(message.author_name):
            raise ModbotError('You need the "Manage Posts & Comments" permission for that.')

        repeats = await removing.repeated_posts(self._desk, self._client, target)

        def order(tx: Transaction) -> int:
            number = removing.order_removal(tx, actor, target, repeats, conversation.id)
            # Saved with the order, so that a restart does not give it twice.
            command_log.save_answer(tx, message, markdown.inert(removing.standing(tx, number)))
            return number

        def answer(tx: Transaction, number: int) -> str:
            if acting.outcome(tx, number)[0]:
                removing.mark_told(tx, number)
            words = markdown.inert(removing.standing(tx, number))
            return command_log.save_answer(tx, message, words)

        number = await self._desk.write(order)
        await removing.remove_some(self._desk, self._client)
        return await self._desk.write(answer, number)

    async def _check(self, written: str, here: Target | None) -> str:
        target = checking.choose(self._desk, written) if written else here
        if target is None:
            raise ModbotError("Write !check and a subject or its link, as in !check reddit:name.")
        report = await checking.check(self._desk, target)
        return markdown.fitted(markdown.report_blocks(report), ROOM - 100)
