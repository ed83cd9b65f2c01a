"""The texts that the bundled model learns from."""

import gzip
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgspec

from modbot.detectors.accounts.record import Account
from modbot.detectors.messages.model import grams_of
from modbot.detectors.text.reading import read
from modbot.detectors.text.sites import known_sites
from modbot.errors import ModbotError
from modbot.simulation.chat_lines import HONEST, SCAMS, written
from modbot.training.messages.fit import Example

WORDINGS = 24
SCAM_WEIGHT = 4.0
# Comments without a link or a request teach little, so few are taken from each author.
PLAIN_COMMENTS = 6


class Text(NamedTuple):
    source: str
    # Texts of one group, a template or an author, are held out together.
    group: str
    text: str
    is_scam: bool
    weight: float = 1.0


class _Row(msgspec.Struct):
    id: str
    text: str
    label: str
    template: str | None = None
    author: str | None = None


def real_texts(data: Path) -> Iterator[Text]:
    for name in ("gaming-2025", "resale-2022", "yuzu-2024"):
        for line in _lines(data / "discord" / f"{name}.jsonl.gz"):
            row = msgspec.json.decode(line, type=_Row)
            # These adverts were cut into sentences, many of them harmless alone.
            weight = 0.3 if name == "resale-2022" and row.label == "scam" else 1.0
            group = row.template or row.author or row.id
            yield Text(name, group, row.text, row.label == "scam", weight)
    for line in _lines(data / "reddit" / "veterans-2023.jsonl.gz"):
        account = msgspec.json.decode(line, type=Account)
        for place, post in enumerate(account.posts):
            if post.text and (place < PLAIN_COMMENTS or read(post.text, known_sites()).leads_away):
                yield Text("veterans-2023", account.id, post.text[:600], False)


def invented_texts(seed: int = 0) -> Iterator[Text]:
    random = Random(seed)
    for is_scam, patterns, weight in ((True, SCAMS, 0.2), (False, HONEST, 0.4)):
        for pattern in patterns:
            for _ in range(WORDINGS):
                yield Text("invented", pattern, written(pattern, random), is_scam, weight)


def examples_of(texts: Iterable[Text]) -> list[Example]:
    """Each distinct text once."""
    examples: dict[bytes, Example] = {}
    for text in texts:
        reading = read(text.text, known_sites())
        if len(reading.words) >= 2:
            grams = grams_of(reading)
            weight = text.weight * (SCAM_WEIGHT if text.is_scam or reading.leads_away else 1)
            examples.setdefault(grams.tobytes(), Example(grams, text.is_scam, weight))
    return list(examples.values())


def _lines(path: Path) -> list[bytes]:
    try:
        return gzip.decompress(path.read_bytes()).splitlines()
    except OSError as error:
        raise ModbotError(f"Cannot read {path}: {error.strerror or error}.") from error
