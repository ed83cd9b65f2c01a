"""Each account rule switched off in turn. The bundled models were fitted on some of these sets."""

from functools import partial
from itertools import islice

from benchmarks.ablation import ablate
from benchmarks.account_sets import accounts, bundled
from modbot.detectors.accounts.detector import judge
from modbot.detectors.accounts.features.scripts import COURTESY, HELP_LINK
from modbot.detectors.accounts.model import AccountModel
from modbot.detectors.accounts.placeholders import PLACEHOLDER
from modbot.detectors.accounts.result import Policy

SETS = {
    "x/train": ("botornot-*", "pan-2019-en", "caverlee-2011", "cresci-2015", "nyu-2017"),
    "x/test": ("varol-*", "twibot-*", "vendor-*"),
    "reddit": ("utility-*", "veterans-*", "threads-*", "rsc-*"),
}
# Large sets are thinned to this many accounts.
SAMPLE = 1000
# Measuring is most of the work, and only these rules change what is measured.
READING = (COURTESY, HELP_LINK, PLACEHOLDER)


class Remembering(AccountModel):
    """Judges one set, and keeps its table."""

    usual = None

    def table(self, accounts, fired=None, complete=True):
        if not all(READING):
            return super().table(accounts, fired, complete)
        if self.usual is None:
            self.usual = super().table(accounts, fired, complete)
        return self.usual


def verdicts(model, some):
    return [result.verdict for result in judge(model, some, Policy())]


def main():
    sets = {}
    for folder, patterns in SETS.items():
        model = bundled(folder.partition("/")[0])
        for pattern in patterns:
            every = list(accounts(folder, pattern))
            some = list(islice(every, 0, None, max(len(every) // SAMPLE, 1)))
            sets[pattern.removesuffix("-*")] = partial(verdicts, Remembering(**vars(model)), some)
    ablate("accounts", sets)


if __name__ == "__main__":
    main()
