"""Turning a flagged post into evidence, on any platform."""

import re
from typing import Any
from zlib import crc32

from modbot.desk.cases.reconciling import verdict_on
from modbot.desk.core import EVIDENCE_LIFE, Transaction
from modbot.detectors.campaigns.push import Push
from modbot.detectors.messages.model import grams_of
from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.messages.result import MessageResult
from modbot.detectors.messages.signals.wording import MIN_WORDS
from modbot.detectors.text.reading import Reading
from modbot.store import evidence, subjects
from modbot.store.evidence import CERTAIN, Evidence
from modbot.store.scams import cited, pushes
from modbot.store.scams.cited import Cite
from modbot.text import plain

# A message in the community's own server, whose words are kept. Others' posts are only linked to.
Said = ChatMessage | None
MOST_KEPT = 1000
# What would make a link or a ping of it: "://", the dot in a domain, the sign before a name.
_LIVE = re.compile(r":(?=[/\\])|(?<=\w)[.。](?=[^\W\d]{2})|@")


def keep(tx: Transaction, post: Cite, push: Push[Any], reading: Reading) -> None:
    """With the wording model's input, so that a verdict can teach it."""
    teaches = len(reading.words) >= (2 if reading.leads_away else MIN_WORDS)
    grams = grams_of(reading).astype("<u4").tobytes() if teaches else None
    pushes.put(tx.db, post, push, push.at + EVIDENCE_LIFE)
    pushes.cite(tx.db, post, None, grams, push.at + EVIDENCE_LIFE)


def cite_post(
    tx: Transaction, post: Cite, at: float, result: MessageResult, score: float, said: Said = None
) -> list[Evidence]:
    """Returns the evidence if it is new, or stronger than when the post was last judged."""
    detail = evidence.detail(result.reasons, _link("Message", post), result.rules)
    ref = f"message:{post.channel}/{post.post}"
    item = Evidence(post.subject_id, ref, result.category or "scam", at, score, detail=detail)
    return _add(tx, item, said)


def cite_member(
    tx: Transaction, post: Cite, at: float, result: MessageResult, campaign: str, said: Said = None
) -> list[Evidence]:
    """Returns the evidence if it is new."""
    subject = subjects.get(tx.db, post.subject_id)
    # A confirmed account must not draw others into a ring that is already decided.
    alone = verdict_on(tx, subject) == "confirmed"
    ref = f"campaign:{campaign}" + f":{subject.id}" * alone
    pushes.cite(tx.db, post, campaign, None, at + EVIDENCE_LIFE)
    detail = evidence.detail(result.reasons, _link("Post", post), result.rules)
    item = Evidence(subject.id, ref, result.kind or "campaign", at, CERTAIN, detail=detail)
    return _add(tx, item, said)


def cite_impostor(
    tx: Transaction, subject_id: int, name: str, reason: str, at: float
) -> list[Evidence]:
    """Returns the evidence if it is new. A name that moderators have dismissed stays dismissed."""
    ref = f"impostor:{subject_id}:{crc32(name.encode(errors='replace'))}"
    detail = evidence.detail([reason], rules=["impostor"])
    item = Evidence(subject_id, ref, "impostor", at, CERTAIN, detail=detail)
    return [item] * evidence.add(tx.db, item)


def _add(tx: Transaction, item: Evidence, said: Said) -> list[Evidence]:
    is_new = evidence.add(tx.db, item) or cited.strengthen(tx.db, item)
    if said:
        shown = " ".join(picture.words for picture in said.pictures)
        cited.add_words(tx.db, item, _inert(" ".join([said.text, *said.file_names])), _inert(shown))
    return [item] * is_new


def _inert(text: str) -> str:
    return _LIVE.sub(lambda sign: f"[{sign[0]}]", plain(" ".join(text.split()), MOST_KEPT))


def _link(label: str, post: Cite) -> list[tuple[str, str]]:
    return [(label, post.url)] if post.url else []
