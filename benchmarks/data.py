"""Where the real data sets are. They are not part of the project."""

import os
from pathlib import Path

DATA = Path(os.environ.get("MODBOT_DATA") or Path(__file__).parents[2] / "shared" / "data")
