"""What the desk asks of the platform that has players' histories."""

from collections.abc import Callable
from dataclasses import dataclass, field

from modbot.targets import Target


@dataclass
class LookUps:
    """The platform stores a record for each target, or says why it could not."""

    targets: list[Target]
    # A draft from before this is started again.
    drafts_since: float
    progress: Callable[[str], None]
    # Whether the service should be asked to look at them again too.
    fresh: bool = False
    failures: dict[Target, str] = field(default_factory=dict)
    # Why the rest were not tried, if it had to stop.
    stopped: str = ""
