"""Reading and writing hostile and ordinary workbooks, each in a process capped at 1 GB and 60 s."""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.files.workbooks import LINK, hostile, workbook

JOB = """
import sys
from pathlib import Path
from modbot.errors import ModbotError
from modbot.files.sign_ups.sheet import read_sign_ups
from modbot.files.sign_ups.vetted_copy import write_copy
path = Path(sys.argv[1])
try:
    sheet = read_sign_ups(path)
    write_copy(sheet, path.with_stem("out"), [["pass"] * 13] * len(sheet.entries))
    outcome = "read"
except ModbotError:
    outcome = "refused"
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(f"{outcome:8}{int(peak.split()[1]) >> 10:5} MB")
"""


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def measure(name, path):
    before = sum(os.times()[2:4])
    done = subprocess.run(
        [sys.executable, "-c", JOB, path],
        preexec_fn=cap,
        capture_output=True,
        text=True,
        check=True,
    )
    print(f"{name:36}{done.stdout.strip()}{sum(os.times()[2:4]) - before:6.1f} CPU s", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "in.xlsx")
        for scale in (10, 100):
            rows = [["Name", "Dotabuff", "MMR", *(f"Question {n}" for n in range(17))]]
            rows += [[f"p{n}", f"{LINK}{n}", 3000, *["yes"] * 17] for n in range(40 * scale)]
            measure(f"{len(rows) - 1:,} sign-ups", workbook(path, rows=rows))
        for scale in (1, 10):
            for name, (changes, part) in hostile(scale).items():
                measure(f"{name}, x{scale}", workbook(path, changes, part))
