"""Judging accounts, beside json, set-based Jaccard and a scikit-learn forest.

Rates are accounts per CPU second, the best of several interleaved rounds. Each `modbot scan` is a
whole process, with its start-up. The plain build pays none, and gives no reasons.
"""

import gc
import json
import os
import re
import subprocess
import sys
import tempfile
import timeit
from collections import Counter
from datetime import datetime
from itertools import combinations, cycle, islice
from pathlib import Path
from time import process_time

import msgspec
import numpy as np

from benchmarks.account_sets import PROGRAMS, accounts, bundled
from benchmarks.data import DATA
from benchmarks.scan_pages import LAUNCHER, cpu_seconds
from modbot.detectors.accounts.detector import judge
from modbot.detectors.accounts.result import Policy
from modbot.simulation.accounts import AccountSimulator
from modbot.training.accounts.baselines import classic_forest

ROUNDS = 3
TIMELINES, PROFILES = 300, 40_000
# The plain build takes as long for each timeline, so a sample of them gives its rate.
PLAIN_TIMELINES = 30


def plain_features(account):
    """Classic's features, written the obvious way."""
    profile = account.get("profile", {})
    followers, friends, statuses = (
        profile.get(f"{name}_count") or 0 for name in ("followers", "friends", "statuses")
    )
    row = [followers, friends, statuses]
    row += [friends / (followers + 1), statuses / (followers + 1), statuses / (friends + 1)]
    row += [len(profile.get(name) or "") for name in ("description", "screen_name", "name")]
    if not (posts := account.get("posts")):
        return row
    texts, count = [post["text"] for post in posts], len(posts)
    words = [text.lower().split() for text in texts]
    for size in (1, 2, 3):
        sets = [set(zip(*(post[n:] for n in range(size)), strict=False)) for post in words]
        total = sum(len(a & b) / (len(a | b) or 1) for a, b in combinations(sets, 2))
        row.append(total / (count * (count - 1) / 2))
    for pattern in (r"@\w+", r"#\w+", r"https?://\S+"):
        found = re.findall(pattern, " ".join(texts))
        row += [len(found) / count, len(set(found)) / count]
    row += [sum(text.startswith(start) for text in texts) / count for start in ("@", "RT @")]
    times = filter(None, (post.get("created_at") for post in posts))
    days = Counter(datetime.fromisoformat(time).weekday() for time in times)
    return row + [days[day] for day in range(7)]


def plain_forest(some):
    rows = [plain_features(msgspec.json.decode(msgspec.json.encode(a))) for a in some]
    return classic_forest().fit(rows, [account.label == "bot" for account in some])


def inputs():
    simulator = AccountSimulator(11)
    makers = cycle([simulator.human] * 3 + [simulator.bot])
    yield "simulated, 200 posts", [next(makers)("x", f"user{n}", 200) for n in range(TIMELINES)]
    if not DATA.is_dir():
        yield "simulated profiles", [next(makers)("x", f"user{n}", 0) for n in range(PROFILES)]
        return
    full = (account for account in accounts("x/train", "cresci-2015") if len(account.posts) == 200)
    yield "cresci-2015, 200 posts", list(islice(full, TIMELINES))
    yield "pan-2019-en, 100 posts", list(accounts("x/train", "pan-2019-en"))[::11][:TIMELINES]
    names = ("cresci-2017", "human-bots-2020", "nyu-2017")
    profiles = [account for name in names for account in accounts("x/train", name)]
    yield "real profiles", list(islice(cycle(profiles), PROFILES))


def scan_seconds(program, path):
    command = [sys.executable, "-c", LAUNCHER, os.devnull, program, "scan", "--json", path]
    return float(subprocess.check_output(command).split()[1])


def measure(some, path, model):
    encode = msgspec.json.Encoder().encode_lines
    sample = some[:PLAIN_TIMELINES] if some[0].posts else some
    path.write_bytes(encode(sample))
    forest = plain_forest(sample[:20_000])

    def plain(path):
        """One forest call for the whole file, and a row of JSON out for each account."""
        with path.open("rb") as file:
            records = [json.loads(line) for line in file]
        chances = forest.predict_proba([plain_features(record) for record in records])[:, -1]
        with Path(os.devnull).open("w") as sink:
            for record, chance in zip(records, chances.tolist(), strict=True):
                print(json.dumps({"id": record["id"], "p_bot": chance}), file=sink)

    baseline = len(sample) / min(cpu_seconds(plain, path) for _ in range(ROUNDS))
    print(f"  {'json + sets + scikit-learn':<32}{baseline:>8,.0f}/s")
    # Start-up is most of a small scan's noise, so it gets more rounds.
    for times, rounds in ((1, 2 * ROUNDS), (10, 1)):
        path.write_bytes(encode(some) * times)
        taken = [[scan_seconds(each, path) for each in PROGRAMS.values()] for _ in range(rounds)]
        for name, rate in zip(PROGRAMS, times * len(some) / np.min(taken, axis=0), strict=True):
            title = f"{name}, {times * len(some):,}"
            print(f"  {title:<32}{rate:>8,.0f}/s {rate / baseline:5.1f}x", flush=True)

    row, next_one = np.zeros((1, forest.n_features_in_)), cycle(some[:50])
    ways = (lambda: forest.predict_proba(row), lambda: judge(model, [next(next_one)], Policy()))
    rounds = [[timeit.timeit(w, timer=process_time, number=50) for w in ways] for _ in range(5)]
    theirs, ours = np.min(rounds, axis=0) * 1000 / 50
    print(f"  one verdict with reasons {ours:.2f} ms, one predict_proba {theirs:.2f} ms")


def main():
    # As the command does. It helps the baseline too.
    gc.set_threshold(50_000)
    model = bundled("x")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MODBOT_HOME"] = str(Path(folder) / "home")
        for name, some in inputs():
            print(name)
            measure(some, Path(folder) / "accounts.jsonl", model)


if __name__ == "__main__":
    main()
