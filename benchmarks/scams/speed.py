"""Judging messages one at a time, beside scikit-learn's text pipeline alone, and its memory."""

import gc
import time
import tracemalloc
from datetime import timedelta
from importlib.resources import files
from pathlib import Path

from msgspec import convert
from msgspec.structs import replace
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.scams.accuracy import START, rows
from modbot.detectors.messages.context import Community
from modbot.detectors.messages.detector import MessageDetector
from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.messages.settings import Settings
from modbot.model_files.messages import load_wording_model


def seconds(work, messages):
    start = time.process_time()
    for message in messages:
        work(message)
    return (time.process_time() - start) / len(messages)


def memory(content, messages):
    """A hundred messages a second, each by a new author, well past the time that any is held."""
    detector = MessageDetector(content)
    tracemalloc.start()
    for number in range(200_001):
        at = START + timedelta(seconds=number / 100)
        message = messages[number % len(messages)]
        detector.judge(replace(message, author=str(number), created_at=at))
        if number and number % 50_000 == 0:
            gc.collect()
            print(f"After {number:,} messages: {tracemalloc.get_traced_memory()[0] / 1e6:.1f} MB")
    tracemalloc.stop()


def main():
    model = load_wording_model(Path(str(files("modbot.models") / "messages")))
    content = Community(model, Settings())
    gaming = rows("gaming-2025")
    vectoriser = HashingVectorizer(analyzer="char_wb", ngram_range=(3, 5), n_features=2**18)
    regression = LogisticRegression().fit(
        vectoriser.transform(row["text"] for row in gaming), [row["label"] for row in gaming]
    )

    def theirs(message):
        regression.predict_proba(vectoriser.transform([message.text]))

    sets = {name: convert(rows(name), list[ChatMessage]) for name in ("yuzu-2024", "gaming-2025")}
    for name, messages in sets.items():
        runs = [
            (seconds(MessageDetector(content).judge, messages), seconds(theirs, messages[::10]))
            for _ in range(3)
        ]
        ours, other = map(min, zip(*runs, strict=True))
        print(
            f"{name}: modbot {ours * 1e6:.0f} µs a message, scikit-learn {other * 1e6:.0f} µs, "
            f"{other / ours:.1f} times the rate"
        )
    memory(content, sets["yuzu-2024"])


if __name__ == "__main__":
    main()
