"""Rebuilds the bundled models: `python -m modbot.training.accounts.bundle DATA OUT`."""

import sys
from dataclasses import replace
from itertools import chain
from pathlib import Path

import msgspec

from modbot.detectors.accounts.model import AccountModel
from modbot.files.reader import read_accounts
from modbot.model_files.accounts import save_account_model
from modbot.training.accounts.fit import fit
from modbot.training.accounts.written_replies import reply_bots

# Reddit's other sets, zurich-2025 and threads-2026, are for testing only.
SETS = {"x": ["x/train/*"], "reddit": ["reddit/rsc-*", "reddit/utility-*", "reddit/veterans-*"]}
_USE = (
    "For non-commercial use: most of the training sets state no terms or allow research only. "
    "`modbot train accounts FILE...` fits a model of your own."
)
_CARDS = {
    "x": {
        "training_data": [
            "botornot-2024-en, botornot-2024-fr: McGill University's Bot or Not challenge. Its "
            "people are real; its bots were written for it, with language models",
            "simulated-replies: 160 replies that a language model wrote for modbot",
            "pan-2019-en, pan-2019-es: Rangel and Rosso, PAN at CLEF 2019",
            "cresci-2015, cresci-2017, cresci-stock-2018: Cresci et al. 2015, 2017 and 2019",
            "caverlee-2011: Lee, Eoff and Caverlee 2011",
            "human-bots-2020: Martín Gutiérrez's recrawl of Bot Repository accounts",
            "nyu-2017: a New York University machine-learning course",
        ],
        "limits": [
            "Accounts unlike these are judged much less well than cross-validation suggests, and "
            "most unfamiliar bots are missed at default settings. See docs/accounts.md.",
            "Its language-model bots are all synthetic, and in English or French. Others, and "
            "other languages, are found less often. No profile count is from after 2020.",
            "A quiet account that follows and reads is unknown, not a bot, and so are most bought "
            "followers. A higher bots_cost flags both.",
            "People who only share links through an app look like bots from their posts alone.",
        ],
        "terms": f"{_USE} X's developer guidelines forbid training on data from its API.",
    },
    "reddit": {
        "training_data": [
            "utility-bots-2019: openly automated accounts, from ChrisHayes1/839RedditWsbBots",
            "veterans-2023: presumed humans, from zhangjames01/486-Data-Collection",
            "rsc-timing: posting times, from Costa et al., KDD 2015",
            "The part that reads machine-written prose is the X model's: see its card. The figures "
            "above are without it",
        ],
        "limits": [
            "It finds none of the six real covert language-model accounts that it was tried on.",
            "Every training bot is overt and every human has an old account. Age, karma and "
            "pace count by rules that no labelled data could test, so by default its verdicts "
            "alone go to the digest and the review queue, not to alerts.",
            "Bots and humans came from different collectors. The trees read no karma, subreddit, "
            "date, line break or double quote, because each gives the label away.",
        ],
        "terms": f"{_USE} Reddit's Developer Terms forbid training on its data without permission.",
    },
}


def bundle(data: Path, platform: str) -> AccountModel:
    files = sorted(path for name in SETS[platform] for path in data.glob(f"{name}.jsonl.gz"))
    if not files:
        raise SystemExit(f"{data} holds none of {', '.join(SETS[platform])}.")
    simulated = reply_bots(platform) if platform == "x" else []
    model = fit(chain(read_accounts(files), simulated), platform)
    notes = msgspec.structs.replace(model.notes, card=model.card | _CARDS[platform])
    return replace(model, notes=notes)


def with_prose_of(lender: AccountModel, model: AccountModel) -> AccountModel:
    """No Reddit set holds a bot that writes with a language model, so that part is borrowed."""
    trees = model.trees | {"prose": lender.trees["prose"]}
    return replace(model, trees=trees, lexicon=lender.lexicon)


def main(data: Path, out: Path) -> None:
    x, reddit = (bundle(data, platform) for platform in SETS)
    for platform, model in zip(SETS, (x, with_prose_of(x, reddit)), strict=True):
        save_account_model(model, out / platform)
        print(f"{platform}: {model.card['summary']}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
