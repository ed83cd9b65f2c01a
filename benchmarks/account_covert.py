"""Whether any detector of machine-written prose finds Reddit's real covert language-model accounts.

Their comments are far longer than people's, so every detector reads only passages of one length.
Nothing is fitted on them, on `threads-2026`, or on the half of the veterans that is scored.
"""

import re

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from benchmarks.account_sets import accounts, bundled
from modbot.detectors.accounts.detector import judge
from modbot.detectors.accounts.features.posts import originals, posts_read
from modbot.detectors.accounts.result import Policy
from modbot.training.accounts.figures import auc
from modbot.training.accounts.written_replies import reply_bots

PASSAGE, FEWEST_PASSAGES, MOST_PASSAGES = 200, 5, 25
FALSE_ALARMS = 0.01
# Quoted lines, links, names and markup tell the site or the collector, not the writer.
NOT_PROSE = re.compile(r"^(?:>|&gt;).*|https?://\S+|[@#]\w+|&\w+;|[*_\"“”]", re.MULTILINE)


def texts(account):
    own = (post.text.replace("’", "'") for post in originals(posts_read(account)))
    return [" ".join(NOT_PROSE.sub("", text).split()) for text in own]


def passages(account):
    """The start of each of its comments that is long enough."""
    return [text[:PASSAGE] for text in texts(account) if len(text) >= PASSAGE][:MOST_PASSAGES]


def detectors(veterans):
    """Each scores passages. The machine text is from X, and on other topics."""
    yield "bundled lexicon", bundled("reddit").lexicon.scores
    everyone = [*accounts("x/train", "botornot-2024-en"), *reply_bots("x")]
    rows = [(text, a.label == "bot") for a in everyone for text in texts(a)[:30] if len(text) > 60]
    rows += [(text, False) for account in veterans for text in passages(account)]
    for name, reading in {
        "words and pairs": TfidfVectorizer(ngram_range=(1, 2), min_df=3, sublinear_tf=True),
        "commonest words and marks": TfidfVectorizer(token_pattern=r"[\w']+|\S", max_features=300),
    }.items():
        model = make_pipeline(reading, LogisticRegression(C=3, class_weight="balanced"))
        yield name, model.fit(*zip(*rows, strict=True)).decision_function


def main():
    veterans = list(accounts("reddit", "veterans-*"))
    sets = {name: list(accounts("reddit", f"{name}-*")) for name in ("zurich", "threads")}
    sets["veterans"] = veterans[1::2]
    for name in ("zurich", "threads"):
        for method in ("default", "classic"):
            verdicts = [r.verdict for r in judge(bundled("reddit"), sets[name], Policy(), method)]
            counts = {verdict: verdicts.count(verdict) for verdict in ("bot", "human", "unknown")}
            print(f"{name}, {method}: {counts}")
    read = {
        name: [found for found in map(passages, some) if len(found) >= FEWEST_PASSAGES]
        for name, some in sets.items()
    }
    print("With enough passages:", {name: len(some) for name, some in read.items()})
    for name, score in detectors(veterans[::2]):
        bots, threads, older = (np.array([score(p).mean() for p in some]) for some in read.values())
        people = np.r_[threads, older]
        edge = np.quantile(people, 1 - FALSE_ALARMS)
        area = auc(np.r_[bots, people], np.arange(len(bots) + len(people)) < len(bots))
        print(
            f"  {name:<27}AUC {area:.2f}; at {FALSE_ALARMS:.0%} false alarms finds "
            f"{(bots > edge).sum()} of {len(bots)}, flags {(threads > edge).sum()} of threads-2026"
        )


if __name__ == "__main__":
    main()
