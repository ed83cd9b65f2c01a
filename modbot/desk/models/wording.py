"""Retraining the scam wording model."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from modbot.desk.core import Desk
from modbot.desk.models.learning import Retrained
from modbot.desk.models.versions import WORDING
from modbot.detectors.messages.model import Grams, grams_of
from modbot.detectors.text.reading import read
from modbot.errors import ModbotError
from modbot.files.reader import read_messages
from modbot.store.scams import cited
from modbot.training.messages import learning


async def retrain_wording(desk: Desk, files: Sequence[Path] = ()) -> Retrained:
    """From labelled files, or else from verdicts. The result is only stored."""
    if files:
        labelled = await asyncio.to_thread(_from_files, files)
    else:
        stored = await desk.read(lambda tx: cited.taught(tx.db))
        labelled = [(np.frombuffer(grams, "<u4"), is_scam) for grams, is_scam in stored]
    texts, are_scams = [grams for grams, _ in labelled], [is_scam for _, is_scam in labelled]
    found = await asyncio.to_thread(learning.retrain, desk.models.wording_model(), texts, are_scams)
    version = desk.models.add(WORDING, found.model) if found.better else None
    return Retrained(WORDING, len(labelled), found.current_auc, found.candidate_auc, version)


def _from_files(files: Sequence[Path]) -> list[tuple[Grams, bool]]:
    labelled = [message for message in read_messages(files) if message.label]
    if not labelled:
        raise ModbotError('The files hold no message whose label is "scam" or "ordinary".')
    readings = ((read(message.text), message.label) for message in labelled)
    return [(grams_of(found), label == "scam") for found, label in readings if found.words]
