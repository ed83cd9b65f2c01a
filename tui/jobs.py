"""Which screens a community's jobs use."""

from modbot.desk.operations.pulse import Pulse
from modbot.platforms import registry
from modbot.platforms.capabilities import Accounts, Games

# Each keeps its number, whichever are shown.
SCREENS = ("suspects", "tune", "review", "models", "health", "roster")


def screens_for(pulse: Pulse) -> list[str]:
    """Tuning, reviewing and retraining need ordinary traffic to compare with. A chat keeps none."""
    has_traffic = {*registry.sources(Games), *registry.sources(Accounts)} & set(pulse.sources)
    unused = set() if has_traffic else {"tune", "review", "models"}
    return [
        name for name in SCREENS if name not in unused and (name != "roster" or pulse.has_roster)
    ]


def first_screen(pulse: Pulse, open_cases: int) -> str:
    """A league that has no case to decide has come for its players."""
    is_league = pulse.has_roster and pulse.sources == registry.sources(Games)
    return "roster" if is_league and not open_cases else "suspects"
