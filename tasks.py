"""Set-up and routine work in a clone, with nothing but Python 3.11 or later.

python3 tasks.py demo          the whole product on simulated traffic
python3 tasks.py check         ruff, mypy, import-linter and pytest
python3 tasks.py bench [NAME]  the speed benchmarks, or the named ones
python3 tasks.py models [DATA] rebuild everything in models/ from the data folder
python3 tasks.py docs          rewrite the config example and the command reference
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def run(program: str, *arguments: str) -> None:
    if status := subprocess.call([SCRIPTS / program, *arguments], cwd=ROOT):
        sys.exit(status)


def install(extra: str = "") -> None:
    """Install the pinned versions into .venv, unless they are there already."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = ENVIRONMENT / f"installed-{extra}-{hashlib.sha256(wanted).hexdigest()[:12]}"
    if stamp.exists():
        return
    print("Installing into .venv; this takes a minute or two, once.", file=sys.stderr)
    if not any(SCRIPTS.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True)
    project = f".[{extra}]" if extra else "."
    run("python", "-m", "pip", "install", "--quiet", "-c", "constraints.txt", "-e", project)
    run("python", "-m", "compileall", "-q", "modbot", "tui")
    stamp.touch()


def demo() -> None:
    install()
    run("modbot", "demo")


def check(*pytest_arguments: str) -> None:
    install("dev")
    run("ruff", "check")
    run("ruff", "format", "--check")
    run("mypy")
    run("lint-imports")
    run("pytest", "-q", "-n", "auto", *pytest_arguments)


def bench(*names: str) -> None:
    install("dev,benchmarks")
    run("python", "-m", "benchmarks", *names)


def models(data: str = "") -> None:
    from benchmarks.data import DATA

    install()
    folder = str(Path(data or DATA).resolve())
    run("python", "-m", "modbot.training.matches.bundle", folder, "models/matches")
    run("python", "-m", "modbot.training.players.bundle", folder, "models/players")
    run("python", "-m", "modbot.training.accounts.bundle", folder, "models")
    run("python", "-m", "modbot.training.messages.bundle", folder, "models/messages")
    run("python", "-m", "modbot.training.pictures.bundle", folder, "models/pictures")


def docs() -> None:
    install("dev")
    run("python", "-m", "tests.generated_docs")


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what an older Python meets
        sys.exit("modbot needs Python 3.11 or later.")
    tasks = {task.__name__: task for task in (demo, check, bench, models, docs)}
    if len(sys.argv) < 2 or sys.argv[1] not in tasks:
        sys.exit(__doc__)
    try:
        tasks[sys.argv[1]](*sys.argv[2:])
    except KeyboardInterrupt:
        sys.exit(130)
