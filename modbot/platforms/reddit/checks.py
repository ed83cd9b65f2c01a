"""Looking up Reddit accounts for moderators."""

from modbot.desk.core import Desk
from modbot.desk.intake.accounts import check_account
from modbot.desk.reports.building import unrefreshed_report
from modbot.desk.reports.report import Report
from modbot.errors import ModbotError
from modbot.platforms.reddit.client import RedditClient
from modbot.platforms.reddit.settings import RedditSettings
from modbot.targets import Target

_NOT_SET_UP = (
    "Reddit is not set up: set reddit.client_id and client_secret from an app that you already "
    "have. Reddit is reported to grant no new ones."
)


def reddit_client(desk: Desk) -> RedditClient:
    """For `desk.shared`, so that everything goes through one rate limit."""
    return RedditClient(desk.config.of(RedditSettings), desk.config.endpoints["reddit"])


async def author_of(desk: Desk, post_id: str) -> Target:
    if not desk.config.of(RedditSettings).client_id:
        raise ModbotError(_NOT_SET_UP)
    return Target("reddit", await desk.shared(reddit_client).author_of(post_id))


async def check_reddit(desk: Desk, target: Target) -> Report:
    if not desk.config.of(RedditSettings).client_id:
        return await desk.read(unrefreshed_report, target, _NOT_SET_UP)
    return await desk.write(check_account, await desk.shared(reddit_client).account(target.name))
