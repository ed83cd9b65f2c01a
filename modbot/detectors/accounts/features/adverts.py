"""Whether one post advertises, or only points to help."""

import re
from functools import lru_cache
from itertools import dropwhile
from typing import NamedTuple

from msgspec.structs import replace

from modbot.detectors.accounts.conventions import LINK_WRAPPER
from modbot.detectors.accounts.features.timeline import shorten
from modbot.detectors.accounts.record import Post

_WRAPPED = re.compile(rf"://{re.escape(LINK_WRAPPER)}/\w+")


class Gist(NamedTuple):
    # Of its words without numbers, which scripts vary.
    marks: bytes
    letters: int
    # Somebody with many well-wishers answers them all alike.
    is_courtesy: bool
    # Whether it links to a reference, and whether it sends the reader anywhere else.
    refers: bool
    leads_away: bool
    # Whether it offers something, and says where else to go for it.
    is_pitch: bool


def is_pitch(post: Post) -> bool:
    return gist(post.text or "").is_pitch


def gist(text: str) -> Gist:
    """Copies differ in whom they address and in how each link is wrapped, so they are read once."""
    body = " ".join(dropwhile(lambda word: word[0] == "@", shorten(text).split()))
    return _gist(_WRAPPED.sub(f"://{LINK_WRAPPER}/a", body))


@lru_cache(maxsize=256)
def _gist(body: str) -> Gist:
    # Few accounts' posts are read this closely, and the text layer takes long to load.
    from modbot.detectors.text.likeness import marks_of
    from modbot.detectors.text.reading import read
    from modbot.detectors.text.sites import known_sites, within
    from modbot.detectors.text.words import holds

    seen, sites = read(body), known_sites()
    teaches = holds("lessons", seen.words)
    videos = [link for link in seen.links if teaches and within(link.host, sites.video)]
    others = [link for link in seen.links if not within(link.host, sites.reference)]
    # A free guide is no offer.
    words = [
        word
        for place, word in enumerate(seen.words)
        if word != "free" or not (videos or holds("lessons", seen.words[place : place + 3]))
    ]
    offers = replace(seen, words=words).offers or holds("services", words)
    elsewhere = len(others) - (0 if offers else len(videos))
    leads_away = bool(elsewhere or seen.mentions or seen.asks_for_contact)
    wording = [word for word in seen.words if word.isalpha()]
    kind = holds("thanks", wording) or (not leads_away and holds("wishes", wording))
    return Gist(
        *(marks_of(wording), sum(map(len, wording)), kind),
        *(elsewhere < len(seen.links), leads_away, offers and leads_away),
    )
