"""Pictures judged alone, by models that saw neither them nor their near copies.

Scams first seen before March 2026 are fitted, and later ones tested. Each quarter of the ordinary
pictures' sources is left out in turn. It takes about twenty minutes of CPU.
"""

import io
import re
from importlib.resources import files
from pathlib import Path

import numpy as np
import pdqhash
from PIL import Image

from benchmarks.data import DATA
from benchmarks.pictures import drawn
from benchmarks.pictures.readings import both_ways, bright, bytes_of, cached, dark_photo, edited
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
    made = list(drawn.rows())
    read = cached("drawn", made, both_ways)
    for label in ("scam", "ordinary"):
        sets[f"Drawn, {label}"] = [
            row | read[row["file"]] | {"community": community}
            for row in made
            if row["label"] == label
        ]
    return earlier, sets


def judged(row):
    community = row["community"]
    words = row["words"] if is_suspect(row["skim"], community) else row["skim"]
    picture = Picture(row["file"], words, tuple(row["codes"]))
    message = ChatMessage("discord", row["file"], "", attachments=1, pictures=[picture])
    return MessageDetector(community).weigh(message)


def pdq(row):
    bits, _ = pdqhash.compute(np.asarray(Image.open(io.BytesIO(bytes_of(row))).convert("RGB")))
    return bits


def has_keywords(row):
    return len({*re.findall(KEYWORDS, row["words"].lower())}) > 1


def main():
    earlier, sets = split()
    known = np.array([pdq(row) for row in earlier if "chat_captures" not in row["file"]])
    print("| Flagged | Of | modbot | PDQ | Full OCR and keywords |\n|---|--:|--:|--:|--:|")
    for name, rows in sets.items():
        own = sum(judged(row).flagged for row in rows)
        hashed = sum((known != pdq(row)).sum(axis=1).min() <= PDQ_DISTANCE for row in rows)
        listed = sum(map(has_keywords, rows))
        print(f"| {name} | {len(rows)} | {own} | {hashed} | {listed} |", flush=True)
    for name in ("Later casino scams", "Ordinary"):
        for edit in (bright, dark_photo):
            rows = sets[name][::5]
            read = cached(edit.__name__, rows, lambda data, e=edit: both_ways(edited(data, e)))
            rows = [row | read[row["file"]] for row in rows]
            own, listed = sum(judged(row).flagged for row in rows), sum(map(has_keywords, rows))
            print(f"| {name}, simulated {edit.__name__} | {len(rows)} | {own} | | {listed} |")


if __name__ == "__main__":
    main()
