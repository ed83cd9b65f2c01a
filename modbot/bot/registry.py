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
    if config.reddit.client_id:
        from modbot.bot.reddit_service import reddit_service

        services.append(reddit_service(desk))
    if config.x.token:
        from modbot.bot.x_service import x_service

        services.append(x_service(desk))
    if config.discord.webhook:
        from modbot.bot.discord_webhook import webhook_service

        services.append(webhook_service(desk))
    if config.discord.token:
        from modbot.bot.discord_bot import bot_service

        services.append(bot_service(desk))
    return services
