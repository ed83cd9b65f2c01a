"""Running `modbot` as a user does: in this process for speed, or as a process of its own."""

import json
import subprocess
import sys
import time

import msgspec
import pytest

from modbot.cli.app import main
from modbot.platforms.registry import layout

# Nothing listens there, so an endpoint that a test forgets cannot leave the machine.
NOWHERE = dict.fromkeys(layout().endpoints, "http://127.0.0.1:9")
MODBOT = [sys.executable, "-m", "modbot"]


def write_config(home, text="", **endpoints):
    home.mkdir(exist_ok=True)
    urls = "".join(f'{name} = "{url}"\n' for name, url in (NOWHERE | endpoints).items())
    (home / "config.toml").write_text(f"{text}\n[endpoints]\n{urls}")


def write_records(path, records):
    path.write_bytes(msgspec.json.Encoder().encode_lines(records))
    return path


def start_bot(**streams):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen([*MODBOT, "run"], text=True, **(quiet | streams))


def wait_until(condition):
    """The limit only keeps a broken test from hanging."""
    give_up = time.monotonic() + 120
    while not condition():
        if time.monotonic() > give_up:
            pytest.fail("the awaited state never came")
        time.sleep(0.005)


class Cli:
    def __init__(self, home, capsys, monkeypatch):
        self._capsys, self._monkeypatch = capsys, monkeypatch
        write_config(home)

    def streams(self, *words):
        """The exit status, standard output and standard error."""
        self._monkeypatch.setattr(sys, "argv", ["modbot", *map(str, words)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *self._capsys.readouterr()

    def __call__(self, *words, status=0):
        """Standard output, and standard error too where it is expected to fail."""
        code, out, err = self.streams(*words)
        assert code == status, out + err
        return out + err if status else out

    def rows(self, *words):
        return [json.loads(line) for line in self(*words, "--json").splitlines()]
