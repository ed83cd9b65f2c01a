"""Discord's rate limits. It publishes only the global one; the others are those commonly seen."""

import math
import re
import time

from tests.servers.base import json_reply

GLOBAL = (50, 1)
# The request, with the id that has its own bucket in brackets: so many, in so many seconds.
ROUTES = {
    r"POST /channels/(\d+)/messages": (5, 5),
    r"PATCH /channels/(\d+)/messages/\d+": (5, 5),
    r"GET /channels/(\d+)/messages": (5, 1),
    r"DELETE /channels/(\d+)/messages/\d+": (3, 1),
    r"POST /channels/(\d+)/messages/bulk-delete": (1, 1),
    r"GET /guilds/(\d+)/members/\d+": (5, 1),
    r"PATCH /guilds/(\d+)/members/\d+": (10, 10),
    r"POST /users/(@me)/channels": (5, 5),
}


class RateLimits:
    def __init__(self):
        self.refused = 0
        # By bucket: when its window ends, and the requests in it.
        self._windows = {}

    async def answer(self, line, respond):
        """`line` is the method and the path."""
        if line.split()[1].startswith(("/channels", "/guilds", "/users")):
            left, wait = self._spend("global", *GLOBAL)
            if left < 0:
                return self._refusal(wait, {"X-RateLimit-Global": "true"}, True)
        for number, (route, (most, seconds)) in enumerate(ROUTES.items()):
            if found := re.fullmatch(route, line):
                left, wait = self._spend((route, found[1]), most, seconds)
                headers = {
                    "X-RateLimit-Bucket": f"bucket{number}",
                    "X-RateLimit-Limit": str(most),
                    "X-RateLimit-Remaining": str(max(left, 0)),
                    "X-RateLimit-Reset-After": f"{wait:.3f}",
                }
                if left < 0:
                    return self._refusal(wait, headers, False)
                response = await respond()
                response.headers.update(headers)
                return response
        return await respond()

    def _spend(self, bucket, most, seconds):
        now = time.monotonic()
        ends, used = self._windows.get(bucket, (0, 0))
        if now >= ends:
            ends, used = now + seconds, 0
        self._windows[bucket] = (ends, used + 1)
        return most - used - 1, ends - now + 0.001

    def _refusal(self, wait, headers, is_global):
        self.refused += 1
        reply = {"message": "You are being rate limited.", "retry_after": wait, "global": is_global}
        told = {"Via": "1.1 google", "Retry-After": str(math.ceil(wait))}
        return json_reply(reply, 429, headers | told)
