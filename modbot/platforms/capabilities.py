"""What a platform can do besides naming its subjects. Its class inherits the ones that it has."""

from typing import TYPE_CHECKING, Literal

from modbot.platforms.description import Platform

if TYPE_CHECKING:
    from modbot.config.schema import Config
    from modbot.desk.core import Desk
    from modbot.desk.league.records import LookUps
    from modbot.detectors.accounts.record import Post
    from modbot.detectors.messages.record import ChatMessage
    from modbot.platforms.dialogue import Dialogue


class Judged(Platform):
    """A model scores what it brings in, and a setting turns those scores into cases."""

    model: str
    setting: str
    # What its terms say about training on its data.
    training_terms = ""


class Accounts(Judged):
    """It has profiles and timelines, which may be bots'."""

    setting = "bots_cost"
    # The keys of the site's own accounts, which speak for moderators and are never accused.
    staff: tuple[str, ...] = ()
    # Whether shared text accuses the later poster, or makes a ring of all who post it.
    shared_text: Literal["copier", "ring"] = "copier"
    has_reposts = False

    def post_url(self, post: "Post") -> str | None:
        return None

    def alerts_on_verdicts(self, config: "Config") -> bool:
        """Whether the account model's verdict alone earns an alert, or only the digest."""
        return True


class Games(Judged):
    """It has matches, and players whom a league can vet."""

    model, setting = "matches", "cutoff"

    def profiles(self, name: str) -> list[tuple[str, str]]:
        """A player's pages on other sites, each with the site's name."""
        return []

    async def look_up_players(self, desk: "Desk", work: "LookUps") -> None:
        raise NotImplementedError


class Chat(Judged):
    """It has messages, whose authors are the community's members."""

    model, setting = "messages", "scam_points"

    def message_url(self, message: "ChatMessage") -> str | None:
        return None

    def completed(self, message: "ChatMessage") -> "ChatMessage":
        """A message from a file, with what its ids tell filled in."""
        return message

    def trap_channels(self, config: "Config") -> list[str]:
        return []


class Enforcement(Platform):
    """Moderators can have the bot remove posts there."""

    times_out = False

    def post_id(self, url: str) -> str | None:
        """The name by which a post is removed."""
        return None

    def is_elsewhere(self, config: "Config", url: str) -> bool:
        """Whether a post is known to be outside the community, whose moderators cannot touch it."""
        return False


class Metering(Platform):
    """It charges for what is read."""

    def daily_cap(self, config: "Config") -> float:
        """In dollars."""
        raise NotImplementedError


class Setup(Platform):
    """`modbot init` asks for its keys."""

    setup_question: str

    def ask_keys(self, dialogue: "Dialogue", wanted: bool) -> None:
        raise NotImplementedError

    def setup_hints(self, config: "Config") -> dict[str, str]:
        """For `doctor`: each part that is switched off, and how to switch it on."""
        return {}
