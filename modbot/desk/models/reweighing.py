"""Weighing stored accounts again once another model, or another method, is in use."""

import zlib

from modbot.desk.cases.reconciling import reconcile_cases
from modbot.desk.core import Desk, Transaction
from modbot.platforms import registry
from modbot.platforms.capabilities import Accounts
from modbot.store import accounts, settings

_CHUNK = 200


async def follow_models(desk: Desk) -> None:
    """After a promotion, an upgrade or a change of `accounts.model`. Otherwise it does nothing."""
    for source, stamp in (await desk.read(_outdated)).items():
        after = 0
        while after := await desk.write(_reweigh, source, after, stamp):
            pass


def _outdated(tx: Transaction) -> dict[str, str]:
    """By source, a mark of the model and method in use, where other ones gave the weights."""
    stamps = {}
    for source in set(registry.sources(Accounts)) & set(tx.sources):
        name = registry.of(source, Accounts).model
        manifest = tx.models.folder(name, tx.models.active(name)) / "model.json"
        # A model that cannot be read is reported by whatever tries to judge with it.
        if manifest.is_file():
            stamps[source] = f"{tx.config.accounts.model} {zlib.crc32(manifest.read_bytes())}"
    return {s: stamp for s, stamp in stamps.items() if settings.get(tx.db, _key(s)) != stamp}


def _key(source: str) -> str:
    return f"{source} weighed by"


def _reweigh(tx: Transaction, source: str, after_id: int, stamp: str) -> int:
    """Re-judge the next few stored accounts. Returns the last one's id, or 0 at the end."""
    examples = accounts.weighable(tx.db, source, after_id, _CHUNK)
    if not examples:
        settings.put(tx.db, _key(source), stamp)
        return 0
    # Imported here because a bot that reads only matches need not load the account models.
    from modbot.desk.intake.accounts import rescore_sighting
    from modbot.detectors.accounts.doubt import doubted, grounds

    features = [example.features for example in examples]
    found = tx.models.account_model(source).weigh(features, tx.config.accounts.model)
    weighed = zip(examples, grounds(found).tolist(), doubted(found), found.rules(), strict=True)
    for example, weight, doubt, rules in weighed:
        accounts.reweigh(tx.db, example.subject_id, weight, doubt, [rule.name for rule in rules])
        rescore_sighting(tx, example.subject_id, weight)
    reconcile_cases(tx, [example.subject_id for example in examples])
    return examples[-1].subject_id
