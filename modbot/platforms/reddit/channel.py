"""Delivery to modmail: a conversation for each case.

Reddit drops no repeats and edits no modmail, so every message ends in a mark, and the
conversation is read before anything is added to it.
"""

from collections.abc import Sequence
from zlib import crc32

from modbot.config.schema import Config
from modbot.desk.reports.report import Report
from modbot.platforms import registry
from modbot.platforms.capabilities import Chat
from modbot.platforms.channel import Channel
from modbot.platforms.reddit import markdown
from modbot.platforms.reddit.modmail import BODY_LIMIT, SUBJECT_LIMIT, Modmail
from modbot.text import plain

# What is left of a message once its footer is in.
ROOM = BODY_LIMIT - 300


class ModmailChannel(Channel):
    name = "modmail"
    takes_notices = True

    def __init__(self, modmail: Modmail, config: Config) -> None:
        self._modmail = modmail
        # A chat's cases are for its own moderators, who have the buttons there.
        self.elsewhere = frozenset(it.name for it in registry.having(Chat) if it.is_on(config))

    def accepts(self, report: Report) -> bool:
        return report.source not in self.elsewhere

    async def post(self, report: Report, nonce: str) -> str:
        words = "`!label abuse` or `!label not-abuse`"
        if registry.platform(report.source).dismissal_sticks:
            words = "`!label bot`, `!label human` or `!label helpful-bot`"
        body = markdown.fitted(markdown.report_blocks(report), ROOM)
        # A bot may have repeats here besides the few posts that its case links to.
        cites = report.kind == "bot" or (report.acts and report.acts.removable)
        removes = report.source == "reddit" and cites
        words += ". To take its posts down, reply `!remove`" if removes else ""
        body += f"\n\nTo decide, reply {words}.{_footer(nonce, _state(report))}"
        tag = f" (case {report.case_id})"
        title = _title(f"{report.headline}: {report.subject}", tag)
        return await self._file_under(title, f" {report.subject}{tag}", body, nonce)

    async def edit(self, ref: str, report: Report) -> None:
        """A new message notifies, so only a change of standing is worth one."""
        said = await self._modmail.own_messages(ref)
        latest = next((body for body in reversed(said) if "^(modbot state-" in body), "")
        if _state(report) not in latest:
            became_ring = report.subject.startswith("ring:") and report.status == "open"
            blocks = markdown.report_blocks(report) if became_ring else [markdown.standing(report)]
            await self._modmail.reply(ref, markdown.fitted(blocks, ROOM) + _footer(_state(report)))

    async def reply(self, ref: str, report: Report, text: str, nonce: str) -> None:
        await self.say(ref, [markdown.inert(text), *markdown.report_blocks(report)], nonce)

    async def notice(self, title: str, text: str, nonce: str) -> None:
        subject = _title(f"modbot: {title}")
        body = markdown.fitted(markdown.text_blocks(text), ROOM) + _footer(nonce)
        await self._file_under(subject, subject, body, nonce)

    async def retract(self, ref: str) -> None:
        """Reddit has no way to delete modmail."""

    async def say(self, conversation: str, blocks: Sequence[str], nonce: str) -> None:
        await self._add_once(conversation, markdown.fitted(blocks, ROOM) + _footer(nonce), nonce)

    async def _file_under(self, title: str, ending: str, body: str, nonce: str) -> str:
        for conversation in await self._modmail.recent("mod"):
            known = conversation.subject == title or conversation.subject.endswith(ending)
            if known and conversation.is_internal:
                await self._add_once(conversation.id, body, nonce)
                return conversation.id
        return await self._modmail.start(title, body)

    async def _add_once(self, conversation: str, body: str, nonce: str) -> None:
        said = await self._modmail.own_messages(conversation)
        if not any(f"^(modbot {nonce})" in each for each in said):
            await self._modmail.reply(conversation, body)


def _title(text: str, tag: str = "") -> str:
    start = plain(text).encode()[: SUBJECT_LIMIT - len(tag)]
    return start.decode(errors="ignore").strip() + tag


def _state(report: Report) -> str:
    return f"state-{crc32(ascii((report.subject, report.standing)).encode()):08x}"


def _footer(*marks: str) -> str:
    return "\n\n" + " ".join(f"^(modbot {mark})" for mark in marks)
