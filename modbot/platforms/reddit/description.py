"""Reddit, as the rest of modbot knows it."""

from typing import TYPE_CHECKING

from modbot.errors import ModbotError
from modbot.platforms.capabilities import Accounts, Enforcement, Setup
from modbot.platforms.reddit.settings import RedditSettings
from modbot.targets import HOST, NAME, REST, STORED_NAME, Target, whole

if TYPE_CHECKING:
    from modbot.config.schema import Config
    from modbot.desk.core import Desk
    from modbot.desk.reports.report import Report
    from modbot.detectors.accounts.record import Post
    from modbot.platforms.dialogue import Dialogue
    from modbot.platforms.service import Service


_SITE = "https://www.reddit.com"
_PLACE = r"(?:/r/[\w-]+|/u(?:ser)?/[\w-]+)?"
_POST = (
    rf"(?:(?:https?://)?(?:www\.)?redd\.it|{HOST}reddit\.com{_PLACE}/(?:comments|gallery))"
    rf"/([a-z\d]{{1,13}})(?:/[^/?#\s]*/([a-z\d]{{1,13}}))?{REST}"
)
_SHARED = rf"{HOST}reddit\.com{_PLACE}/s/\w+{REST}"
_FORMS = (
    rf"reddit:{STORED_NAME}",
    rf"(?:reddit:\s*(?:/?u/)?|/?u(?:ser)?/){NAME}/?",
    rf"{HOST}reddit\.com/u(?:ser)?/(?!me(?![\w-])){NAME}{REST}",
)
_KEYS = {
    "subreddit": "The subreddit's name.",
    "client_id": "The id of a script app that you already have, at reddit.com/prefs/apps. Reddit "
    "is reported to grant no new ones; without one, `modbot scan` still reads saved files.",
    "client_secret": "The app's secret.",
    "username": "A moderator account that is a developer of the app.",
    "password": "That account's password.",
}


class Reddit(Accounts, Enforcement, Setup):
    name, title = "reddit", "Reddit"
    account_word = "user"
    setup_question = "Watch a subreddit?"
    usage = ("reddit:<name>",)
    other_prefixes = {"post": "Reddit post"}
    pages = {"reddit": f"{_SITE}/user/"}
    sites = ("reddit.com",)
    endpoints = {"reddit": "https://oauth.reddit.com"}
    model = "reddit"
    staff = ("automoderator", "reddit")
    training_terms = (
        "Reddit's developer terms forbid training models on its data without permission."
    )
    settings_type = RedditSettings

    def is_on(self, config: "Config") -> bool:
        return bool(config.of(RedditSettings).client_id)

    def ask_keys(self, dialogue: "Dialogue", wanted: bool) -> None:
        if wanted:
            for key, advice in _KEYS.items():
                dialogue.ask(f"reddit.{key}", advice)
            question = (
                "Campaigns and copiers always alert. Alert on each single account that looks like "
                "a bot too, instead of listing it in the daily digest?"
            )
            alerts = "reddit.alert_on_verdicts"
            dialogue.put(alerts, dialogue.wants(question, dialogue.has(alerts)))
            dialogue.suggest("Once the bot runs, write !help in a modmail discussion.")

    def setup_hints(self, config: "Config") -> dict[str, str]:
        hint = "needs credentials that already exist: Reddit is reported to grant no new ones"
        return {} if self.is_on(config) else {"Reddit": hint}

    def alerts_on_verdicts(self, config: "Config") -> bool:
        return config.of(RedditSettings).alert_on_verdicts

    def readings(self, text: str) -> list[Target]:
        if whole(text, _SHARED):
            raise ModbotError(
                "A share link does not say whose post it is. Open it, and paste the full link."
            )
        if post := whole(text, _POST, r"post:(?:t3_([a-z\d]{1,13})|t1_([a-z\d]{1,13}))"):
            return [Target("post", (f"t1_{post[2]}" if post[2] else f"t3_{post[1]}").lower())]
        return [Target("reddit", found[1])] if (found := whole(text, *_FORMS)) else []

    def guess(self, name: str) -> Target:
        return Target("reddit", name)

    def spellings(self, name: str) -> list[str]:
        return [f"u/{name}", f"user/{name}"]

    def post_url(self, post: "Post") -> str | None:
        link = post.permalink or ""
        link = _SITE + link if link.startswith("/") else link
        return link if link.startswith(f"{_SITE}/") and len(link) <= 300 else None

    def post_id(self, url: str) -> str | None:
        return next((found.name for found in self.readings(url) if found.prefix == "post"), None)

    def is_elsewhere(self, config: "Config", url: str) -> bool:
        place = whole(url, rf"{HOST}reddit\.com/(r|u|user)/([\w-]+)/.*")
        own = ("r", config.of(RedditSettings).community.lower())
        return place is not None and (place[1].lower(), place[2].lower()) != own

    def own_names(self, config: "Config") -> list[str]:
        own = config.of(RedditSettings)
        return [f"{own.community}-ModTeam", own.username] if own.community else []

    async def resolve(self, desk: "Desk", target: Target) -> Target:
        if target.prefix != "post":
            return target
        from modbot.platforms.reddit.checks import author_of

        return await author_of(desk, target.name)

    async def check(self, desk: "Desk", target: Target, asked: Target) -> "Report":
        from modbot.platforms.reddit.checks import check_reddit

        return await check_reddit(desk, target)

    def services(self, desk: "Desk") -> "list[Service]":
        from modbot.platforms.reddit.service import reddit_service

        return [reddit_service(desk)]


PLATFORM = Reddit()
