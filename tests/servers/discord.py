"""Discord's REST API, one webhook and the gateway, with its limits enforced.

with DiscordServer() as discord:
    ... post to discord.webhook, or use discord.url as the endpoint with TOKEN and CHANNEL ...
    assert "dota:7" in discord.texts()[0]
"""

import asyncio
import json
import time
from functools import partial
from itertools import count

from aiohttp import web

from tests.servers.base import Server, json_reply

TOKEN = "bot-token.for.the-loopback-server"
WEBHOOK_TOKEN = "webhook-token-for-the-loopback-server"
BOT, SERVER, OWNER, CHANNEL, OTHER_CHANNEL, WEBHOOK = range(10**17 + 1, 10**17 + 7)
# View Channel, Send Messages, Embed Links and Read Message History.
VIEW, SEND, EMBED, HISTORY = 1 << 10, 1 << 11, 1 << 14, 1 << 16
KICK_MEMBERS = 1 << 1
_WHEN = "2027-01-01T00:00:00+00:00"


def over_limits(message):
    """The names of the limits that a message's payload breaks."""
    texts = [("content", message.get("content"), 2000), ("nonce", message.get("nonce"), 25)]
    embeds = message.get("embeds") or []
    counts = [("embeds", len(embeds), 10), ("rows", len(message.get("components") or []), 5)]
    in_embeds = []
    for embed in embeds:
        in_embeds += [
            ("title", embed.get("title"), 256),
            ("description", embed.get("description"), 4096),
            ("footer", embed.get("footer", {}).get("text"), 2048),
        ]
        counts.append(("fields", len(embed.get("fields", [])), 25))
        for field in embed.get("fields", []):
            in_embeds += [("name", field["name"], 256), ("value", field["value"], 1024)]
            counts.append(("empty field", not (field["name"] and field["value"]), 0))
    for row in message.get("components") or []:
        counts.append(("buttons", len(row["components"]), 5))
        for item in row["components"]:
            texts += [("label", item.get("label"), 80), ("custom_id", item["custom_id"], 100)]
    texts += [*in_embeds, ("all embeds", "".join(text or "" for _, text, _ in in_embeds), 6000)]
    counts += [(name, len((text or "").encode("utf-16-le")) // 2, n) for name, text, n in texts]
    return [name for name, used, limit in counts if used > limit]


def text_of(message):
    """Everything readable in a message's payload."""
    parts = [message.get("content")]
    for embed in message.get("embeds") or []:
        parts += [embed.get("title"), embed.get("description")]
        parts += [f"{field['name']}\n{field['value']}" for field in embed.get("fields", [])]
    return "\n".join(filter(None, parts))


class DiscordServer(Server):
    prefix = "/api/v10"

    def __init__(self):
        super().__init__()
        # What the channels hold now, by message id, oldest first.
        self.messages = {}
        self.channels = {CHANNEL, OTHER_CHANNEL}
        self.permissions = VIEW | SEND | EMBED | HISTORY
        self.webhook_deleted = False
        self.webhook_in_forum = False
        # Until the next message is posted.
        self.thread_archived = False
        self.timed_out_until = None
        self.interactions_endpoint_url = None
        self.invited = True
        self.gateway_url = None
        self.commands = []
        self.identified = []
        # Set to a `RateLimits` to enforce them, and to the seconds that each request takes.
        self.limits, self.latency = None, 0
        # After 15 minutes, a command can no longer be answered.
        self.tokens_expired = False
        # By interaction id: when it was sent and acknowledged, and the answer that followed.
        self.sent, self.acknowledged, self.answers = {}, {}, {}
        self._nonces = {}
        self._ids = count(2 * 10**17)
        self._socket = None

    @property
    def webhook(self):
        return f"{self.url}/webhooks/{WEBHOOK}/{WEBHOOK_TOKEN}"

    def texts(self, channel=CHANNEL):
        held = list(self.messages.values())
        return [text_of(message) for message in held if message["channel_id"] == str(channel)]

    def routes(self):
        hook = f"{self.prefix}/webhooks/{WEBHOOK}/{{token}}"
        channel = self.prefix + "/channels/{channel}"
        guild = self.prefix + "/guilds/{guild}"
        return [
            web.get(hook, self._hooked(self._webhook)),
            web.post(hook, self._hooked(self._post)),
            web.route("*", hook + "/messages/{message}", self._hooked(self._change)),
            web.get(self.prefix + "/users/@me", self._fixed(lambda: _user(BOT))),
            web.get(self.prefix + "/oauth2/applications/@me", self._fixed(self._application)),
            web.get(self.prefix + "/gateway/bot", self._fixed(self._gateway_address)),
            web.get(guild, self._fixed(self._guild)),
            web.get(guild + "/members/{member}", self._fixed(self._own_member)),
            web.get(channel, self._as_bot(self._get_channel)),
            web.post(channel + "/messages", self._as_bot(self._post)),
            web.route("*", channel + "/messages/{message}", self._as_bot(self._change)),
            web.put(
                self.prefix + "/applications/{app}/guilds/{guild}/commands",
                self._as_bot(self._sync),
            ),
            web.post(self.prefix + "/interactions/{id}/{token}/callback", self._acknowledge),
            web.route("*", f"{self.prefix}/webhooks/{BOT}/{{id}}{{rest:.*}}", self._answer),
            web.get("/gateway", self._gateway),
        ]

    @web.middleware
    async def _intercept(self, request, handler):
        respond = partial(super()._intercept, request, handler)
        if not request.content_type.startswith("multipart/"):
            await request.read()
        await asyncio.sleep(self.latency / 2)
        line = f"{request.method} {request.path.removeprefix(self.prefix)}"
        response = await (self.limits.answer(line, respond) if self.limits else respond())
        await asyncio.sleep(self.latency / 2)
        return response

    async def rate_limit(self, request, handler):
        reply = {"message": "You are being rate limited.", "retry_after": 0.05, "global": False}
        return json_reply(reply, 429, {"Via": "1.1 google", "Retry-After": "1"})

    async def revoked(self, request, handler):
        return _error(401, 0)

    def slash(self, name, options_by_user):
        """Each user, a moderator, runs the command at the same moment. Returns the ids."""
        events = [self._interaction(name, *entry) for entry in options_by_user.items()]

        async def dispatch():
            self.sent |= dict.fromkeys((event["id"] for event in events), time.perf_counter())
            for event in events:
                await self._dispatch("INTERACTION_CREATE", event)

        asyncio.run_coroutine_threadsafe(dispatch(), self._loop).result()
        return [event["id"] for event in events]

    def drop_gateway(self):
        asyncio.run_coroutine_threadsafe(self._socket.close(code=4010), self._loop)

    def _hooked(self, answer):
        async def handle(request):
            if self.webhook_deleted:
                return _error(404, 10015)
            if request.match_info["token"] != WEBHOOK_TOKEN:
                return _error(401, 50027)
            return await answer(request)

        return handle

    def _as_bot(self, answer):
        async def handle(request):
            channel = request.match_info.get("channel")
            if request.headers.get("Authorization") != f"Bot {TOKEN}":
                return _error(401, 0)
            if channel and int(channel) not in self.channels:
                return _error(404, 10003)
            if (channel or "guild" in request.match_info) and not self.invited:
                return _error(403, 50001)
            if channel and not self.permissions & VIEW:
                return _error(403, 50001)
            if channel and request.method == "POST" and not self.permissions & SEND:
                return _error(403, 50013)
            return await answer(request)

        return handle

    def _fixed(self, value):
        async def answer(request):
            return json_reply(value())

        return self._as_bot(answer)

    async def _webhook(self, request):
        return json_reply({"id": str(WEBHOOK), "name": "modbot", "channel_id": str(CHANNEL)})

    async def _get_channel(self, request):
        return json_reply(_channel(request.match_info["channel"]))

    async def _post(self, request):
        payload = await payload_of(request)
        as_bot = "channel" in request.match_info
        if self.webhook_in_forum and not as_bot and "thread_id" not in request.query:
            return _error(400, 220001)
        if not (payload.get("content") or payload.get("embeds") or payload.get("components")):
            return _error(400, 50006)
        if over_limits(payload):
            return _error(400, 50035)
        nonce = payload.get("nonce") if as_bot and payload.get("enforce_nonce") else None
        if nonce in self._nonces:
            return json_reply(self._nonces[nonce])
        channel = request.match_info.get("channel") or request.query.get("thread_id", CHANNEL)
        message = _message(next(self._ids), channel) | payload
        if "message_reference" in message:
            message["message_reference"] |= {"channel_id": str(channel)}
        self.messages[message["id"]] = message
        self.thread_archived = False
        if nonce:
            self._nonces[nonce] = message
        waits = as_bot or request.query.get("wait") == "true"
        return json_reply(message) if waits else web.Response(status=204)

    async def _change(self, request):
        message = self.messages.get(request.match_info["message"])
        channel = request.match_info.get("channel") or request.query.get("thread_id", CHANNEL)
        if message is None or message["channel_id"] != str(channel):
            return _error(404, 10008)
        if request.method == "DELETE":
            del self.messages[message["id"]]
            return web.Response(status=204)
        if self.thread_archived:
            return _error(400, 50083)
        if over_limits(payload := await request.json()):
            return _error(400, 50035)
        message.update(payload)
        return json_reply(message)

    async def _sync(self, request):
        self.commands = await request.json()
        known = {"id": "1", "application_id": str(BOT), "description": ""}
        return json_reply([known | command for command in self.commands])

    async def _acknowledge(self, request):
        self.acknowledged[request.match_info["id"]] = time.perf_counter()
        return json_reply({"interaction": {"id": request.match_info["id"], "type": 2}})

    async def _answer(self, request):
        if self.tokens_expired:
            return _error(401, 50027)
        self.answers[request.match_info["id"]] = payload = await payload_of(request)
        return json_reply(_message(next(self._ids), CHANNEL) | payload)

    def _application(self):
        return _application() | {"interactions_endpoint_url": self.interactions_endpoint_url}

    def _own_member(self):
        return _member(BOT) | {"communication_disabled_until": self.timed_out_until}

    def _gateway_address(self):
        url = self.gateway_url or f"ws://127.0.0.1:{self._port}/gateway"
        return {"url": url, "shards": 1, "session_start_limit": {}}

    def _guild(self):
        everyone = {"id": str(SERVER), "name": "@everyone", "permissions": str(self.permissions)}
        return {"id": str(SERVER), "name": "League", "owner_id": str(OWNER), "roles": [everyone]}

    async def _gateway(self, request):
        self._socket = socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            event = json.loads(frame.data)
            if event["op"] == 1:
                await socket.send_json({"op": 11})
            elif event["op"] == 2:
                self.identified.append(event["d"])
                ready = {"user": _user(BOT), "guilds": [], "session_id": "1"}
                resume = {"resume_gateway_url": self._gateway_address()["url"]}
                await self._dispatch("READY", ready | resume)
                guild = self._guild() | {"channels": [_channel(CHANNEL)], "unavailable": False}
                await self._dispatch("GUILD_CREATE", guild)
        return socket

    async def _dispatch(self, name, data):
        await self._socket.send_json({"op": 0, "t": name, "s": next(self._ids), "d": data})

    def _interaction(self, name, user, options):
        number = str(next(self._ids))
        given = [
            {"name": key, "type": 5 if isinstance(value, bool) else 3, "value": value}
            for key, value in options.items()
        ]
        return {
            **{"id": number, "token": number, "type": 2, "version": 1},
            **{"application_id": str(BOT), "attachment_size_limit": 10 << 20},
            **{"guild_id": str(SERVER), "channel": _channel(CHANNEL)},
            "member": _member(user) | {"permissions": str(KICK_MEMBERS)},
            "data": {"id": "1", "type": 1, "name": name, "guild_id": str(SERVER), "options": given},
        }


async def payload_of(request):
    """With any uploads under "files", as text by name."""
    if not request.content_type.startswith("multipart/"):
        return await request.json()
    form = dict(await request.post())
    payload = json.loads(form.pop("payload_json"))
    files = {each.filename: each.file.read().decode(errors="replace") for each in form.values()}
    return payload | {"attachments": [], "files": files}


def _error(status, code):
    return json_reply({"message": "Refused", "code": code}, status)


def _user(number):
    return {"id": str(number), "username": f"user{number}", "discriminator": "0", "avatar": None}


def _member(number):
    return {"user": _user(number), "roles": [], "joined_at": _WHEN, "flags": 0}


def _application():
    return {
        **{"id": str(BOT), "name": "modbot", "description": "", "icon": None, "verify_key": ""},
        **{"bot_public": False, "bot_require_code_grant": False, "owner": _user(OWNER)},
    }


def _channel(number):
    return {"id": str(number), "type": 0, "guild_id": str(SERVER), "name": "alerts", "position": 0}


def _message(number, channel):
    return {
        **{"id": str(number), "channel_id": str(channel), "author": _user(BOT), "type": 0},
        **{"content": "", "embeds": [], "attachments": [], "mentions": [], "mention_roles": []},
        **{"timestamp": _WHEN, "edited_timestamp": None, "pinned": False, "tts": False},
        "mention_everyone": False,
    }
