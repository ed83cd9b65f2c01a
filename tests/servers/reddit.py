"""Reddit's OAuth API for one subreddit, with its modmail. All content is invented."""

import itertools
import time
from base64 import b64encode
from datetime import UTC, datetime

from aiohttp import web

from tests.servers.base import Server, json_reply

SETTINGS = {
    "client_id": "app-id",
    "client_secret": "app-secret-7f3a",
    "username": "modbot_test",
    "password": "sign-in-secret-91c",
    "subreddit": "testsub",
}
BOT, SUBREDDIT = SETTINGS["username"], SETTINGS["subreddit"]
_ERRORS = {400: "Bad Request", 403: "Forbidden", 404: "Not Found"}


def error(status):
    return json_reply({"message": _ERRORS[status], "error": status}, status)


def _listing(request, children, kind="Listing", name=lambda child: child["data"]["name"]):
    names = [name(child) for child in children]
    after = request.query.get("after")
    start = names.index(after) + 1 if after in names else 0
    end = start + min(int(request.query.get("limit", 25)), 100)
    more = names[end - 1] if end < min(len(names), 1000) else None
    return {"kind": kind, "data": {"after": more, "before": None, "children": children[start:end]}}


class RedditServer(Server):
    def __init__(self):
        super().__init__()
        self.things = []
        # Lower-case name to "active", "suspended", "missing", "hidden" or "forbidden".
        self.users = {}
        self.moderators = [BOT, "ModAlice"]
        self.approved = []
        # By moderator, where it is not "all".
        self.permissions = {}
        self.removed = []
        self.conversations, self.appeals = {}, set()
        self.token = "token-1"
        self.remaining = 1000
        self.reset = 1
        self._ids = itertools.count(36**4)

    def comment(self, author, body, at=None, subreddit=SUBREDDIT):
        id_ = f"{next(self._ids):x}"
        link = f"/r/{subreddit}/comments/thread1/a_title/{id_}/"
        fields = {"body": body, "parent_id": "t3_thread1", "link_id": "t3_thread1"}
        return self._add("t1", id_, author, at, subreddit, permalink=link, **fields)

    def submit(self, author, title, at=None, subreddit=SUBREDDIT, **fields):
        id_ = f"{next(self._ids):x}"
        link = f"/r/{subreddit}/comments/{id_}/a_title/"
        fields = {"title": title, "selftext": "", "url": f"https://i.redd.it/{id_}.png"} | fields
        return self._add("t3", id_, author, at, subreddit, permalink=link, **fields)

    def _add(self, kind, id_, author, at, subreddit, **fields):
        self.users.setdefault(author.lower(), "active")
        data = {"id": id_, "name": f"{kind}_{id_}", "author": author, "subreddit": subreddit}
        data |= {"created_utc": float(at or time.time()), "score": 1, **fields}
        self.things.append({"kind": kind, "data": data})
        return data

    def write(self, author, body, conversation=None, subject="A question", private=None):
        """A modmail message. A moderator's new conversation is a discussion among moderators."""
        is_mod = author in self.moderators
        now = datetime.now(UTC).isoformat()
        if conversation is None:
            conversation = f"c{next(self._ids):x}"
            internal = is_mod if private is None else private
            fresh = {"id": conversation, "subject": subject, "isInternal": internal, "messages": []}
            self.conversations[conversation] = fresh
        thread = self.conversations[conversation]
        thread["lastUpdated"] = now
        thread["messages"].append(
            {
                "id": f"m{next(self._ids):x}",
                "date": now,
                "bodyMarkdown": body,
                "isInternal": thread["isInternal"] or bool(private),
                "author": {"name": author, "isMod": is_mod, "isAdmin": False, "isDeleted": False},
            }
        )
        return conversation

    def said(self, conversation=None):
        """The bodies of the bot's own messages."""
        threads = (
            [self.conversations[conversation]] if conversation else self.conversations.values()
        )
        messages = [message for thread in threads for message in thread["messages"]]
        return [each["bodyMarkdown"] for each in messages if each["author"]["name"] == BOT]

    def routes(self):
        mail = "/api/mod/conversations/"
        signed = [
            (web.get, "/api/v1/me", lambda *_: {"name": BOT, "id": "b0t"}),
            (web.get, "/api/info/", self._info),
            (web.post, "/api/remove/", self._remove),
            (web.get, "/user/{name}/about/", self._about),
            (web.get, "/user/{name}/overview", self._overview),
            (web.get, "/r/{sub}/{feed:comments|new}/", self._feed),
            (web.get, "/r/{sub}/about/{role:moderators|contributors}/", self._members),
            (web.get, mail, self._conversations),
            (web.post, mail, self._start_conversation),
            (web.get, mail + "{id}", self._conversation),
            (web.post, mail + "{id}", self._conversation),
        ]
        routes = [method(path, self._signed(handler)) for method, path, handler in signed]
        return [web.post("/api/v1/access_token", self._access_token), *routes]

    async def _access_token(self, request):
        app = b64encode("{client_id}:{client_secret}".format(**SETTINGS).encode()).decode()
        if request.headers.get("Authorization") != f"Basic {app}":
            return json_reply({"message": "Unauthorized", "error": 401}, 401)
        form = await request.post()
        if form["grant_type"] == "password" and form["password"] != SETTINGS["password"]:
            return json_reply({"error": "invalid_grant"})
        return json_reply({"access_token": self.token, "expires_in": 86400, "scope": "*"})

    def _signed(self, handler):
        async def handle(request):
            if request.headers.get("Authorization") != f"bearer {self.token}":
                return await self.revoked(request, None)
            if request.match_info.get("sub", SUBREDDIT).lower() != SUBREDDIT:
                return web.Response(status=302, headers={"Location": "/subreddits/search.json"})
            reply = handler(request, await request.post())
            response = reply if isinstance(reply, web.Response) else json_reply(reply)
            response.headers.update(self._limits(self.remaining))
            return response

        return handle

    def _limits(self, remaining):
        return {
            "x-ratelimit-remaining": f"{remaining:.1f}",
            "x-ratelimit-used": str(1001 - remaining),
            "x-ratelimit-reset": str(self.reset),
        }

    async def rate_limit(self, request, handler):
        return web.Response(status=429, text="Too Many Requests", headers=self._limits(0))

    async def revoked(self, request, handler):
        challenge = {"www-authenticate": 'Bearer realm="reddit", error="invalid_token"'}
        return json_reply({"message": "Unauthorized", "error": 401}, 401, challenge)

    def _newest(self, wanted):
        things = [thing for thing in reversed(self.things) if wanted(thing)]
        return sorted(things, key=lambda thing: -thing["data"]["created_utc"])

    def _by(self, name):
        return self._newest(lambda thing: thing["data"]["author"].lower() == name.lower())

    def _info(self, request, _):
        wanted = request.query["id"]
        return _listing(request, self._newest(lambda thing: thing["data"]["name"] == wanted))

    def _may(self, moderator):
        return self.permissions.get(moderator, ["all"])

    def _remove(self, _, form):
        own = (t["data"]["subreddit"] for t in self.things if t["data"]["name"] == form["id"])
        if next(own, None) != SUBREDDIT or not {"all", "posts"} & {*self._may(BOT)}:
            return error(403)
        self.removed.append(form["id"])
        return {}

    def _about(self, request, _):
        name = request.match_info["name"]
        state = self.users.get(name.lower(), "missing")
        if state == "missing":
            return error(404)
        name = next((thing["data"]["author"] for thing in self._by(name)), name)
        if state == "suspended":
            return {"kind": "t2", "data": {"name": name, "is_suspended": True, "total_karma": 0}}
        data = {"name": name, "id": "u1", "created_utc": 1.5e9, "link_karma": 12}
        return {"kind": "t2", "data": data | {"comment_karma": 340, "subreddit": None}}

    def _overview(self, request, _):
        name = request.match_info["name"]
        state = self.users.get(name.lower(), "missing")
        if state in ("missing", "suspended", "forbidden"):
            return error(404 if state == "missing" else 403)
        return _listing(request, [] if state == "hidden" else self._by(name))

    def _feed(self, request, _):
        wanted = ("t1" if request.match_info["feed"] == "comments" else "t3", SUBREDDIT)
        things = self._newest(lambda thing: (thing["kind"], thing["data"]["subreddit"]) == wanted)
        return _listing(request, things)

    def _members(self, request, _):
        if request.match_info["role"] == "moderators":
            children = [
                {"name": name, "mod_permissions": self._may(name)} for name in self.moderators
            ]
            return {"kind": "UserList", "data": {"children": children}}
        if BOT not in self.moderators:
            return error(403)
        children = [{"name": name, "date": 1.6e9} for name in self.approved]
        return _listing(request, children, name=lambda child: child["name"])

    def _summary(self, thread):
        last = [{"id": thread["messages"][-1]["id"], "key": "messages"}]
        fields = {key: value for key, value in thread.items() if key != "messages"}
        return fields | {"objIds": last, "numMessages": len(thread["messages"])}

    def _conversations(self, request, _):
        if BOT not in self.moderators:
            return error(403)
        # As at Reddit, "all" lists neither discussions nor ban appeals.
        threads = [
            thread
            for id_, thread in self.conversations.items()
            if request.query.get("state")
            == ("mod" if thread["isInternal"] else "appeals" if id_ in self.appeals else "all")
        ]
        threads.sort(key=lambda thread: thread["lastUpdated"], reverse=True)
        page = _listing(request, threads, name=lambda thread: thread["id"])["data"]["children"]
        return {
            "conversationIds": [thread["id"] for thread in page],
            "conversations": {thread["id"]: self._summary(thread) for thread in page},
            "messages": {thread["messages"][-1]["id"]: thread["messages"][-1] for thread in page},
        }

    def _start_conversation(self, request, form):
        if BOT not in self.moderators or form["srName"].lower() != SUBREDDIT:
            return error(403)
        if not 0 < len(form["subject"]) <= 100 or not 0 < len(form["body"]) <= 10_000:
            return error(400)
        id_ = self.write(BOT, form["body"], subject=form["subject"], private="to" not in form)
        return json_reply(self._whole(id_), 201)

    def _conversation(self, request, form):
        id_ = request.match_info["id"]
        if BOT not in self.moderators or id_ not in self.conversations:
            return error(404 if BOT in self.moderators else 403)
        if request.method == "POST":
            if not 0 < len(form["body"]) <= 10_000:
                return error(400)
            self.write(BOT, form["body"], id_, private=form["isInternal"] == "True")
        return self._whole(id_)

    def _whole(self, id_):
        thread = self.conversations[id_]
        messages = {message["id"]: message for message in thread["messages"]}
        return {"conversation": self._summary(thread), "messages": messages, "modActions": {}}
