"""The services that the config turns on. A new source or channel is registered here.

Each is imported only when it is on, so that nothing depends on a service that is not used.
"""

from modbot.bot.service import Service
from modbot.desk.core import Desk


def configured_services(desk: Desk) -> list[Service]:
    config = desk.config
    services = []
    if config.dota.enabled:
        from modbot.bot.dota_service import dota_service

        services.append(dota_service(desk))
    return services
