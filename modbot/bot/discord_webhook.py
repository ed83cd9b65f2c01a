"""Discord through a webhook."""

from modbot.bot.service import Probe, Service
from modbot.channels.discord.webhook import WebhookChannel
from modbot.desk.core import Desk


def webhook_service(desk: Desk) -> Service:
    channel = WebhookChannel(desk.http, desk.config.discord)
    return Service(channels=[channel], probes=[Probe("Discord webhook", channel.describe)])
