"""praw, with its failures explained. Everything here blocks, and must stay off the event loop."""

from typing import Any

import praw
import prawcore
from praw.exceptions import PRAWException
from requests import Response

from modbot.errors import CredentialError, NotFoundError, RejectedError, ServiceError
from modbot.platforms.mending import storable
from modbot.platforms.reddit.replies import ForbiddenError
from modbot.platforms.reddit.settings import CLOSING, RedditSettings
from modbot.platforms.registry import layout
from modbot.platforms.retry_after import seconds_to_wait
from modbot.text import plain

_TOKEN_PATH = "/api/v1/access_token"
_APP_REFUSED = f"Reddit refused the app. Check reddit.client_id and client_secret. {CLOSING}"


class _Requestor(prawcore.Requestor):
    """Raises before praw can retry: a repeated POST would send a message twice."""

    def request(self, *args: Any, timeout: float | None = None, **kwargs: Any) -> Response:
        try:
            response = super().request(*args, timeout=self.timeout, **kwargs)
        except prawcore.RequestException as error:
            # The exception itself holds the request, password included.
            cause = type(error.original_exception).__name__
            raise ServiceError(f"Reddit did not answer ({cause}).") from None
        status, challenge = response.status_code, response.headers.get("www-authenticate", "")
        if status == 429:
            wait = seconds_to_wait(response.headers)
            wait = wait or seconds_to_wait(response.headers, "x-ratelimit-reset") or 60
            raise ServiceError("Reddit's rate limit is used up.", min(wait, 600))
        if status >= 500 or status == 408:
            raise ServiceError(f"Reddit is having trouble (HTTP {status}).")
        if status == 401 and challenge.endswith('"invalid_token"'):
            return response  # praw signs in again
        # Reddit denies one resource in JSON, and blocks a whole client with a web page.
        if status == 403 and _is_json(response) and not response.url.endswith(_TOKEN_PATH):
            raise ForbiddenError("Reddit denied access (HTTP 403).")
        if status in (401, 403, 410):
            raise CredentialError(_APP_REFUSED)
        return response


def _is_json(response: Response) -> bool:
    return "json" in response.headers.get("content-type", "")


class Session:
    def __init__(self, credentials: RedditSettings, endpoint: str, timeout: float) -> None:
        official = endpoint == layout().endpoints["reddit"]
        user = f" (by /u/{credentials.username})" if credentials.username else ""
        # Every value is given, so that a praw.ini in the working folder cannot redirect secrets.
        self._reddit = praw.Reddit(
            client_id=credentials.client_id,
            client_secret=credentials.client_secret or None,
            username=credentials.username or None,
            password=credentials.password or None,
            refresh_token=None,
            user_agent=f"python:modbot:1{user}",
            oauth_url=f"{endpoint}/",
            reddit_url="https://www.reddit.com" if official else endpoint,
            check_for_updates=False,
            requestor_class=_Requestor,
            requestor_kwargs={"timeout": timeout},
        )

    def request(self, path: str, params: dict[str, Any], form: dict[str, Any] | None) -> Any:
        """The reply as plain JSON: praw's own objects fetch again when a field is missing."""
        method = "GET" if form is None else "POST"
        try:
            reply = self._reddit.request(method=method, path=path, params=params, data=form)
            return storable(reply)
        except (prawcore.NotFound, prawcore.Redirect):
            raise NotFoundError("Reddit does not have that (HTTP 404).") from None
        except prawcore.OAuthException:
            raise CredentialError(
                "Reddit refused the sign-in. Check reddit.username and password (the account "
                f"must be a developer of the app, without two-factor sign-in). {CLOSING}"
            ) from None
        except prawcore.InvalidToken:
            raise CredentialError(_APP_REFUSED) from None
        except (prawcore.BadJSON, ValueError, KeyError, TypeError, RecursionError):
            raise ServiceError("Reddit sent a reply that is not its usual JSON.") from None
        except prawcore.ResponseException as error:
            if error.response.url.endswith(_TOKEN_PATH):
                raise CredentialError(_APP_REFUSED) from None
            status = error.response.status_code
            failure = RejectedError if form and status in (400, 413) else ServiceError
            raise failure(f"Reddit answered HTTP {status}.") from None
        except PRAWException as error:
            if "RATELIMIT" in str(error):
                raise ServiceError("Reddit asks for a break between messages.", 60) from None
            failure = RejectedError if form else ServiceError
            raise failure(f"Reddit rejected the request: {plain(str(error), 200)}") from None
