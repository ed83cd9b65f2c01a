"""Testing an installation: the home, the models, and every service that is turned on."""

import asyncio
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from modbot.bot.runner import configured_services
from modbot.config.keys import hide_secrets
from modbot.desk.core import Desk, Transaction
from modbot.desk.models.learning import model_info
from modbot.errors import ModbotError, StoreError
from modbot.platforms import registry
from modbot.platforms.capabilities import Setup
from modbot.platforms.service import Probe
from modbot.store import settings
from modbot.store.schema import format_version

_PATIENCE = 45


class Finding(Struct):
    name: str
    result: Literal["ok", "FAIL", "off"]
    detail: str


def finding_lines(findings: list[Finding]) -> Iterator[str]:
    for before, each in zip([None, *findings], findings, strict=False):
        detail = "the same" if before and before.detail == each.detail else each.detail
        yield f"{each.result:4}  {each.name}: {detail}"


async def examine(desk: Desk, sample: bool = False) -> list[Finding]:
    services = configured_services(desk)

    async def config_file() -> str:
        found = desk.home.config.exists()
        return str(desk.home.config) if found else "no file, so defaults apply (`modbot init`)"

    probes = [
        Probe("Config", config_file),
        Probe("Database", lambda: _database(desk)),
        Probe("Models", lambda: desk.read(_models)),
        *(probe for service in services for probe in service.probes),
        *(probe for service in services for probe in service.samples if sample),
    ]
    hints = [platform.setup_hints(desk.config) for platform in registry.having(Setup)]
    findings = await asyncio.gather(*(_run(desk, probe) for probe in probes))
    return findings + [Finding(name, "off", hint) for off in hints for name, hint in off.items()]


async def examine_platform(desk: Desk, platform: registry.Platform) -> list[Finding]:
    probes = [probe for service in platform.services(desk) for probe in service.probes]
    return await asyncio.gather(*(_run(desk, probe) for probe in probes))


async def _run(desk: Desk, probe: Probe) -> Finding:
    try:
        return Finding(probe.name, "ok", await asyncio.wait_for(probe.run(), _PATIENCE))
    except TimeoutError:
        return Finding(probe.name, "FAIL", f"no answer in {_PATIENCE} seconds")
    except ModbotError as error:
        return Finding(probe.name, "FAIL", hide_secrets(desk.config, str(error)))


async def _database(desk: Desk) -> str:
    await desk.write(lambda tx: settings.put(tx.db, "examined", tx.now))
    return await desk.read(_integrity)


def _integrity(tx: Transaction) -> str:
    if tx.db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise StoreError("It is damaged. Bring back a backup with `modbot restore`.")
    return f"sound, format {format_version(tx.db)}"


def _models(tx: Transaction) -> str:
    in_use = (model_info(tx, name) for name in registry.model_names(tx.sources))
    return ", ".join(f"{info.name} {info.version}" for info in in_use) or "none in use"
