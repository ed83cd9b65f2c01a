"""Testing an installation: the home, the models, and every service that is turned on."""

import asyncio
from typing import Literal

from msgspec import Struct

from modbot.bot.services import configured_services
from modbot.config.keys import hide_secrets
from modbot.desk.core import Desk, Transaction
from modbot.desk.models.learning import models_in_use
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

    def __str__(self) -> str:
        return f"{self.result:4}  {self.name}: {self.detail}"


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
    return ", ".join(f"{info.name} {info.version}" for info in models_in_use(tx))
