import os

import pytest
from hypothesis import settings

from benchmarks.data import DATA
from modbot.desk.core import open_desk
from modbot.home import Home
from modbot.platforms.registry import default_config
from tests.cli_support import NOWHERE, Cli
from tests.desk_support import Clock, Scene
from tests.servers.opendota import OpenDotaServer

settings.register_profile("quick", max_examples=50, derandomize=True, deadline=None, database=None)
settings.register_profile("long", max_examples=2000, deadline=None)
settings.load_profile("long" if os.environ.get("LONG_TESTS") else "quick")


@pytest.fixture(scope="session")
def real_data():
    if not DATA.is_dir():
        pytest.skip("the real data sets are not part of the project; set MODBOT_DATA to use them")
    return DATA


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home, and none of the developer's own secrets."""
    for name in [name for name in os.environ if name.startswith("MODBOT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("MODBOT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def config():
    """Override this to give the desk other settings."""
    return default_config(NOWHERE)


@pytest.fixture
async def desk(home, config, clock):
    async with open_desk(Home(home), config, clock=clock) as opened:
        yield opened


@pytest.fixture
def scene(desk):
    return Scene(desk)


@pytest.fixture
def cli(home, capsys, monkeypatch):
    return Cli(home, capsys, monkeypatch)


@pytest.fixture
def opendota(desk):
    with OpenDotaServer() as started:
        desk.config = desk.config.changed("endpoints", opendota=started.url)
        yield started
