"""X's API v2: it returns only the fields asked for, and keeps the bill."""

import itertools
import time
from datetime import datetime

import msgspec
from aiohttp import web

from modbot.detectors.accounts.record import Profile
from tests.servers.base import Server, json_reply

TOKEN = "AAAAAAAAAAAAAAAAAAAAAloopback%2Ftoken"
PROBLEMS = "https://api.x.com/2/problems/"
POST_MILLS, USER_MILLS = 5, 10


class XServer(Server):
    def __init__(self, accounts=(), *, token=TOKEN, spelling="tweet"):
        super().__init__()
        self.token = token
        self.spelling = spelling
        self.has_credit = True
        # Thousandths of a dollar. Repeats and expansions are all charged, which is the worst case.
        self.billed = 0
        # Post ids under this count as more than seven days old.
        self.search_horizon = 0
        self.accounts = {}
        self._posts = []
        self._ids = itertools.count(1_900_000_000_000_000_000)
        for account in accounts:
            self.add(account)

    def add(self, account):
        """An Account record, with its posts. Adding its id again renames or changes it."""
        self.accounts = self.accounts | {account.id: account}
        for post in reversed(account.posts):
            self.publish(account.id, post)

    def publish(self, account_id, post):
        """Add a post as the newest on the platform, and return its id."""
        post = msgspec.structs.replace(post, id=str(next(self._ids)))
        self._posts.append((account_id, post))
        return post.id

    def routes(self):
        answers = {
            "/2/users/by/username/{username}": self._one_user,
            "/2/users/by": self._users,
            "/2/users": self._users,
            "/2/users/{id}": self._one_user,
            "/2/users/{id}/tweets": self._timeline,
            "/2/users/{id}/mentions": self._mentions,
            "/2/tweets/search/recent": self._search,
        }
        return [web.get(path, self._guarded(answer)) for path, answer in answers.items()]

    async def rate_limit(self, request, handler):
        headers = {"x-rate-limit-remaining": "0", "x-rate-limit-reset": str(int(time.time()) + 600)}
        return json_reply({"title": "Too Many Requests", "type": "about:blank"}, 429, headers)

    async def revoked(self, request, handler):
        return json_reply({"title": "Unauthorized", "type": "about:blank", "status": 401}, 401)

    def _guarded(self, answer):
        async def handle(request):
            if request.headers.get("Authorization") != f"Bearer {self.token}":
                return await self.revoked(request, None)
            if not self.has_credit:
                problem = {"title": "CreditsDepleted", "type": PROBLEMS + "credits-depleted"}
                return json_reply(problem, 402)
            other = "post.fields" if self.spelling == "tweet" else "tweet.fields"
            if other in request.query:
                return _invalid(f"The query parameter [{other}] is not one of [...]")
            return answer(request)

        return handle

    def _one_user(self, request):
        ((parameter, value),) = request.match_info.items()
        body = self._lookup(parameter, [value], request.query)
        return json_reply({"data": body["data"][0]} if "data" in body else body)

    def _users(self, request):
        parameter = "ids" if "ids" in request.query else "usernames"
        values = request.query[parameter].split(",")
        if len(values) > 100:
            return _invalid(f"The number of values in the `{parameter}` list is not 1 to 100")
        return json_reply(self._lookup(parameter, values, request.query))

    def _lookup(self, parameter, values, query):
        body = {}
        handles = {account.handle.lower(): account for account in self.accounts.values()}
        for value in values:
            account = (self.accounts if parameter.startswith("id") else handles).get(value.lower())
            if account and not account.unavailable:
                body.setdefault("data", []).append(self._user(account, query))
            else:
                body.setdefault("errors", []).append(_missing(parameter, value, account))
        return body

    def _timeline(self, request):
        user = request.match_info["id"]
        account = self.accounts.get(user)
        if not account or account.unavailable:
            return json_reply({"errors": [_missing("id", user, account)]})
        if account.profile and account.profile.protected:
            problem = _missing("id", user, None) | {
                "title": "Authorization Error",
                "detail": f"Sorry, you are not authorized to see the user with id: [{user}].",
                "type": PROBLEMS + "not-authorized-for-resource",
            }
            return json_reply({"errors": [problem]})
        return self._listing(request.query, 5, lambda author, post: author == user)

    def _mentions(self, request):
        mention = "@" + self.accounts[request.match_info["id"]].handle.lower()
        return self._listing(request.query, 5, lambda author, post: mention in post.text.lower())

    def _search(self, request):
        if len(request.query["query"]) > 512:
            return _invalid("The query is too long")
        words = [word for word in request.query["query"].lower().split() if ":" not in word]
        return self._listing(
            request.query, 10, lambda author, post: all(word in post.text.lower() for word in words)
        )

    def _listing(self, query, least, wanted):
        count = int(query.get("max_results", 10))
        if not least <= count <= 100:
            return _invalid(f"The `max_results` value [{count}] is not between {least} and 100")
        token = query.get("pagination_token") or query.get("next_token")
        since, until = int(query.get("since_id", 0)), int(token or query.get("until_id", 1 << 63))
        if 0 < since < self.search_horizon:
            return _invalid("'since_id' must be a tweet id created within the last seven days")
        start = datetime.fromisoformat(query["start_time"]) if "start_time" in query else None
        found = [
            (author, post)
            for author, post in reversed(self._posts)
            if since < int(post.id) < until
            and wanted(author, post)
            and (not start or post.created_at >= start)
        ]
        page = found[:count]
        body = {"meta": {"result_count": len(page)}}
        if page:
            body["data"] = [self._post(author, post, query) for author, post in page]
            body["meta"] |= {"newest_id": page[0][1].id, "oldest_id": page[-1][1].id}
        if len(found) > count:
            body["meta"]["next_token"] = page[-1][1].id
        if page and "author_id" in query.get("expansions", ""):
            authors = dict.fromkeys(author for author, _ in page)
            body["includes"] = {"users": [self._user(self.accounts[a], query) for a in authors]}
        return json_reply(body)

    def _user(self, account, query):
        self.billed += USER_MILLS
        profile = account.profile or Profile()
        metrics = {
            "followers_count": profile.followers_count,
            "following_count": profile.friends_count,
            f"{self.spelling}_count": profile.statuses_count,
            "listed_count": profile.listed_count,
            "like_count": profile.favourites_count,
        }
        optional = {
            "created_at": profile.created_at,
            "description": profile.description or "",
            # X leaves these out when they are empty.
            "location": profile.location or None,
            "url": profile.url or None,
            "protected": bool(profile.protected),
            "public_metrics": {name: n for name, n in metrics.items() if n is not None},
        }
        always = {"id": account.id, "username": account.handle, "name": profile.name or "Someone"}
        return always | _asked(optional, query.get("user.fields", ""))

    def _post(self, author, post, query):
        self.billed += POST_MILLS
        kinds = {"retweeted": post.is_repost, "replied_to": post.is_reply}
        references = [{"type": kind, "id": "1"} for kind, present in kinds.items() if present]
        optional = {
            "author_id": author,
            "created_at": post.created_at,
            "entities": {"urls": [{"expanded_url": u} for u in post.urls]} if post.urls else None,
            "public_metrics": {f"re{self.spelling}_count": post.retweet_count or 0},
            f"referenced_{self.spelling}s": references or None,
        }
        asked = query.get(f"{self.spelling}.fields", "") + "," + query.get("expansions", "")
        return {"id": post.id, "text": post.text or ""} | _asked(optional, asked)


def _asked(fields, names):
    asked = {name: fields[name] for name in names.split(",") if fields.get(name) is not None}
    return msgspec.to_builtins(asked)


def _missing(parameter, value, account):
    suspended = account and account.unavailable == "suspended"
    return {
        "value": value,
        "title": "Forbidden" if suspended else "Not Found Error",
        "detail": f"User has been suspended: [{value}]."
        if suspended
        else f"Could not find user with {parameter}: [{value}].",
        "resource_type": "user",
        "parameter": parameter,
        "resource_id": value,
        "type": PROBLEMS + "resource-not-found",
    }


def _invalid(message):
    problem = {"title": "Invalid Request", "type": PROBLEMS + "invalid-request"}
    return json_reply(problem | {"errors": [{"message": message}]}, 400)
