"""`modbot run` as a process of its own, protecting the loopback server."""

import os
import subprocess
import time

from tests.cli_support import MODBOT, write_config
from tests.servers.discord import CHANNEL, TOKEN
from tests.servers.discord_chat import ROOMS

PHISHING = "50$ gift [steamcommunity.com/gift/50](https://short.example/a)"


def wait(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.005)
    return found


class Process:
    def __init__(self, server, home, discord="", scams=""):
        self.server, self._home = server, home
        keys = f'token = "{TOKEN}"\nchannel = {CHANNEL}\nprotect = true\n{discord}'
        tables = f"[discord]\n{keys}\n[scams]\n{scams}\n[dota]\nenabled = false"
        write_config(home, tables, discord=server.url)

    def __enter__(self):
        sessions = len(self.server.identified)
        environment = {k: v for k, v in os.environ.items() if not k.startswith("MODBOT_")}
        self.running = subprocess.Popen(
            [*MODBOT, "run"],
            env=environment | {"MODBOT_HOME": str(self._home)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            wait(lambda: len(self.server.identified) > sessions)
            (asked,) = self.server.slash("status", {7: {}})
            wait(lambda: asked in self.server.answers)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        """It is killed, with no chance to tidy up."""
        self.running.kill()
        self.running.wait()


def killed_while_containing(server, home, member, moment):
    """A stolen account posts in 20 channels, and the bot is killed `moment` seconds in.

    Returns what is wrong afterwards.
    """
    bot = Process(server, home, scams='scam = "contain"')
    text = PHISHING.replace("short", f"short{member}").replace("50$", f"{member}$")
    alerts, start = len(server.posted_at), len(server.requests)
    with bot:
        server.say((member, ROOMS[0], "hi all"), *((member, room, text) for room in ROOMS[:10]))
        time.sleep(moment)
    server.say(*((member, room, text) for room in ROOMS[10:]))
    with bot:
        wait(lambda: any("Removed 21" in each and "Told 1" in each for each in server.texts()))
    edits = [r for r in server.requests[start:] if r.method == "PATCH" and "/members/" in r.path]
    counts = {
        "alerts": len(server.texts()) - alerts,
        "time-outs": len(edits),
        "direct messages": len(server.direct_messages(member)),
    }
    wrong = {name: number for name, number in counts.items() if number != 1}
    return wrong | ({"messages left": len(server.chat)} if server.chat else {})
