"""Text that a site or a tool put in a post's place. Its author did not write it."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from modbot.detectors.accounts.conventions import (
    FILLER_HOSTS,
    OVERWRITING_TOOLS,
    POST,
    REFUGES,
    SITE,
)
from modbot.detectors.accounts.features.adverts import is_pitch
from modbot.detectors.accounts.features.prose import MIX, SHIFT, SLOTS
from modbot.detectors.accounts.record import Post
from modbot.detectors.rules import Rule
from modbot.units import DAY

PLACEHOLDER = Rule("accounts", "placeholder", "Removal notices and overwritten posts are not read.")
# What stands in brackets on pages that are shown in other languages.
_ABROAD = ("gelöscht", "entfernt", "supprimé", "eliminado", "excluído", "rimosso", "eliminato")
# Every pattern below needs one of these, and looking for them is far quicker.
_HINTS = (
    *("remov", "delet", "redact", "overwr", "withheld", "available", "no longer", "edited"),
    *("anonymi", "wiped", "erased", "scrub", "purged", "nuke", "violated", "suspended"),
    *("unable to view", "replaced", *_ABROAD, *REFUGES[3:-1].split("|")),
)
_HINT_BYTES = tuple(hint.encode("ascii", "replace") for hint in _HINTS)
# By a hash of four bytes: whether a hint may open with them.
_OPENS = np.zeros(SLOTS, bool)
_OPENS[np.frombuffer(b"".join(hint[:4] for hint in _HINT_BYTES), "<u4") * MIX >> SHIFT] = True
_GONE = (
    "(?:removed|deleted|redacted|overwritten|edited|anonymi[sz]ed"
    "|wiped|erased|scrubbed|purged|nuked)"
)
_BY = f"(?:{SITE}|(?:the |a )?(?:user|author|moderators?|mods?|admins?|automod\\w*|{POST} author))"
# A notice fills a whole line.
_NOTICE = re.compile(
    rf"\[ ?(?:(?:this )?{POST} (?:was |has been |is )?)?"
    rf"(?:removed|deleted|redacted|withheld|unavailable|overwritten|{'|'.join(_ABROAD)})\b[^\]]*\]"
    rf"|(?:{POST} )?(?:removed|deleted|redacted|overwritten)(?: by {_BY})?"
    rf"|removed by {SITE} (?:in response to|on account of|for|due to|because) .*"
    rf"|(?:sorry, )?this {POST} (?:was|has been) (?:removed|deleted)"
    rf"(?: by (?:{_BY}(?: of r/\w+)?|{SITE}.s? [\w -]+|the person who originally posted it))?"
    rf"|(?:this )?(?:{POST}|media|account)(?: from @\w+)? (?:has been |is |was )?withheld\b.*"
    r"|@\w+.s account (?:has been withheld|is temporarily unavailable)\b.*"
    rf"|this (?:{POST}|media) is (?:unavailable|not available|no longer available)"
    r"(?: (?:in your|because|due to) .*)?"
    rf"|this {POST} (?:is from (?:a suspended account|an account that no longer exists)"
    rf"|violated the {SITE} rules\b.*)|you.re unable to view this {POST} because .*"
    r"|this (?:media|image|video) has been (?:disabled|removed) in response to .*"
    r"|0\.\d+|what is this\?"
)
_TRIMMINGS = re.compile(r"^(?:rt @\w+: )?[\s*_^>#(]*|(?:[\s*_^.)]|learn more|\x01)*$")
_TOOL = rf"\b(?:{OVERWRITING_TOOLS})\b"
_LINE = r"^[^\w\n]{0,20}"
# A tool's signature makes filler of the whole post.
_SIGNATURE = re.compile(
    rf"(?:\b(?:this|the|original|my) (?:\w+ )?{POST}s?\b[^\n?]{{0,120}}?"
    rf"|\bmass |{_LINE}(?:{POST} )?|-- ?)"
    rf"\b{_GONE}\b[^\n.?]{{0,60}}? (?:with|using|by|via|through) (?:the |r/)?{_TOOL}(?!\?)"
    rf"|{_TOOL} (?:was used to (?:\w+ )?(?:delete|remove|wipe|erase|overwrite)|(?:has )?{_GONE})"
    rf" (?:this|it|the)\b"
    rf"|{_LINE}(?:this )?{POST} (?:has been |was |is )?(?:\w+ and )?"
    rf"(?:automatically |mass )?{_GONE}"
    r"[^\n?]{0,80}?(?:\b(?:script|tool|extension)\b|privacy)",
    re.MULTILINE,
)
_PROTEST = re.compile(
    rf"^\W*(?:(?:this|my|all my) )?(?:\w+ )?(?:{POST}s? )?(?:ha(?:s|ve) been |was |were )?{_GONE}\b"
    rf"[^\n?]{{0,60}}?\b(?:in protest|to protest|(?:due to|because of|in response to|over) "
    rf"(?:{SITE}|the api))"
)
# An author's own notice opens by saying what became of the post, and then gives one of these.
_WIPED = re.compile(
    rf"\W*(?:[^\n.!?]{{0,80}}[.!,:] )?(?:(?:(?:this|my|all(?: of)? my|the|original) (?:\w+ )?)?"
    rf"{POST}s? (?:ha(?:s|ve) been |was |were |is )?(?:{_GONE}|replaced)"
    rf"|{_GONE} (?:by|because|due to|so|to|for)"
    rf"|i(?:.ve|.m| have| am)? (?:\w+ ){{0,2}}?(?:{_GONE}|replaced?|(?:overwr[io]t|delet|remov)\w+)"
    rf" (?:all )?(?:of )?(?:my|this) (?:\w+ )?(?:{POST}s?|history))\b"
)
_MOTIVE = re.compile(
    r"\bby (?:its|the|their) (?:original )?(?:author|owner|user|poster)\b|\b(?:protest\w*|api"
    rf"|privacy|llms?|(?:third|3rd).party apps?|spez|{REFUGES}|(?:leaving|left|quit\w*) {SITE}"
    r"|(?:train|feed|scrap|sell|sold)\w*\b[^\n.]{0,40}\b(?:ai|data)|ai (?:train|scrap|compan)\w*)\b"
)
# No protest tells its readers where to buy.
_SELLS = re.compile(r"\b(?:buy|order|cheap\w*|discount|claim|promo)\b[^\n.!?]{0,60}https?://")
_FAREWELL = re.compile(
    r"\b(?:i(?:.ve|.m| have| am)?|(?:user|account) has) (?:moved|moving|migrated|left|leaving|gone)"
    rf"\b[^\n?]{{0,80}}\b{REFUGES}\b"
)
# This many posts that were changed to one text, this long after they were made, were overwritten.
_MASS_EDIT, _MUCH_LATER = 3, DAY
_LINK = re.compile(r"https?://([^\s/)\]]*)[^\s)\]]*")
_LABELLED_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*\)")
_FILLER_HOST = re.compile(FILLER_HOSTS)
_LONGEST = 3000


def own_words(text: str) -> str:
    """The text without notices, such as a title whose body was removed. Empty if none is left."""
    if len(text) > _LONGEST or not any(map(text.lower().__contains__, _HINTS)):
        return text
    if _is_filler(text.lower()):
        return ""
    lines = text.split("\n")
    kept = [line for line in lines if not _is_notice(line.lower())]
    return text if len(kept) == len(lines) else "\n".join(kept).strip()


def own_posts(posts: Sequence[Post]) -> Sequence[Post]:
    """The posts that their author wrote, without notices."""
    if not PLACEHOLDER:
        return posts
    kept = _without_mass_edits(posts) if any(p.edited_at for p in posts) else list(posts)
    texts = [post.text or "" for post in kept]
    for number in sorted(_hinting(texts), reverse=True):
        if (words := own_words(texts[number])) != texts[number]:
            kept[number : number + 1] = [replace(kept[number], text=words)] if words else []
    return kept


def _without_mass_edits(posts: Sequence[Post]) -> list[Post]:
    """Whatever the words and the language, unless they advertise."""
    late = Counter(
        post.text
        for post in posts
        if post.edited_at
        and post.created_at
        and post.edited_at.timestamp() - post.created_at.timestamp() > _MUCH_LATER
    )
    edits = [text for text, times in late.items() if text and times >= _MASS_EDIT]
    filler = {text for text in edits if _MOTIVE.search(text.lower()) or not is_pitch(Post(text))}
    return [post for post in posts if post.text not in filler]


def _hinting(texts: list[str]) -> set[int]:
    """The numbers of the few texts that hold a hint, found in one pass over them all."""
    # A byte for each character keeps the positions true.
    data = "".join([*texts, "   "]).encode("ascii", "replace").lower()
    runs: NDArray[np.uint32] = np.ndarray(len(data) - 3, "<u4", data, strides=(1,))
    likely = np.flatnonzero(_OPENS.take(runs * MIX >> SHIFT)).tolist()
    if not (places := [place for place in likely if data.startswith(_HINT_BYTES, place)]):
        return set()
    return set(np.searchsorted(np.cumsum(list(map(len, texts))), places, "right").tolist())


def _plain(lowered: str) -> str:
    unlinked = _LINK.sub("\x01", _LABELLED_LINK.sub(r"\1", lowered.replace("\\", "")))
    return unlinked.replace("^", "").replace("*", "")


def _is_notice(line: str) -> bool:
    return len(line) < 400 and bool(_NOTICE.fullmatch(_TRIMMINGS.sub("", _plain(line))))


def _is_filler(lowered: str) -> bool:
    plain = _plain(lowered)
    if _SELLS.search(lowered):
        return False
    if _PROTEST.search(plain):
        return True
    explained = _WIPED.match(plain) and _MOTIVE.search(lowered) and "?" not in plain
    if (explained or _FAREWELL.search(plain)) and not _may_advertise(lowered):
        return True
    # A signature pasted under an advert's link hides nothing.
    return bool(_SIGNATURE.search(plain)) and all(map(_FILLER_HOST.search, _LINK.findall(lowered)))


def _may_advertise(lowered: str) -> bool:
    """A notice pasted beside an advert or a stranger's link hides nothing."""
    if re.search(r"\b(?:protest|api\b)", lowered):
        # These speak of profits and free labour, and link to the news.
        return False
    rest = " ".join(word for word in lowered.split() if not _FILLER_HOST.search(word))
    return "://" in rest or is_pitch(Post(rest))
