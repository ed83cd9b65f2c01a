"""Each account rule switched off in turn. The bundled models were fitted on some of these sets."""

from functools import partial
from itertools import islice

from benchmarks.ablation import ablate
from benchmarks.account_sets import accounts, bundled
from modbot.detectors.accounts.detector import judge
from modbot.detectors.accounts.result import Policy

SETS = {
    "x/train": ("botornot-*", "pan-2019-en", "caverlee-2011", "cresci-2015", "nyu-2017"),
    "x/test": ("varol-*", "twibot-*", "vendor-*"),
    "reddit": ("utility-*", "veterans-*", "threads-*", "rsc-*"),
}
# Large sets are thinned to this many accounts.
SAMPLE = 1000


def verdicts(model, some):
    return [result.verdict for result in judge(model, some, Policy())]


def main():
    sets = {}
    for folder, patterns in SETS.items():
        model = bundled(folder.partition("/")[0])
        for pattern in patterns:
            every = list(accounts(folder, pattern))
            some = list(islice(every, 0, None, max(len(every) // SAMPLE, 1)))
            sets[pattern.removesuffix("-*")] = partial(verdicts, model, some)
    ablate("accounts", sets)


if __name__ == "__main__":
    main()
