"""Pictures judged alone, by models that saw neither them nor their near copies.

Scams first seen before March 2026 are fitted, and later ones tested. Each quarter of the ordinary
pictures' sources is left out in turn. It takes about half an hour of CPU.
"""

import re
from importlib.resources import files
from pathlib import Path

import numpy as np
import pdqhash
from PIL import Image

from benchmarks.data import DATA
from benchmarks.pictures.readings import both_ways, bright, cached, dark_photo, edited, stock_words
from modbot.detectors.messages.context import Community
from modbot.detectors.messages.detector import MessageDetector
from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.messages.settings import Settings
from modbot.detectors.messages.signals.picture import is_suspect
from modbot.detectors.pictures.record import Picture
from modbot.model_files.messages import load_wording_model
from modbot.training.pictures.bundle import fit, index

LATER, FOLDS = "2026-03", 4
PDQ_DISTANCE = 31
# Model-written, from the earlier scams. Any two flag a picture.
KEYWORDS = (
    "casino|promo ?code|withdraw|bonus|crypto|usdt|giving away|rakeback|claim|reward|telegram"
)


def split():
    """The sets to test, and for each of their pictures the community that judges it."""
    rows = index(DATA)
    read = cached("plain", rows, both_ways)
    rows = [row | read[row["file"]] for row in rows]
    earlier = [row for row in rows if row["label"] == "scam" and row["first_seen"] < LATER]
    seen = {row["near_dup"] for row in earlier}
    later = [row for row in rows if row["label"] == "scam" and row["near_dup"] not in seen]
    ordinary = [row for row in rows if row["label"] == "ordinary"]
    sources = sorted({row["source_repo"] for row in ordinary})
    wording = load_wording_model(Path(str(files("modbot.models") / "messages")))
    for fold in range(FOLDS):
        left_out = sources[fold::FOLDS]
        fitted = fit(earlier + [r for r in ordinary if r["source_repo"] not in left_out], DATA)
        community = Community(wording, Settings(), fitted)
        for row in rows:
            if row["source_repo"] in left_out or "community" not in row:
                row["community"] = community
    sets = {
        "Later casino scams": [row for row in later if "casino" in row["file"]],
        "Later scams of other families": [
            row for row in later if "other" in row["file"] and row["family"] != "earnings-proof"
        ],
        "Ordinary": ordinary,
        "Screenshots of scams": [row for row in rows if "chat_captures" in row["file"]],
    }
    return earlier, sets


def judged(row):
    community = row["community"]
    words = row["words"] if is_suspect(row["skim"], community) else row["skim"]
    picture = Picture(row["file"], words, tuple(row["codes"]))
    message = ChatMessage("discord", row["file"], "", attachments=1, pictures=[picture])
    return MessageDetector(community).weigh(message)


def pdq(row):
    return pdqhash.compute(np.asarray(Image.open(DATA / "pictures" / row["file"]).convert("RGB")))[
        0
    ]


def main():
    earlier, sets = split()
    known = np.array([pdq(row) for row in earlier if "chat_captures" not in row["file"]])
    print("| Flagged | Of | modbot | PDQ | Stock OCR and keywords |\n|---|--:|--:|--:|--:|")
    for name, rows in sets.items():
        stock = cached("stock", rows, stock_words)
        own = sum(judged(row).flagged for row in rows)
        hashed = sum((known != pdq(row)).sum(axis=1).min() <= PDQ_DISTANCE for row in rows)
        listed = sum(len({*re.findall(KEYWORDS, stock[r["file"]].lower())}) > 1 for r in rows)
        print(f"| {name} | {len(rows)} | {own} | {hashed} | {listed} |", flush=True)
    for name in ("Later casino scams", "Ordinary"):
        for edit in (bright, dark_photo):
            rows = sets[name][::3]
            read = cached(edit.__name__, rows, lambda data, e=edit: both_ways(edited(data, e)))
            own = sum(judged(row | read[row["file"]]).flagged for row in rows)
            print(f"| {name}, simulated {edit.__name__} | {len(rows)} | {own} | | |", flush=True)


if __name__ == "__main__":
    main()
