import os
import random

import pytest

from tests.platforms.discord.protection.process import killed_while_containing
from tests.platforms.discord.protection.support import HACKED
from tests.servers.discord_chat import ChatServer


@pytest.mark.parametrize("seed", range(40 if os.environ.get("LONG_TESTS") else 1))
def test_a_kill_during_containment_loses_and_repeats_nothing(tmp_path, seed):
    with ChatServer() as server:
        server.latency = 0.02
        moment = random.Random(seed).uniform(0, 0.7)
        assert killed_while_containing(server, tmp_path, HACKED, moment) == {}
