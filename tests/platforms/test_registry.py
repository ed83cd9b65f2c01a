import asyncio
import io
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from rich.console import Console

from modbot.bot.console_channel import ConsoleChannel
from modbot.bot.runner import configured_services, run_services
from modbot.config.example import example_config
from modbot.config.keys import hide_secrets
from modbot.config.loading import load_config
from modbot.desk.moderation import checking, forgetting, labels, watching
from modbot.desk.operations import upkeep
from modbot.errors import ModbotError
from modbot.platforms import registry
from modbot.platforms.naming import parse_target
from modbot.platforms.registry import layout
from modbot.platforms.service import Service
from modbot.units import DAY
from tests.cli_support import write_config
from tests.desk_support import DANA
from tests.platforms.made_up import Forum
from tests.tui.support import console

ROOT = Path(__file__).parents[2]


@pytest.fixture
def forum():
    platform = Forum()
    registry._by_name()[platform.name] = platform
    yield platform
    del registry._by_name()[platform.name]


@pytest.fixture
def config(forum, home):
    write_config(home, '[forum]\ntoken = "forum-secret"\n[dota]\nenabled = false')
    return load_config(home / "config.toml", layout())


async def run_until_posted(desk, *subjects):
    printed, stop = io.StringIO(), asyncio.Event()
    channel = Service(channels=[ConsoleChannel(Console(file=printed))])
    bot = asyncio.create_task(run_services(desk, [*configured_services(desk), channel], stop))
    async with asyncio.timeout(60):
        while not all(subject in printed.getvalue() for subject in subjects):
            await asyncio.sleep(0.01)
    stop.set()
    await bot
    return printed.getvalue()


async def test_a_new_platform_needs_no_other_edit(forum, scene, clock):
    desk = scene.desk
    assert "[forum]" in example_config(layout())
    assert hide_secrets(desk.config, "a forum-secret") == "a [secret]"

    report = await checking.check(desk, parse_target("https://forum.example/members/spam_a"))
    assert (report.subject, report.source, report.kind) == ("forum:spam_a", "forum", "bot")
    assert await scene.subjects() == []

    watched, stranger = parse_target("forum:spam_b"), parse_target("forum:spam_c")
    await desk.write(watching.watch, DANA, [watching.Request(watched, "Bee")])
    forum.newcomers += ["spam_c", "reader"]
    assert "(Bee)" in await run_until_posted(desk, "forum:spam_b", "forum:spam_c")
    assert await scene.subjects() == ["forum:spam_b", "forum:spam_c"]

    assert await desk.write(labels.label, DANA, [stranger], "dismissed") == ["forum:spam_c: Human"]
    await forgetting.forget(desk, DANA, watched)
    with pytest.raises(ModbotError, match="forgotten"):
        await desk.write(watching.watch, DANA, [watching.Request(watched)])

    for _ in range(35):
        clock.now += DAY
        await upkeep.keep_up(desk)
    assert await scene.sql("SELECT source, name FROM subjects") == [("forum", "spam_c")]


async def test_what_is_off_is_not_shown(desk):
    async with console(desk) as operator:
        await operator.press("2")
        await operator.sees("for Forum")
        assert "Dota" not in operator.text
        await operator.press("5")
        await operator.sees("Outbox")
        assert "spend" not in operator.text


def test_status_shows_spend_and_baselines_only_where_they_apply(cli, home):
    assert "Baselines" in cli("status")
    assert "X spend" not in cli("status")
    write_config(home, '[x]\ntoken = "abc"\n[dota]\nenabled = false')
    assert "X spend" in cli("status")
    assert "Baselines" not in cli("status")


def test_what_is_off_is_not_imported(home):
    write_config(home, "[dota]\nenabled = false")
    program = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules));"
        "from modbot.cli.app import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", program, "doctor"], capture_output=True, text=True)
    loaded = set(done.stdout.splitlines()[-1].split())
    own = {name.rpartition(".")[2] for name in loaded if re.match(r"modbot.platforms.\w+\.", name)}
    assert own <= {"description", "settings", "ids"}
    assert "modbot.bot.doctor" in loaded
    assert not loaded & {"discord", "praw"}


def test_no_shared_file_picks_out_a_platform_by_name():
    name = re.compile(rf"(?<!open\()[\"']({'|'.join(registry.sources())})[\"':]")
    tops = ("modbot/desk", "modbot/store", "modbot/config", "modbot/bot", "modbot/cli", "tui")
    shared = [path for top in tops for path in (ROOT / top).rglob("*.py")]
    assert [path.name for path in shared if name.search(path.read_text("utf-8"))] == []


def test_no_folder_is_crowded():
    tops = ("modbot", "tui", "tests", "benchmarks")
    sizes = Counter(path.parent for top in tops for path in (ROOT / top).rglob("*.py"))
    assert {folder: size for folder, size in sizes.items() if size > 25} == {}
