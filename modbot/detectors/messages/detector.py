"""Judging a chat's messages one at a time, with a few minutes' memory."""

import re
from functools import partial
from typing import Any

from msgspec import Struct, structs

from modbot.detectors.campaigns.memory import Memory
from modbot.detectors.campaigns.push import Push
from modbot.detectors.campaigns.tracker import CampaignTracker, Joined
from modbot.detectors.messages.context import Community, Context
from modbot.detectors.messages.policy import decide
from modbot.detectors.messages.pushing import push_of
from modbot.detectors.messages.recent import Recent, Sent
from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.messages.result import SURE, Fact, MessageResult
from modbot.detectors.messages.signals import gather
from modbot.detectors.messages.signals.listed import without_allowed
from modbot.detectors.messages.speakers import Speakers
from modbot.units import MINUTE

HELD_SECONDS = 15 * MINUTE
# The same scam after a longer pause is a new campaign, which the moderators must hear of.
LULL_SECONDS = 30 * MINUTE
_WORD = re.compile(r"\b[^\W\d]{3,}\b")


class Finding(Struct):
    """A message that has a category, and why."""

    message: ChatMessage
    at: float
    result: MessageResult
    push: Push[ChatMessage] | None = None
    campaign: str | None = None


class MessageDetector:
    def __init__(self, community: Community) -> None:
        self.community = community
        self.campaigns: CampaignTracker[ChatMessage] = CampaignTracker(HELD_SECONDS, LULL_SECONDS)
        self.speakers = Speakers()
        self._recent = Recent()

    def weigh(self, message: ChatMessage) -> MessageResult:
        """What it would make of one message. Nothing is remembered."""
        return weigh(self._context(message))

    def judge(self, message: ChatMessage) -> list[Finding]:
        """Nothing for an ordinary message. One that completes a pattern brings in earlier ones."""
        if message.by_app:
            return []
        post = self._context(message)
        result = weigh(post)
        sent = Sent(message, post.at, post.reading, result.response if result.category else None)
        self._recent.add(sent, list(post.recent))
        self.speakers.count(message, post.speaker)
        push = push_of(message, message.author, post, result) if message.author else None
        findings = []
        if result.category:
            findings = [*self._earlier(post, result), Finding(message, post.at, result, push)]
        for join in self.campaigns.add(push) if push and post.at else ():
            member = join.push
            joined = as_member(join, member.origin, self.community)
            findings.append(Finding(member.origin, member.at, joined, member, join.campaign))
        return findings

    def expire(self, now: float) -> None:
        """Let go of old messages, where no new one comes to displace them."""
        self._recent.expire(now)
        self.campaigns.expire(now)

    def _context(self, message: ChatMessage) -> Context:
        post = context_of(message, self.community, self.campaigns.memory)
        post.speaker, post.counted_for = self.speakers.of(message), post.at - self.speakers.since
        recent = self._recent.beside(message, post.at)
        post.recent = [sent for sent in recent if sent.message.id not in post.memory.settled]
        post.posted = partial(self.campaigns.posted, at=post.at)
        return post

    def _earlier(self, post: Context, result: MessageResult) -> list[Finding]:
        findings = []
        for sent in (s for fact in post.facts if fact.reason in result.reasons for s in fact.also):
            # Its own pictures may be deleted before they are read.
            tells_more = post.message.pictures and result.points > sent.points
            is_news = sent.response != result.response or tells_more
            if sent.response is None or (result.flagged and is_news):
                sent.response, sent.points = result.response, result.points
                own = structs.replace(result, id=sent.message.id)
                findings.append(Finding(sent.message, sent.at, own))
        return findings


def context_of(message: ChatMessage, community: Community, memory: Memory) -> Context:
    text = "\n".join([message.text, *filter(None, map(_words_in, message.file_names))])
    reading = without_allowed(community.read(text), community)
    return Context(message, reading, moment_of(message), community, memory)


def _words_in(file_name: str) -> str:
    """Nothing for a name that a device or a script made up, such as IMG_2031.png."""
    name = (file_name.rpartition(".")[0] or file_name).replace("_", " ")
    return name if len(_WORD.findall(name)) > 1 else ""


def weigh(post: Context) -> MessageResult:
    gather(post)
    return decide(post.message, post.facts, post.excuses, post.community.settings)


def as_member(join: Joined[Any], message: ChatMessage, own: Community) -> MessageResult:
    """The result of a post that is part of a campaign."""
    row = join.pattern
    fact = Fact(row.rule, SURE, join.reason, row.category, row.sure, "conduct")
    result = decide(message, [fact, *join.push.facts], join.push.excuses, own.settings)
    result.kind = row.kind
    result.reasons = tuple(dict.fromkeys((fact.reason, *result.reasons)))
    return result


def moment_of(message: ChatMessage) -> float:
    """An edited message dates from its edit. 0 where the time is unknown."""
    moment = message.edited_at or message.created_at
    return moment.timestamp() if moment else 0.0
