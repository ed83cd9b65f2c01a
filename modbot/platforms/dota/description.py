"""Dota 2, as the rest of modbot knows it."""

from typing import TYPE_CHECKING

from modbot.platforms import registry
from modbot.platforms.capabilities import Chat, Games, Setup
from modbot.platforms.dota import ids
from modbot.platforms.dota.settings import DotaSettings
from modbot.targets import Target

if TYPE_CHECKING:
    from modbot.config.schema import Config
    from modbot.desk.core import Desk
    from modbot.desk.league.records import LookUps
    from modbot.desk.reports.report import Report
    from modbot.platforms.dialogue import Dialogue
    from modbot.platforms.service import Service

_PROFILE_SITES = {
    "Dotabuff": "www.dotabuff.com",
    "STRATZ": "stratz.com",
    "OpenDota": "www.opendota.com",
}


class Dota(Games, Setup):
    name, title = "dota", "Dota"
    account_word = "player"
    setup_question = "Vet and watch Dota 2 players?"
    usage = ("dota:<id>", "match:<id>")
    other_prefixes = {"match": "Dota match", "steam": "Steam vanity name"}
    pages = {
        "dota": "https://www.opendota.com/players/",
        "match": "https://www.opendota.com/matches/",
    }
    sites = ("opendota.com", "dotabuff.com", "stratz.com")
    endpoints = {
        "steam": "https://api.steampowered.com",
        "opendota": "https://api.opendota.com/api",
        "google_sheets": "https://docs.google.com",
    }
    # Feeders are human, and can feed again.
    dismissal, dismissal_sticks = "Not abuse", False
    training_terms = "Steam's and OpenDota's terms govern what you may do with their data."
    settings_type = DotaSettings

    def is_on(self, config: "Config") -> bool:
        return bool(config.of(DotaSettings).enabled)

    def is_read(self, config: "Config") -> bool:
        """A config that protects a server, and says nothing of Dota or a league, leaves it out."""
        settings = config.of(DotaSettings)
        is_unsaid = settings == DotaSettings() and config.league == type(config.league)()
        is_for_chat = any(chat.is_read(config) for chat in registry.having(Chat))
        return self.is_on(config) and not (is_unsaid and is_for_chat)

    def ask_keys(self, dialogue: "Dialogue", wanted: bool) -> None:
        dialogue.put("dota.enabled", wanted)
        if wanted:
            dialogue.ask(
                "dota.steam_key",
                "Vetting needs no key. A Steam key, from steamcommunity.com/dev/apikey, adds "
                "account age, bans and the feed of all matches.",
                optional=True,
            )
            dialogue.suggest(
                "Set your league's rules under [league], then: modbot vet sign-ups.csv"
            )

    def setup_hints(self, config: "Config") -> dict[str, str]:
        lacks_key = self.is_read(config) and not config.of(DotaSettings).steam_key
        return {"Steam": "set MODBOT_STEAM_KEY for the whole feed"} if lacks_key else {}

    def readings(self, text: str) -> list[Target]:
        return ids.readings(text)

    def guess(self, name: str) -> Target:
        return Target("steam", name)

    def spellings(self, name: str) -> list[str]:
        return ids.spellings(int(name))

    def can_look_up(self, config: "Config", target: Target) -> bool:
        return target.prefix != "steam" or bool(config.of(DotaSettings).steam_key)

    async def resolve(self, desk: "Desk", target: Target) -> Target:
        if target.prefix != "steam":
            return target
        from modbot.platforms.dota.checks import resolve_vanity

        return await resolve_vanity(desk, target.name)

    async def check(self, desk: "Desk", target: Target, asked: Target) -> "Report":
        if target.prefix == "match":
            from modbot.platforms.dota.checks import check_match

            return await check_match(desk, int(target.name))
        from modbot.platforms.dota.league.checking import check_player

        return await check_player(desk, int(target.name))

    def profiles(self, name: str) -> list[tuple[str, str]]:
        return [(site, f"https://{host}/players/{name}") for site, host in _PROFILE_SITES.items()]

    async def look_up_players(self, desk: "Desk", work: "LookUps") -> None:
        from modbot.platforms.dota.league.sheets import look_up_players

        await look_up_players(desk, work)

    def services(self, desk: "Desk") -> "list[Service]":
        from modbot.platforms.dota.service import dota_service

        return [dota_service(desk)]


PLATFORM = Dota()
