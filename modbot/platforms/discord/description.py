"""Discord, as the rest of modbot knows it."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from modbot.platforms.capabilities import Chat, Enforcement, Setup
from modbot.platforms.discord.settings import DiscordSettings
from modbot.targets import HOST, STORED_NAME, Target, whole

if TYPE_CHECKING:
    from modbot.config.schema import Config
    from modbot.desk.core import Desk
    from modbot.desk.reports.report import Report
    from modbot.detectors.messages.record import ChatMessage
    from modbot.platforms.dialogue import Dialogue
    from modbot.platforms.service import Service

_ID = r"(\d{1,18}|[1-8]\d{18})"
_SITE = rf"{HOST}discord(?:app)?\.com"
# An id counts the milliseconds since 2015 in all but its lowest 22 bits.
_EPOCH = 1_420_070_400


def made_at(id_: str) -> float | None:
    """When an account or a message was made, if this is a real id."""
    return _EPOCH + (int(id_) >> 22) / 1000 if len(id_) >= 17 and whole(id_, _ID) else None


class Discord(Chat, Enforcement, Setup):
    name, title = "discord", "Discord"
    account_word = "member"
    setup_question = "Protect your Discord server from scams?"
    usage = ("discord:<user id>",)
    other_prefixes = {"message": "Discord message"}
    pages = {"discord": "https://discord.com/users/"}
    sites = ("discord.com",)
    # Most scammers are members whose account was stolen, so no verdict holds for good.
    dismissal, dismissal_sticks = "Not a scam", False
    training_terms = "Discord's developer policy restricts training models on message content."
    post_word, times_out = "message", True
    endpoints = {"discord": "https://discord.com/api/v10"}
    settings_type = DiscordSettings

    def is_on(self, config: "Config") -> bool:
        settings = config.of(DiscordSettings)
        return bool(settings.webhook or settings.token)

    def ask_keys(self, dialogue: "Dialogue", wanted: bool) -> None:
        from modbot.platforms.discord.setup import ask_keys

        ask_keys(dialogue, wanted)

    def setup_hints(self, config: "Config") -> dict[str, str]:
        hint = "reports go to the console only; set MODBOT_DISCORD_WEBHOOK or MODBOT_DISCORD_TOKEN"
        settings = config.of(DiscordSettings)
        if settings.protect and not settings.token:
            return {"Discord messages": "protect = true needs a bot token; a webhook cannot read"}
        return {} if self.is_on(config) else {"Discord": hint}

    def is_read(self, config: "Config") -> bool:
        return config.of(DiscordSettings).protect

    def can_look_up(self, config: "Config", target: Target) -> bool:
        return True

    def readings(self, text: str) -> list[Target]:
        if message := whole(
            text, rf"{_SITE}/channels/{_ID}/{_ID}/{_ID}/?", rf"message:{_ID}-{_ID}-{_ID}"
        ):
            return [Target("message", "-".join(message.groups()))]
        found = whole(text, rf"discord:\s*{STORED_NAME}", rf"{_SITE}/users/{_ID}/?", rf"<@!?{_ID}>")
        return [Target("discord", found[1])] if found else []

    def spellings(self, name: str) -> list[str]:
        return [f"<@{name}>", f"<@!{name}>"]

    def shown_name(self, name: str, member_name: str | None) -> str:
        return member_name or name

    def member_id(self, key: str) -> int | None:
        return int(key) if whole(key, _ID) else None

    def message_url(self, message: "ChatMessage") -> str | None:
        ids = (message.server or "", message.channel or "", message.id)
        known = all(whole(each, _ID) for each in ids)
        return f"https://discord.com/channels/{'/'.join(ids)}" if known else None

    def completed(self, message: "ChatMessage") -> "ChatMessage":
        if message.author_created_at is None and (created := made_at(message.author or "")):
            message.author_created_at = datetime.fromtimestamp(created, UTC)
        return message

    def trap_channels(self, config: "Config") -> list[str]:
        return [str(channel) for channel in config.of(DiscordSettings).trap_channels]

    async def resolve(self, desk: "Desk", target: Target) -> Target:
        if target.is_account:
            return target
        from modbot.platforms.discord.protection.checks import fetch_message

        return Target("discord", (await fetch_message(desk, target.name)).author or "")

    async def check(self, desk: "Desk", target: Target, asked: Target) -> "Report":
        from modbot.platforms.discord.protection import checks
        from modbot.platforms.discord.protection.media import Media

        if asked.is_account:
            return await desk.read(checks.member_report, target)
        message = await desk.shared(Media).read_all(await checks.fetch_message(desk, asked.name))
        return await desk.read(checks.message_report, message)

    def services(self, desk: "Desk") -> "list[Service]":
        settings, found = desk.config.of(DiscordSettings), []
        if settings.webhook:
            from modbot.platforms.discord.webhook import webhook_service

            found.append(webhook_service(desk))
        if settings.token:
            from modbot.platforms.discord.service import bot_service

            found.append(bot_service(desk))
        return found


PLATFORM = Discord()
