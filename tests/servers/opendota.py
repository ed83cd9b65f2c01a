"""OpenDota's API."""

import time

import msgspec
from aiohttp import web

from modbot.detectors.matches.record import ANONYMOUS
from tests.servers.base import Server, json_reply
from tests.servers.steam import as_reply

_SUMMARY = ("match_id", "radiant_win", "start_time", "duration", "game_mode", "lobby_type")

_ALWAYS = ("match_id", "player_slot", "radiant_win")
_DEFAULT_COLUMNS = ("hero_id", "start_time", "duration", "game_mode", "kills", "deaths", "assists")
_UNBALANCED_MODES = (18, 23)
# For matches that were made without a time: the test clock's last hours.
_LATELY = 1_799_990_000


class OpenDotaServer(Server):
    prefix = "/api"

    def __init__(self, matches=(), *, daily_limit=3000, key=None, clock=None):
        super().__init__()
        self.daily_limit = daily_limit
        self.key = key
        # With a clock, over 60 calls in any minute are refused.
        self._clock, self._call_times = clock, []
        self.refused = 0
        self.matches = {}
        self.players = {}
        self.leagues = {}
        # What players have set in Dota. OpenDota learns of it some seconds after a refresh.
        self._settings, self._refreshes, self.refresh_seconds = {}, {}, 0
        self.add(matches)

    def add(self, matches):
        """Match records, or plain dicts."""
        added = {}
        for match in matches:
            match = match if isinstance(match, dict) else as_reply(match)
            players = [_public(player) for player in match["players"]]
            added[match["match_id"]] = match | {"players": players}
        self.matches = self.matches | added

    def add_player(self, account, games=(), tier=None, private=False, name="someone", place=None):
        profile = {"account_id": account, "personaname": name, "fh_unavailable": private}
        player = {"profile": profile | {"name": None}, "rank_tier": tier, "computed_mmr": 4000}
        player["leaderboard_rank"] = place
        self.players[account] = (player, msgspec.json.decode(msgspec.json.encode(games)))

    def set_private(self, account, private=True):
        self._settings[account] = private

    def routes(self):
        return [
            web.get(r"/api/players/{id:\d+}", self._metered(self._player)),
            web.get(r"/api/players/{id:\d+}/matches", self._metered(self._history)),
            web.post(r"/api/players/{id:\d+}/refresh", self._metered(self._refresh)),
            web.get(r"/api/leagues/{id:\d+}/matchIds", self._metered(self._league)),
            web.get(r"/api/matches/{id:\d+}", self._metered(self._match)),
            web.get(r"/api/players/{id:\d+}/recentMatches", self._metered(self._recent)),
            web.get("/api/publicMatches", self._metered(self._public_matches)),
        ]

    async def rate_limit(self, request, handler):
        return json_reply({"error": "minute rate limit exceeded"}, 429)

    async def revoked(self, request, handler):
        return json_reply({"error": "Forbidden"}, 403)

    async def outage(self, request, handler):
        return json_reply({"error": "Internal Server Error"}, 500)

    def _metered(self, answer):
        async def handle(request):
            sent = request.headers.get("Authorization", "").removeprefix("Bearer ")
            if sent and sent != self.key:
                return json_reply({"error": "API key invalid"}, 400)
            if self._clock:
                self._call_times.append(self._clock())
                if len(self._call_times) > 60 and self._clock() - self._call_times[-61] < 60:
                    self.refused += 1
                    return await self.rate_limit(request, None)
            self._finish_refreshes()
            left = self.daily_limit - len(self.requests)
            over = json_reply({"error": "daily api limit exceeded"}, 429)
            response = over if left < 0 else answer(request)
            response.headers["X-Rate-Limit-Remaining-Day"] = str(left)
            return response

        return handle

    def _refresh(self, request):
        account = int(request.match_info["id"])
        if account in self._settings:
            due = (self._clock or time.time)() + self.refresh_seconds
            self._refreshes.setdefault(account, (due, self._settings.pop(account)))
        return json_reply({})

    def _finish_refreshes(self):
        for account, (due, private) in list(self._refreshes.items()):
            if due <= (self._clock or time.time)():
                self.players[account][0]["profile"]["fh_unavailable"] = private
                del self._refreshes[account]

    def _newest(self):
        return [self.matches[match_id] for match_id in sorted(self.matches, reverse=True)]

    def _match(self, request):
        match = self.matches.get(int(request.match_info["id"]))
        return json_reply(match) if match else json_reply({"error": "Not Found"}, 404)

    def _games(self, request):
        """Newest first: those added with the player, and their lines in whole matches."""
        account = int(request.match_info["id"])
        player, games = self.players.get(account, (None, []))
        if player and player["profile"]["fh_unavailable"]:
            return []
        lines = [
            {name: match.get(name) for name in _SUMMARY}
            | {"start_time": match.get("start_time") or _LATELY + match["match_id"] % 5000}
            | {name: value for name, value in seat.items() if name != "account_id"}
            for match in self.matches.values()
            for seat in match["players"]
            if seat.get("account_id") == account
        ]
        by_id = {game["match_id"]: game for game in lines + games}
        return [by_id[match_id] for match_id in sorted(by_id, reverse=True)]

    def _player(self, request):
        if known := self.players.get(int(request.match_info["id"])):
            return json_reply(known[0])
        if self._games(request):
            return json_reply({"profile": {"fh_unavailable": None}, "rank_tier": None})
        return json_reply({"error": "Not Found"}, 404)

    def _history(self, request):
        columns = (*_ALWAYS, *request.query.getall("project", _DEFAULT_COLUMNS))
        everything = request.query.get("significant") == "0"
        rows = [
            {name: game.get(name) for name in columns}
            for game in self._games(request)
            if everything or game.get("game_mode") not in _UNBALANCED_MODES
        ]
        return web.Response(body=msgspec.json.encode(rows), content_type="application/json")

    def _league(self, request):
        return json_reply([str(id_) for id_ in self.leagues.get(int(request.match_info["id"]), ())])

    def _recent(self, request):
        return json_reply(self._games(request)[:20])

    def _public_matches(self, request):
        below = float(request.query.get("less_than_match_id", "inf"))
        rows = [
            {name: match.get(name) for name in (*_SUMMARY, "match_seq_num")}
            for match in self._newest()
            if match["match_id"] < below
        ]
        return json_reply(rows[:100])


def _public(player):
    if player.get("account_id") in ANONYMOUS:
        return {name: value for name, value in player.items() if name != "account_id"}
    return player
