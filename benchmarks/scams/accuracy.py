"""Spam found and honest messages flagged by the whole detector, at default settings.

Each of three models is fitted without the spam first seen after 15 April 2026, without one or two
of the ordinary servers, and without a third of the other sets' templates and of the written lines.
A message is judged by a model that never saw it. `scam-examples` and the model-written
probes are in no training set. Training lines were written with `probes.txt` in view, and none
with `fresh-probes.txt`.
`--list` also prints each ordinary message that got a category.
"""

import gzip
import json
import re
import sys
from datetime import UTC, datetime
from pathlib import Path
from zlib import crc32

import msgspec
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.data import DATA
from modbot.detectors.messages.context import Community
from modbot.detectors.messages.detector import MessageDetector
from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.messages.settings import Settings
from modbot.training.messages.corpus import (
    CHATS,
    PEOPLE,
    examples_of,
    real_texts,
    texts_in,
    written_texts,
)
from modbot.training.messages.fit import SPAM, fit

FOLDS = 3
SERVERS = {"yuzu-2024": 0, "nous-2026": 1, "minecraft-2024": 2, "hard-ordinary": 2}
LAST_DAY = "2026-04-15"
START = datetime(2026, 1, 1, tzinfo=UTC)
KEYWORDS = re.compile(
    r"nitro|free|gift|giveaway|airdrop|claim|crypto|onlyfans|nudes|18\+|earn|profit|telegram", re.I
)


def rows(name):
    with gzip.open(DATA / "discord" / f"{name}.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]


def fold_of(source, group):
    return SERVERS.get(source, crc32(group.encode()) % FOLDS)


def is_fitted(text, fold):
    if text.source == "spam-2026":
        return text.day <= LAST_DAY
    return text.source in PEOPLE or fold_of(text.source, text.group) != fold


def probes(name):
    written = Path(__file__).with_name(f"{name}.txt").read_text("utf-8")
    return list(texts_in(written.replace("FAKE", "https://steamcommunlty.example/gift")))


def trials(written):
    """Each row of the table: its messages, with the fold that is to judge each."""

    def of(name, label, test=lambda row: True):
        return [
            (
                fold_of(name, row.get("template") or row.get("author") or row["id"]),
                msgspec.convert(row, ChatMessage),
            )
            for row in rows(name)
            if row["label"] == label and test(row)
        ]

    def lines(texts, *labels):
        return [
            (fold_of(text.source, text.group), ChatMessage("discord", str(number), text.text))
            for number, text in enumerate(texts)
            if text.label in labels and "QUOTE" not in text.group
        ]

    made_up = {"Written": written, "Probes": probes("probes"), "Fresh": probes("fresh-probes")}
    spam = {
        "Later spam of 2026": of("spam-2026", "scam", lambda row: row["first_seen"] > LAST_DAY),
        "Scams seen in gaming-2025": of("gaming-2025", "scam", lambda row: row["had_timestamp"]),
        "Scams added to it": of("gaming-2025", "scam", lambda row: not row["had_timestamp"]),
        "telegram-2023 spam": of("telegram-2023", "scam"),
        "scam-examples": of("scam-examples", "scam"),
    }
    honest = {name: of(name, "ordinary") for name in (*SERVERS, "gaming-2025", "resale-2022")}
    for name, texts in made_up.items():
        spam[f"{name}: scams and sales"] = lines(texts, "scam", "sale")
        honest[f"{name}: look-alikes and warnings"] = lines(texts, "ordinary", "warning")
    return spam, honest


def judged(models, messages):
    """The strongest result of each message that got a category."""
    detector, results = MessageDetector(models[0]), {}
    for fold, message in messages:
        detector.community = models[fold]
        for found in detector.judge(message):
            if found.result.flagged or found.message.id not in results:
                results[found.message.id] = found
    return list(results.values())


def plain_model(texts):
    """Logistic regression on runs of 3 to 5 characters, fitted on the same real chat."""
    vectoriser = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), min_df=2, dtype=np.float32)
    features = vectoriser.fit_transform(text.text for text in texts)
    regression = LogisticRegression(C=10, solver="liblinear")
    regression.fit(features, [text.label in SPAM for text in texts])
    return lambda text: regression.decision_function(vectoriser.transform(text))


def plain_scores(models, messages):
    parts = [[m.text for fold, m in messages if fold == part] for part in range(FOLDS)]
    return np.concatenate([model(part) for model, part in zip(models, parts, strict=True) if part])


def main():
    written = list(written_texts())
    texts = [(text, list(examples_of([text]))) for text in (*real_texts(DATA), *written)]
    ours, plain = [], []
    for fold in range(FOLDS):
        fitted = [(text, examples) for text, examples in texts if is_fitted(text, fold)]
        ours.append(Community(fit([x for _, examples in fitted for x in examples]), Settings()))
        plain.append(plain_model([text for text, _ in fitted if text.source in CHATS]))
    spam, honest = trials(written)
    scores = {name: plain_scores(plain, messages) for name, messages in (spam | honest).items()}
    # The loosest cutoff at which it flags at most 5 in 10,000 of each large server.
    cutoff = max(np.quantile(scores[name], 1 - 5e-4) for name in list(SERVERS)[:3])
    print("| Messages | Of | Alert | Digest | Keywords | Plain model |\n|---|--:|--:|--:|--:|--:|")
    listed = []
    for name, messages in (spam | honest).items():
        found = judged(ours, messages)
        alerts = sum(each.result.flagged for each in found)
        keywords = sum(bool(KEYWORDS.search(message.text)) for _, message in messages)
        counts = len(messages), alerts, len(found) - alerts, keywords, sum(scores[name] > cutoff)
        print(f"| {name} |", *(f"{count:,} |" for count in counts))
        listed += [(name, each) for each in found if name in honest]
    for name, each in listed if "--list" in sys.argv else ():
        print(name, each.result.response, each.result.rules, repr(each.message.text[:200]))


if __name__ == "__main__":
    main()
