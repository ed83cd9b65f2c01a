"""The demo, and `modbot init` as a person at a terminal answers it, against loopback."""

import io
import sys
import tomllib

import pytest

from tests.cli_support import write_config
from tests.servers.opendota import OpenDotaServer


class Keyboard(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def answer(cli, home, monkeypatch):
    def run(*lines):
        monkeypatch.setattr(sys, "stdin", Keyboard("".join(f"{line}\n" for line in lines)))
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        monkeypatch.setattr("getpass.getpass", lambda prompt: sys.stdin.readline().strip())
        shown = cli("init")
        assert not sys.stdin.read(), "a question was not asked"
        return shown, tomllib.loads((home / "config.toml").read_text())

    return run


def test_a_league_is_asked_only_for_its_own_keys(answer, home):
    with OpenDotaServer() as server:
        write_config(home, "# Ours.", opendota=server.url)
        shown, config = answer("y", "n", "n", "n", "", "n", "")
    assert "ok    OpenDota" in shown and "modbot vet" in shown
    assert "x.token" not in shown and "reddit." not in shown
    assert list(config) == ["endpoints", "dota"] and config["dota"] == {"enabled": True}
    assert (home / "config.toml").read_text().startswith("# Ours.")


def test_a_bad_value_is_asked_again_and_a_failing_key_is_named(answer, home):
    shown, config = answer(
        "n", "y", "n", "n", "has spaces", "secret-token", "@ourcup", "n", "n", ""
    )
    assert "x.token (or MODBOT_X_TOKEN): Expected text without spaces" in shown
    assert "FAIL  X: Cannot connect" in shown and "Not working yet: X" in shown
    assert "secret-token" not in shown
    assert config["x"] == {"token": "secret-token", "own_account": "@ourcup"}
    assert config["dota"] == {"enabled": False}
    assert (home / "config.toml").stat().st_mode & 0o077 == 0


def test_a_secret_in_the_environment_is_not_written(answer, monkeypatch):
    monkeypatch.setenv("MODBOT_DISCORD_TOKEN", "from-the-environment")
    shown, config = answer("n", "n", "n", "y", "1234", "n", "n")
    assert "comes from MODBOT_DISCORD_TOKEN" in shown
    assert config["discord"] == {"protect": True, "channel": 1234}


def test_init_asks_what_protect_changes(answer, monkeypatch):
    monkeypatch.setenv("MODBOT_DISCORD_TOKEN", "from-the-environment")
    responses = ["ban", "contain", "", "digest", "", ""]
    lists = ["#trap", "11", "Ancient League, AL Staff", "al.example", "21 22", "", "31"]
    _, config = answer("n", "n", "n", "y", "1234", "y", *responses, *lists, "n")
    assert config["scams"] == {
        **{"scam": "contain", "sale": "digest", "own_domains": ["al.example"]},
        "own_names": ["Ancient League", "AL Staff"],
    }
    chosen = [config["discord"][key] for key in ("trap_channels", "exempt_roles", "ping_role")]
    assert chosen == [[11], [21, 22], 31]


def test_without_a_terminal_the_demo_ends_with_a_summary(cli):
    summary = cli("demo").rpartition("What modbot found")[2]
    assert all(f"- {part}: " in summary for part in ("Sign-ups", "Dota", "X", "Reddit", "Discord"))
    assert "modbot init" in summary
