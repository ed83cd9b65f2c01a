"""The [discord] table of the config file."""

from typing import Annotated, NamedTuple

from msgspec import Meta, field

from modbot.config.section import (
    TOKEN,
    URL,
    Section,
    for_each_source,
    key,
    secret,
)
from modbot.platforms import registry


class Route(NamedTuple):
    # By its role and not its id, so that a replaced channel inherits what is still unsent.
    name: str
    channel_id: int
    sources: frozenset[str]
    takes_notices: bool


class DiscordSettings(Section, frozen=True):
    table = "discord"

    webhook: Annotated[
        str,
        secret(
            "A webhook URL: alerts without buttons.", "MODBOT_DISCORD_WEBHOOK", pattern=f"^$|{URL}"
        ),
    ] = ""
    token: Annotated[
        str,
        secret("A bot token: buttons and slash commands.", "MODBOT_DISCORD_TOKEN", pattern=TOKEN),
    ] = ""
    channel: Annotated[
        int, key("The id of the text channel for the bot's alerts and notices.", ge=0)
    ] = 0
    channels: Annotated[
        dict[str, Annotated[int, Meta(ge=0)]],
        for_each_source("{}_channel", "The id of another channel for one source."),
    ] = field(default_factory=dict)
    server: Annotated[
        int, key("The id of the one server to answer. By default, the channel's.", ge=0)
    ] = 0
    watched_only: Annotated[
        tuple[str, ...],
        key('Sources that alert on watched accounts only, such as ["dota"].'),
    ] = ()
    check_roles: Annotated[
        tuple[int, ...], key("Ids of the roles that may check and browse. Empty: moderators.")
    ] = ()
    label_roles: Annotated[
        tuple[int, ...], key("Ids of the roles that may label, note and watch. Empty: moderators.")
    ] = ()
    tune_roles: Annotated[
        tuple[int, ...],
        key("Ids of the roles that may tune, pause and forget. Empty: moderators."),
    ] = ()
    checks_per_minute: Annotated[int, key("Checks that one user may ask for.", ge=1)] = 6
    protect: Annotated[
        bool, key("Read the server's messages for scams. Needs the Message Content intent.")
    ] = False
    trap_channels: Annotated[
        tuple[int, ...], key("Ids of channels, forums or threads where any post is flagged.")
    ] = ()
    exempt_roles: Annotated[
        tuple[int, ...], key("Ids of roles whose messages are not read, beside the moderators'.")
    ] = ()
    exempt_channels: Annotated[
        tuple[int, ...], key("Ids of channels and categories that are not read.")
    ] = ()
    ping_role: Annotated[
        int, key("The id of a role that an alert for a scam or a raid pings.", ge=0)
    ] = 0
    timeout_minutes: Annotated[
        int, key("How long a time-out lasts. Discord allows under 28 days.", ge=1, le=40_000)
    ] = 1440
    auto_timeout: Annotated[
        bool, key("Time a member out, without a click, on the surest signs. It deletes nothing.")
    ] = False

    def __post_init__(self) -> None:
        if unknown := set(self.watched_only) - set(registry.sources()):
            choices = ", ".join(registry.sources())
            raise ValueError(f"watched_only: {min(unknown)[:40]} is none of {choices}")

    @property
    def routes(self) -> list[Route]:
        """Which sources go to which of the bot's channels."""
        own = {source: self.channels.get(source, 0) for source in registry.sources()}
        rest = frozenset(source for source, channel in own.items() if not channel)
        found = [Route("discord", self.channel, rest, True)] if self.channel else []
        for source in filter(own.get, own):
            found.append(Route(f"discord {source}", own[source], frozenset([source]), not found))
        return found

    def wants(self, source: str, is_watched: bool) -> bool:
        return is_watched or source not in self.watched_only
