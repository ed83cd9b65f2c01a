"""The texts that the bundled model learns from: real ones, and model-written ones in `written/`.

There, a line that starts with "#" gives the label and the family of the lines below it.
QUOTE stands for one of the file's scams.
"""

import gzip
import re
import tomllib
from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgspec

from modbot.detectors.accounts.record import Account
from modbot.detectors.messages.model import grams_of
from modbot.detectors.text.letters import UNSPACED
from modbot.detectors.text.reading import Reading, read
from modbot.training.messages.fit import PLAIN_WEIGHT, SPAM, Example

WRITTEN = "written"
CHATS = (
    *("spam-2026", "gaming-2025", "resale-2022", "telegram-2023"),
    *("yuzu-2024", "nous-2026", "minecraft-2024", "hard-ordinary"),
)
# Sets of people's posts, and how many are taken from each person.
PEOPLE = {"reddit/veterans-2023": 25, "x/train/botornot-2024-en": 20, "x/train/pan-2019-es": 8}
# These adverts were cut into sentences, many of them harmless alone.
CUT_UP, CUT_UP_WEIGHT = "resale-2022", 0.1
HALF_WORDS = 10
QUOTATIONS, THINNED_COPIES, WORDS_DROPPED = 8, 3, 0.3
# A written line's variants together count about as much as the line.
VARIANT_WEIGHT = 0.3

# What the words in capitals stand for. The model sees only a link's kind.
_ADDRESSES = {
    "LINK": "https://site.example",
    "PROGRAM": "https://github.com/a/b.rar",
    **dict.fromkeys(("INVITE", "TG"), "https://discord.gg/a"),
    **dict.fromkeys(("FORM", "REPO"), "https://forms.gle/a"),
    **dict.fromkeys(("VIDEO", "STREAM", "PROFILE", "TRADE", "STORE", "GIFT"), "https://s.team/a"),
    "SHORT": "https://bit.ly/a",
}
# Spam and honest talk alike end in these.
_ENDINGS = (
    *("LINK", "at LINK", "here LINK", "join at LINK", "INVITE", "FORM"),
    *("dm me", "message me if interested", "pm for info"),
)
_URL = re.compile(r"https?://\S+")
_ADDRESS = re.compile(rf"\b(?:{'|'.join(_ADDRESSES)})\b")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
_PIECE = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+\s*")


class Text(NamedTuple):
    source: str
    # Texts of one group, a template or an author, are held out together.
    group: str
    text: str
    label: str
    # The day on which its collector first had it, if known.
    day: str = ""


class _Row(msgspec.Struct):
    id: str
    text: str
    label: str
    template: str | None = None
    author: str | None = None
    first_seen: str | None = None


def real_texts(data: Path) -> Iterator[Text]:
    categories = tomllib.loads((files(__package__) / "categories.toml").read_text("utf-8"))
    for name in CHATS:
        labels = {n: label for label, numbers in categories.get(name, {}).items() for n in numbers}
        for line in _lines(data / "discord" / f"{name}.jsonl.gz"):
            row = msgspec.json.decode(line, type=_Row)
            if row.label == "scam":
                row.label = labels.get(int(re.findall(r"\d+", row.id)[-1]), "scam")
            group = row.template or row.author or row.id
            yield Text(name, group, row.text, row.label, row.first_seen or "")
    for name, most in PEOPLE.items():
        for line in _lines(data / f"{name}.jsonl.gz"):
            account = msgspec.json.decode(line, type=Account)
            for post in account.posts[:most] if account.label == "human" else ():
                text = post.text or ""
                # Every link on X is shortened, which says nothing of its author.
                text = _URL.sub("", text) if account.platform == "x" else text
                yield Text(name, account.id, text, "ordinary")


def written_texts() -> Iterator[Text]:
    for path in sorted((files(__package__) / "written").iterdir(), key=lambda path: path.name):
        yield from texts_in(path.read_text("utf-8"))


def texts_in(written: str) -> Iterator[Text]:
    random, label, scams = Random(0), "", list[str]()
    for line in written.splitlines():
        if line.startswith("# "):
            label = line[2:].partition(":")[0]
        elif "QUOTE" in line:
            for scam in random.sample(scams, QUOTATIONS):
                yield Text(WRITTEN, line, _filled(line).replace("QUOTE", scam), label)
        else:
            scams += [_filled(line)] * (label == "scam")
            yield Text(WRITTEN, line, _filled(line), label)


def examples_of(texts: Iterable[Text]) -> Iterator[Example]:
    for text in texts:
        for form in _forms(text) if text.label != "unclear" else ():
            reading = read(form)
            if len(reading.words) >= (1 if reading.leads_away else 8 if text.label in SPAM else 4):
                yield Example(grams_of(reading), text.label, _weight(text, form, reading))


def _weight(text: Text, form: str, reading: Reading) -> float:
    if text.source == WRITTEN:
        return 1 if form == text.text else VARIANT_WEIGHT
    if text.label in SPAM:
        return CUT_UP_WEIGHT if text.source == CUT_UP else 1
    return 1 if reading.leads_away else PLAIN_WEIGHT


def _forms(text: Text) -> Iterator[str]:
    """The text and parts of it, so that no one phrase, nor having a link, decides its label."""
    yield text.text
    if text.source == WRITTEN:
        random, pieces = Random(text.text), _PIECE.findall(text.text)
        for _ in range(THINNED_COPIES if "QUOTE" not in text.group else 0):
            yield "".join(x for x in pieces if "://" in x or random.random() > WORDS_DROPPED)
        bare = _URL.sub("", text.text)
        for ending in random.sample(_ENDINGS, 1 if text.label in SPAM else 2):
            yield _filled(f"{text.text if text.label == 'warning' else bare} {ending}")
    elif text.source in CHATS and len(sentences := _SENTENCE_END.split(text.text.strip())) >= 3:
        halves = sentences[: len(sentences) // 2], sentences[len(sentences) // 2 :]
        yield from (half for half in map(" ".join, halves) if len(half.split()) >= HALF_WORDS)


def _filled(line: str) -> str:
    return _ADDRESS.sub(lambda word: _ADDRESSES[word[0]], line)


def _lines(path: Path) -> list[bytes]:
    return gzip.decompress(path.read_bytes()).splitlines()
