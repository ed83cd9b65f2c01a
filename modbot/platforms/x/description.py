"""X, as the rest of modbot knows it."""

from typing import TYPE_CHECKING

from modbot.errors import ModbotError
from modbot.platforms.capabilities import Accounts, Metering, Setup
from modbot.platforms.x.settings import XSettings
from modbot.targets import HOST, REST, STORED_NAME, Target, whole

if TYPE_CHECKING:
    from modbot.config.schema import Config
    from modbot.desk.core import Desk
    from modbot.desk.reports.report import Report
    from modbot.detectors.accounts.record import Post
    from modbot.platforms.dialogue import Dialogue
    from modbot.platforms.service import Service


_HANDLE = r"(\w{1,20})"
_SITE = rf"{HOST}(?:x|twitter|fxtwitter|vxtwitter|fixupx|fixvx|twittpr|xcancel)\.com/"
_NOT_A_PAGE = (
    r"(?!(?:i|home|search|explore|hashtag|intent|settings|messages|share|communities|compose"
    r"|notifications|login|logout|signup|tos|privacy|jobs|account)\b)"
)
_FORMS = (
    rf"(?:x|twitter):\s*@?{STORED_NAME}",
    rf"@{_HANDLE}",
    rf"{_SITE}i/user/(\d{{1,20}}){REST}",
    rf"{_SITE}{_NOT_A_PAGE}@?{_HANDLE}{REST}",
)


class X(Accounts, Metering, Setup):
    name, title = "x", "X"
    setup_question = "Watch X for bots?"
    usage = ("x:<handle>",)
    pages = {"x": "https://x.com/"}
    sites = ("x.com", "twitter.com")
    endpoints = {"x": "https://api.x.com"}
    has_ids = True
    model = "x"
    training_terms = "X's developer terms forbid training models on data from its API."
    shared_text, has_reposts = "ring", True
    settings_type = XSettings

    def is_on(self, config: "Config") -> bool:
        return bool(config.of(XSettings).token)

    def ask_keys(self, dialogue: "Dialogue", wanted: bool) -> None:
        if wanted:
            dialogue.ask(
                "x.token",
                "The bearer token of your app in X's developer console. X charges for every "
                "account: the test costs about 4 cents, and modbot stops at x.daily_cap.",
            )
            dialogue.ask(
                "x.own_account", "Your handle, to have those who mention it judged.", optional=True
            )
            dialogue.suggest("Check an account on X: modbot check x:HANDLE")

    def setup_hints(self, config: "Config") -> dict[str, str]:
        hint = "set MODBOT_X_TOKEN, a paid bearer token, to check and poll X accounts"
        return {} if self.is_on(config) else {"X": hint}

    def daily_cap(self, config: "Config") -> float:
        return config.of(XSettings).daily_cap

    def own_names(self, config: "Config") -> list[str]:
        return [name] if (name := config.of(XSettings).own_account) else []

    def readings(self, text: str) -> list[Target]:
        if whole(text, rf"{_SITE}i/(?:web/)?status/\d+{REST}"):
            raise ModbotError("That link does not say whose post it is. Give the author's handle.")
        return [Target("x", found[1])] if (found := whole(text, *_FORMS)) else []

    def guess(self, name: str) -> Target | None:
        return Target("x", name) if whole(name, _HANDLE) else None

    def spellings(self, name: str) -> list[str]:
        return [f"@{name}", f"x.com/{name}", f"twitter.com/{name}"]

    def page_of(self, target: Target) -> str:
        # An account whose handle is unknown goes by its id.
        return self.pages["x"] + "i/user/" * target.name.isdecimal() + target.name

    def post_url(self, post: "Post") -> str | None:
        return f"https://x.com/i/status/{post.id}" if post.id and post.id.isdecimal() else None

    async def check(self, desk: "Desk", target: Target, asked: Target) -> "Report":
        from modbot.platforms.x.checks import check_x_account

        return await check_x_account(desk, target)

    def services(self, desk: "Desk") -> "list[Service]":
        from modbot.platforms.x.service import x_service

        return [x_service(desk)]


PLATFORM = X()
