"""The [reddit] table of the config file."""

from typing import Annotated

from modbot.config.section import Section, from_variable, key, secret

CLOSING = (
    "Reddit is reported to be closing its public API: it grants no new access, apps that are not "
    "registered at developers.reddit.com/app-registration lose theirs from 12 January 2027, and "
    "all public access ends in March 2027. Nothing else in modbot depends on Reddit."
)


class RedditSettings(Section, frozen=True):
    table = "reddit"

    client_id: Annotated[
        str, from_variable("The id of an existing script app.", "MODBOT_REDDIT_CLIENT_ID")
    ] = ""
    client_secret: Annotated[str, secret("Its secret.", "MODBOT_REDDIT_CLIENT_SECRET")] = ""
    username: Annotated[str, from_variable("A moderator account.", "MODBOT_REDDIT_USERNAME")] = ""
    password: Annotated[str, secret("Its password.", "MODBOT_REDDIT_PASSWORD")] = ""
    subreddit: Annotated[
        str, from_variable("The subreddit to serve.", "MODBOT_REDDIT_SUBREDDIT")
    ] = ""
    modmail: Annotated[bool, key("Send reports to its modmail, and take commands there.")] = True
    poll_seconds: Annotated[
        float, key("Seconds between reads of the subreddit and of modmail.", gt=0, le=3600)
    ] = 15
    rescore_hours: Annotated[float, key("An author is scored once in this period.", gt=0)] = 24
    alert_on_verdicts: Annotated[
        bool, key("Alert on the Reddit model's verdict alone, not only in the digest.")
    ] = False

    @property
    def community(self) -> str:
        """The subreddit's bare name, however it was written."""
        return self.subreddit.strip("/ ").rpartition("/")[2]
