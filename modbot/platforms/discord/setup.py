"""What `modbot init` asks about Discord."""

from modbot.platforms.dialogue import Dialogue

_TOKEN = "The token on the Bot page of your application at discord.com/developers/applications."
_INTENT = " Switch on Message Content Intent on that page too."
_CHANNEL = (
    "The id of a channel that only moderators see. With Developer Mode on, right-click it and "
    "choose Copy Channel ID."
)
_WEBHOOK = "A webhook's URL, from the channel's settings under Integrations. It gives no buttons."
_RESPONSE = "What to do about {}: ignore, digest, alert, or contain (also time out and delete)."
_PROTECTION = {
    "scams.scam": _RESPONSE.format("a scam"),
    "scams.raid": _RESPONSE.format("a raid"),
    "scams.sale": _RESPONSE.format("a sale of boosting, accounts or cheats"),
    "scams.advert": _RESPONSE.format("an advert"),
    "scams.cross_post": _RESPONSE.format("an honest message in several channels"),
    "discord.trap_channels": "The id of a trap channel, where any post is flagged.",
    "scams.own_names": "The community's names, which scammers may imitate, with commas between.",
    "scams.own_domains": "The community's own sites, with commas between.",
    "discord.exempt_roles": "The ids of roles whose messages are not read, beside moderators.",
    "discord.exempt_channels": "The ids of channels that are not read, such as one for reports.",
    "discord.ping_role": "The id of a role to ping for a scam or a raid.",
}


def ask_keys(dialogue: Dialogue, wanted: bool) -> None:
    """`wanted` is about protecting the server. Alerts can go to Discord either way."""
    dialogue.put("discord.protect", wanted)
    has_bot = dialogue.has("discord.token")
    if wanted or dialogue.wants(
        "Use a Discord bot, for alerts with buttons and commands?", has_bot
    ):
        dialogue.ask("discord.token", _TOKEN + _INTENT * wanted)
        dialogue.ask("discord.channel", _CHANNEL)
    else:
        dialogue.ask("discord.webhook", _WEBHOOK, optional=True)
    if wanted and dialogue.wants(
        "Choose responses, a trap and exemptions? /protect can too.", True
    ):
        for key, about in _PROTECTION.items():
            dialogue.ask(key, about, optional=True)
    if dialogue.has("discord.token") or dialogue.has("discord.webhook"):
        dialogue.suggest("See what an alert looks like: modbot doctor --sample")
