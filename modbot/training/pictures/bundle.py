"""Rebuilds the bundled model: `python -m modbot.training.pictures.bundle DATA OUT`."""

import gzip
import json
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from modbot.detectors.pictures.model import BUCKETS, PictureModel, runs_of
from modbot.files.pictures import read_picture
from modbot.files.reader import read_messages
from modbot.model_files.pictures import save_picture_model

CHATS = ("yuzu-2024", "nous-2026", "minecraft-2024", "hard-ordinary")
PER_CHAT = 500
# A crop or a skim shows only some of a picture's lines.
PARTS, SHARE_SHOWN = 3, 0.6
MIN_LETTERS = 40

# A row of the pictures' index, with the picture's `words`.
Row = dict[str, Any]

# The profile above a forged post is the real person's.
_PROFILE = re.compile(r".*(?:Replies|Highlights)", re.DOTALL)
_HERE = files("modbot.training.pictures")


def index(data: Path) -> list[Row]:
    with gzip.open(data / "pictures/index.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]


def fit(rows: Sequence[Row], data: Path) -> PictureModel:
    texts, labels, weights = zip(*_examples(rows, data), strict=True)
    runs, worths = zip(*map(runs_of, texts), strict=True)
    sizes = [len(each) for each in runs]
    places = np.array([np.repeat(range(len(runs)), sizes), np.concatenate(runs)], np.int32)
    table = csr_matrix((np.repeat(worths, sizes), tuple(places)), (len(runs), BUCKETS))
    fitted = LogisticRegression(C=30, solver="liblinear").fit(table, labels, weights)
    return PictureModel(fitted.coef_[0].astype(np.float32), float(fitted.intercept_[0]))


def _examples(rows: Sequence[Row], data: Path) -> Iterator[tuple[str, bool, float]]:
    """Words, whether they are a scam's, and their weight."""
    chance, copies = random.Random(0), Counter(row["near_dup"] for row in rows)
    talk = []
    for name in CHATS:
        said = [m.text[:600] for m in read_messages([data / f"discord/{name}.jsonl.gz"])]
        talk += chance.choices([text for text in said if len(text) > 80], k=PER_CHAT)
    yield from ((text, False, 0.5) for text in talk)
    yield from ((words, True, 1) for words in _written("scams.txt"))
    pictures = [(words, False, 2.0) for words in _written("ordinary.txt")]
    for row in rows:
        words, is_scam, weight = row["words"], row["label"] == "scam", 1 / copies[row["near_dup"]]
        # A capture of a chat is a report, and a chart of earnings says nothing by itself.
        is_mute = "chat_captures" in row["file"] or row["family"] == "earnings-proof"
        if not is_scam or (len(words) > MIN_LETTERS and not is_mute):
            pictures.append((words, is_scam, weight))
        if is_scam and (profile := _PROFILE.match(words)):
            pictures.append((f"{profile[0]}\n{chance.choice(talk)}", False, weight))
    for words, is_scam, weight in pictures:
        yield words, is_scam, weight
        for _ in range(PARTS):
            part = "\n".join(line for line in words.splitlines() if chance.random() < SHARE_SHOWN)
            yield part, is_scam, weight / PARTS


def _written(name: str) -> list[str]:
    _, *lines = (_HERE / name).read_text("utf-8").splitlines()
    return [line.replace(" | ", "\n") for line in lines]


def main(data: Path, out: Path) -> None:
    rows = index(data)
    for row in rows:
        picture = (data / "pictures" / row["file"]).read_bytes()
        row["words"] = read_picture("", picture, lambda _: True).words
    save_picture_model(fit(rows, data), out, (_HERE / "card.md").read_text("utf-8"))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
