"""The loopback Discord with members who talk, and the calls that moderate them."""

import asyncio
import io
import json
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import count

from aiohttp import web
from discord.utils import snowflake_time, time_snowflake
from PIL import Image

from tests.servers import discord as base
from tests.servers.base import json_reply
from tests.servers.discord import BOT, CHANNEL, SERVER, DiscordServer

MANAGE_SERVER, MANAGE_MESSAGES, MODERATE_MEMBERS = 1 << 5, 1 << 13, 1 << 40
VIEW_CHANNEL, MANAGE_THREADS = 1 << 10, 1 << 34
GUILD_MESSAGES, MESSAGE_CONTENT = 1 << 9, 1 << 15
ROOMS = list(range(10**17 + 100, 10**17 + 120))
FORUM, CATEGORY = 10**17 + 20, 10**17 + 21
# Roles, lowest first.
REGULAR, JANITOR, MODERATOR, BOTS, LEADER, FAN, ADMIN = range(10**17 + 30, 10**17 + 37)
_ROLES = {
    REGULAR: 0,
    JANITOR: base.KICK_MEMBERS,
    MODERATOR: MANAGE_MESSAGES | MODERATE_MEMBERS,
    BOTS: 0,
    LEADER: 0,
    FAN: 0,
    ADMIN: MANAGE_SERVER,
}
_CONTENT_FLAG = 1 << 19
# Added to a member's id, it gives that of their direct messages.
_DM = 10**12


class Channel(int):
    """The value of a command's option."""


class Role(int):
    """The same."""


def in_hours(hours):
    return (datetime.now(UTC) + timedelta(hours=hours)).isoformat()


class ChatServer(DiscordServer):
    def __init__(self):
        super().__init__()
        self.channels |= {*ROOMS, FORUM, CATEGORY}
        self.may_read_content = True
        self.bot_may = MANAGE_MESSAGES | MODERATE_MEMBERS | MANAGE_THREADS
        # By member: their roles, and the end of their time-out.
        self.roles, self.timed_out = {BOT: [BOTS]}, {}
        self.gone = set()
        # By member, when they joined, and by role, its position. Both have defaults.
        self.joined, self.positions = {}, {}
        # The bot's owner has no two-factor sign-in, which this server then requires.
        self.mfa_level = 0
        self.incidents = {}
        # By id: each thread's payload, and each upload's bytes.
        self.threads, self.media = {}, {}
        # Channels whose history the bot may not read, and members who take no direct messages.
        self.no_history, self.closed_dms = set(), set()
        # By channel: a role that may not manage its messages.
        self.closed_to = {}
        # Channels that the bot may not see.
        self.hidden = set()
        # What members have said and is still there, by message id.
        self.chat = {}
        self.posted_at = []
        self._serial = count()

    def routes(self):
        member = self.prefix + "/guilds/{guild}/members/{member}"
        messages = self.prefix + "/channels/{channel}/messages"
        own = [
            web.route("*", member, self._as_bot(self._moderate)),
            web.post(messages + "/bulk-delete", self._as_bot(self._bulk_delete)),
            web.get(messages, self._as_bot(self._history)),
            web.post(self.prefix + "/users/@me/channels", self._as_bot(self._open_dm)),
            web.put(self.prefix + "/guilds/{guild}/incident-actions", self._as_bot(self._incident)),
            web.get(self.prefix + "/attachments/{channel}/{id}/{name}", self._media),
            web.get("/attachments/{channel}/{id}/{name}", self._media),
            web.get(self.prefix + "/oauth2/applications/@me", self._fixed(self._application)),
        ]
        replaced = {route.path for route in own} - {messages}
        own.append(web.patch(self.prefix + "/channels/{channel}", self._as_bot(self._rename)))
        return own + [route for route in super().routes() if route.path not in replaced]

    def say(self, *said, ago=0, **fields):
        """Each is (member, channel, text), sent `ago` seconds back. Returns the messages.

        While the bot is not connected, they reach only the channels' history.
        """
        messages = [self._chat_message(*each, ago) | fields for each in said]
        self.chat |= {message["id"]: message for message in messages}
        self._send("MESSAGE_CREATE", messages)
        return messages

    def forward(self, member, channel, text="", **fields):
        snapshot = base._message(1, channel) | {"content": text} | fields
        reference = {"type": 1, "channel_id": str(channel), "message_id": "1"}
        carried = {"message_snapshots": [{"message": snapshot}], "message_reference": reference}
        return self.say((member, channel, ""), **carried)[0]

    def edit(self, message, text):
        self.update(message, content=text, edited_timestamp=datetime.now(UTC).isoformat())

    def update(self, message, **fields):
        """As for a pin or a link's preview: the time of the last edit stays as it was."""
        message |= fields
        self._send("MESSAGE_UPDATE", [message])

    def open_thread(self, member, parent, title, text):
        """Returns the first message. In a forum it has the thread's own id."""
        message = self._chat_message(member, parent, text, 0)
        number = message["channel_id"] = message["id"]
        state = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": base._WHEN}
        self.threads[int(number)] = thread = base._channel(number) | {
            **{"type": 11, "name": title, "parent_id": str(parent), "owner_id": str(member)},
            **{"message_count": 0, "member_count": 1, "thread_metadata": state},
        }
        self.channels.add(int(number))
        self.chat[number] = message
        self._send("THREAD_CREATE", [thread])
        self._send("MESSAGE_CREATE", [message])
        return message

    def invalidate_session(self):
        """Discord refuses to resume, and sends nothing until the bot has begun a new session."""
        self.identified[-1]["intents"] = 0
        refusal = self._socket.send_json({"op": 9, "d": False})
        asyncio.run_coroutine_threadsafe(refusal, self._loop).result()

    def upload(self, content, name="image.png"):
        """An attachment, for `say(..., attachments=[...])`."""
        number = str(next(self._ids))
        self.media[number] = content
        url = f"http://127.0.0.1:{self._port}/attachments/{CHANNEL}/{number}/{name}?ex=1&hm=2"
        found = {"id": number, "filename": name, "size": len(content), "url": url, "proxy_url": url}
        with suppress(OSError), Image.open(io.BytesIO(content)) as picture:
            found |= {"width": picture.width, "height": picture.height}
            found["content_type"] = picture.get_format_mimetype()
        return found

    def direct_messages(self, member):
        return self.texts(member + _DM)

    def buttons(self, message):
        rows = message.get("components") or []
        return {item["label"]: item["custom_id"] for row in rows for item in row["components"]}

    def click(self, user, message, label):
        """Returns the interaction's id."""
        data = {"component_type": 2, "custom_id": self.buttons(message)[label]}
        return self._interact(user, type=3, message=message, data=data)

    def pick(self, user, message, name):
        """Right-click the message, and choose the command from Apps."""
        resolved = {"messages": {message["id"]: _as_fetched(message)}}
        data = {"id": "1", "type": 3, "name": name, "guild_id": str(SERVER), "resolved": resolved}
        channel = self._room(int(message["channel_id"]))
        return self._interact(user, channel=channel, data=data | {"target_id": message["id"]})

    def _interact(self, user, **fields):
        event = self._interaction("", user, {}) | fields
        self._send("INTERACTION_CREATE", [event])
        return event["id"]

    def _interaction(self, name, user, options):
        event, granted = super()._interaction(name, user, options), self.permissions
        roles = {role["id"]: role for role in self._guild()["roles"]}
        resolved = event["data"]["resolved"] = {"roles": roles, "channels": {}}
        for option in event["data"]["options"]:
            if isinstance(value := option["value"], Channel | Role):
                option |= {"type": 7 if isinstance(value, Channel) else 8, "value": str(value)}
                resolved["channels"][str(value)] = self._room(value) | {"permissions": "0"}
        for role in self.roles.get(user, ()):
            granted |= _ROLES[role]
        # Whoever runs a slash command is a moderator.
        granted |= base.KICK_MEMBERS if name else 0
        return event | {"member": self._member(user) | {"permissions": str(granted)}}

    def _send(self, name, events):
        intents = self.identified[-1]["intents"] if self.identified else 0
        wanted = intents and (not name.startswith("MESSAGE") or intents & GUILD_MESSAGES)

        async def dispatch():
            for event in events if wanted else ():
                await self._dispatch(name, event)

        asyncio.run_coroutine_threadsafe(dispatch(), self._loop).result()

    def _chat_message(self, member, channel, text, ago):
        sent = datetime.now(UTC) - timedelta(seconds=ago)
        number = time_snowflake(sent) + next(self._serial) % 2**22
        own = {"author": base._user(member), "member": self._member(member), "content": text}
        return base._message(number, channel) | own | {"guild_id": str(SERVER)}

    def _member(self, number):
        roles = [str(role) for role in self.roles.get(number, ())]
        until = {"communication_disabled_until": self.timed_out.get(number)}
        joined = datetime.fromtimestamp(self.joined.get(number, 1.6e9), UTC).isoformat()
        return base._member(number) | until | {"roles": roles, "joined_at": joined}

    def _application(self):
        return base._application() | {"flags": _CONTENT_FLAG * self.may_read_content}

    def _guild(self):
        guild = super()._guild()
        for place, (role, may) in enumerate((_ROLES | {BOTS: self.bot_may}).items(), 1):
            own = {"id": str(role), "name": f"role{place}", "permissions": str(may)}
            guild["roles"].append(own | {"position": self.positions.get(role, place)})
        return guild | {"mfa_level": self.mfa_level, "incidents_data": self.incidents}

    async def _dispatch(self, name, data):
        if name == "READY" and self.identified[-1]["intents"] & MESSAGE_CONTENT:  # noqa: SIM102
            if not self.may_read_content:
                await self._socket.close(code=4014)
        if name == "GUILD_CREATE":
            data["channels"] = [self._room(each) for each in (CHANNEL, *ROOMS, FORUM, CATEGORY)]
            active = [n for n, each in self.threads.items() if not _is_archived(each)]
            data["threads"] = [self._room(each) for each in active]
            data["members"] = [self._member(BOT)]
        if not self._socket.closed:
            with suppress(ConnectionError):
                await super()._dispatch(name, json.loads(json.dumps(data)))

    def _room(self, channel):
        role = self.closed_to.get(channel)
        denied = {"id": str(role), "type": 0, "allow": "0", "deny": str(MANAGE_MESSAGES)}
        unseen = {"id": str(BOTS), "type": 0, "allow": "0", "deny": str(VIEW_CHANNEL)}
        room = self.threads.get(channel) or base._channel(channel) | {
            "type": {FORUM: 15, CATEGORY: 4}.get(channel, 0),
            "parent_id": str(CATEGORY) if channel == ROOMS[-1] else None,
            "permission_overwrites": [denied] * bool(role) + [unseen] * (channel in self.hidden),
        }
        return room | {"last_message_id": max(self._ids_in(channel), default=None)}

    def _ids_in(self, channel):
        return [n for n, said in list(self.chat.items()) if said["channel_id"] == str(channel)]

    async def _get_channel(self, request):
        return json_reply(self._room(int(request.match_info["channel"])))

    async def _rename(self, request):
        if not self.bot_may & MANAGE_THREADS:
            return base._error(403, 50013)
        self.threads[int(request.match_info["channel"])] |= await request.json()
        return await self._get_channel(request)

    async def _history(self, request):
        channel, query = int(request.match_info["channel"]), request.query
        if channel in self.no_history:
            return base._error(403, 50001)
        first, last = int(query.get("after", 0)), int(query.get("before", 2**64))
        ids = sorted(n for n in map(int, self._ids_in(channel)) if first < n < last)
        most = min(int(query.get("limit", 50)), 100)
        page = ids[:most] if "after" in query else ids[-most:]
        return json_reply([_as_fetched(self.chat[str(number)]) for number in reversed(page)])

    async def _open_dm(self, request):
        member = int((await request.json())["recipient_id"])
        self.channels.add(member + _DM)
        return json_reply({"id": str(member + _DM), "type": 1, "recipients": [base._user(member)]})

    async def _incident(self, request):
        if not self.bot_may & MANAGE_SERVER:
            return base._error(403, 50013)
        asked = {key: until for key, until in (await request.json()).items() if until}
        if any((datetime.fromisoformat(at) - datetime.now(UTC)).days for at in asked.values()):
            return base._error(400, 50035)
        self.incidents = asked
        return json_reply(asked)

    async def _media(self, request):
        """Resized on request, as Discord's media proxy does. A deleted upload is gone."""
        content, query = self.media.get(request.match_info["id"]), request.query
        if content is None:
            return web.Response(status=404)
        if "width" in query and "height" in query:
            with Image.open(io.BytesIO(content)) as picture:
                small = picture.convert("RGB").resize((int(query["width"]), int(query["height"])))
                small.save(saved := io.BytesIO(), query.get("format", picture.format))
            content = saved.getvalue()
        return web.Response(body=content)

    async def _acknowledge(self, request):
        if (reply := await request.json())["type"] == 4:
            self.answers[request.match_info["id"]] = reply["data"]
        return await super()._acknowledge(request)

    async def _post(self, request):
        channel = int(request.match_info.get("channel", CHANNEL))
        if channel - _DM in self.closed_dms:
            return base._error(403, 50007)
        self.posted_at += [time.perf_counter()] * (channel == CHANNEL)
        return await super()._post(request)

    async def _change(self, request):
        message = self.chat.get(request.match_info["message"])
        if message is None:
            return await super()._change(request)
        if request.method == "GET":
            return json_reply(_as_fetched(message))
        return self._delete(message["channel_id"], [message["id"]])

    async def _bulk_delete(self, request):
        ids = [str(number) for number in (await request.json())["messages"]]
        if not 2 <= len(ids) <= 100 or len(set(ids)) < len(ids):
            return base._error(400, 50016)
        if any((datetime.now(UTC) - snowflake_time(int(number))).days >= 14 for number in ids):
            return base._error(400, 50034)
        channel = request.match_info["channel"]
        there = [n for n in ids if self.chat.get(n, {}).get("channel_id") == channel]
        return self._delete(channel, there)

    def _delete(self, channel, ids):
        if self.mfa_level:
            return base._error(403, 60003)
        if _is_archived(self.threads.get(int(channel))):
            return base._error(400, 50083)
        if not self.bot_may & MANAGE_MESSAGES:
            return base._error(403, 50013)
        for number in ids:
            for attachment in self.chat.pop(number)["attachments"]:
                self.media.pop(attachment["id"], None)
        return web.Response(status=204)

    async def _moderate(self, request):
        member = int(request.match_info["member"])
        if member in self.gone:
            return base._error(404, 10007)
        if request.method == "PATCH":
            if not self.bot_may & MODERATE_MEMBERS or LEADER in self.roles.get(member, ()):
                return base._error(403, 50013)
            until = (await request.json())["communication_disabled_until"]
            if until and (datetime.fromisoformat(until) - datetime.now(UTC)).days >= 28:
                return base._error(400, 50035)
            self.timed_out.pop(member, None)
            self.timed_out |= {member: until} if until else {}
        return json_reply(self._member(member))


def _is_archived(thread):
    return bool(thread and thread["thread_metadata"]["archived"])


def _as_fetched(message):
    """Only the gateway says what member the author is."""
    return {key: value for key, value in message.items() if key not in ("member", "guild_id")}
