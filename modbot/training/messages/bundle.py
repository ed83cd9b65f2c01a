"""Rebuilds the bundled model: `python -m modbot.training.messages.bundle DATA OUT`."""

import sys
from pathlib import Path

from modbot.model_files.messages import save_wording_model
from modbot.training.messages.corpus import examples_of, real_texts, written_texts
from modbot.training.messages.fit import fit

_CARD = {
    "training_data": [
        "Spam: spam-2026 (AhriFoxSnek/OpenAntiScamSpam, GPL), gaming-2025 "
        "(Isaac02052017/SafePlayAI-Discord-Phishing-Detection), resale-2022 "
        "(tamarafrances/Discord-Spam-Detector) and telegram-2023 (umputun/tg-spam, MIT). "
        "Which of it is a sale or an advert is model-labelled.",
        "Chat presumed ordinary: the rest of those sets, yuzu-2024 (guighub/yuzudiscordbackup), "
        "nous-2026 (teknium1/nous-discord-archive), minecraft-2024 "
        "(Apollounknowndev/server-archive) and hard-ordinary (AbstractMelon/BoplDiscordArchive).",
        "People's posts: veterans-2023 (zhangjames01/486-Data-Collection), botornot-2024-en "
        "(McGill's Bot or Not challenge) and pan-2019-es (Rangel and Rosso, PAN at CLEF 2019).",
        "Model-written lures, sales, adverts, warnings and honest look-alikes in English, Russian, "
        "Spanish, Portuguese, Filipino and Chinese, from modbot/training/messages/written.",
    ],
    "limits": [
        "Its real spam is nearly all English. What it knows of Dota's lures, of sales, of warnings "
        "and of other languages is mostly model-written, and no native speaker has checked it.",
        "Wording is one signal among several. docs/scam-detection.md has the measured figures.",
    ],
    "terms": "For non-commercial use: the training sets state no terms or allow research only. "
    "`modbot train messages FILE...` teaches it your own labelled messages.",
}


def main(data: Path, out: Path) -> None:
    model = fit(list(examples_of([*real_texts(data), *written_texts()])))
    model.card.update(_CARD)
    save_wording_model(model, out)
    print(f"messages: {model.card['summary']}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
