"""`python -m benchmarks [NAME...]`: the speed benchmarks, or the named ones, each in a process."""

import os
import subprocess
import sys
from pathlib import Path

SPEED = (
    "scan_pages",
    "scan_dump",
    "scan_chat",
    "live_feed",
    "account_speed",
    "players.sheet_of_400",
    "players.against_ruptures",
    "commands",
    "interfaces.slash_commands",
    "discord_acknowledge",
    "tui_scale",
    "ring_scale",
    "scams.speed",
    "scams.live",
    "pictures.speed",
    "whole_day",
    "whole_year",
)


def main(names):
    # As an installed copy runs: with its bytecode cached, and one BLAS thread.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}
    failed = []
    for name in names:
        print(f"\n== {name}", flush=True)
        command = [sys.executable, "-m", f"benchmarks.{name}"]
        if subprocess.call(command, cwd=Path(__file__).parents[1], env=environment):
            failed.append(name)
    return f"Failed: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or SPEED))
