"""The signals that a text gives by itself, wherever it was posted."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec import structs

from modbot.detectors.messages.model import WordingModel
from modbot.detectors.messages.result import ENOUGH, Signal
from modbot.detectors.messages.rules import Rules
from modbot.detectors.messages.signals.listed import Lists
from modbot.detectors.messages.signals.lookalike import Lookalikes
from modbot.detectors.messages.signals.masked_link import masked_link
from modbot.detectors.messages.signals.mass_ping import mass_ping
from modbot.detectors.messages.signals.risky_link import risky_link
from modbot.detectors.messages.signals.wording import wording
from modbot.detectors.messages.stance import WARNINGS, offers_something, only_tells, stance_of
from modbot.detectors.text.links import PROGRAM, host_of
from modbot.detectors.text.reading import Reading, read
from modbot.detectors.text.sites import Sites

# The most that a text scores when it warns of the scam that it shows, or only names it.
WARNING = 0.6 * ENOUGH
# The same for a captain's call. A newcomer's points still flag it.
ANNOUNCEMENT = 0.8 * ENOUGH
ANNOUNCEMENT_WORDS = 4


class ContentJudge:
    def __init__(self, model: WordingModel, sites: Sites, rules: Rules) -> None:
        self.model, self.rules = model, rules
        self.sites = sites.with_own(map(host_of, rules.own_domains))
        self._lists = Lists(rules, self.sites)
        lookalike = Lookalikes(self.sites)
        # Both read the same letters of an address, so only the stronger counts.
        self._address = lru_cache(maxsize=1024)(
            lambda link: _strongest((lookalike(link), risky_link(link, self.sites)))
        )

    def read(self, text: str) -> Reading:
        return self._lists.without_allowed(read(text, self.sites))

    def signals(self, reading: Reading, has_attachment: bool = False) -> list[Signal]:
        found = [
            wording(reading, self.model, has_attachment),
            mass_ping(reading, has_attachment),
        ]
        if reading.links:
            found.append(_strongest(map(self._address, reading.links)))
            found.append(_strongest(masked_link(link, self.sites) for link in reading.links))
        signals = [signal for signal in found if signal]
        blocked = self._lists.blocked(reading)
        if not (signals or blocked):
            return []
        stance = stance_of(reading)
        if stance in WARNINGS or (stance == "mention" and not self._reads_as_scam(reading)):
            signals = self._capped(signals, WARNING)
        elif not has_attachment and _is_announcement(reading):
            signals = self._capped(signals, ANNOUNCEMENT)
        if blocked and (stance not in WARNINGS or reading.asks_for_contact):
            signals.append(blocked)
        if stance != "plain" or only_tells(reading):
            return [structs.replace(signal, doubtful=True) for signal in signals]
        return signals

    def _reads_as_scam(self, reading: Reading) -> bool:
        """By its own words, without those in the address."""
        links = [structs.replace(link, host="", path="") for link in reading.links]
        found = wording(structs.replace(reading, links=links), self.model)
        return found is not None and found.points >= ENOUGH

    def _capped(self, signals: list[Signal], most: float) -> list[Signal]:
        most *= min(1, self.rules.points_needed / ENOUGH)
        share = most / max(most, sum(signal.points for signal in signals))
        return [structs.replace(signal, points=signal.points * share) for signal in signals]


def _is_announcement(reading: Reading) -> bool:
    """It calls everyone once to an invite, a form or a short link, and dangles nothing."""
    return (
        reading.pings == 1
        and reading.has_unfamiliar_link
        and len(reading.words) >= ANNOUNCEMENT_WORDS
        and not any(
            link.standing == "unknown" or link.shown or PROGRAM.search(link.path)
            for link in reading.links
        )
        and not offers_something(reading)
    )


def _strongest(signals: Iterable[Signal | None]) -> Signal | None:
    return max(filter(None, signals), key=lambda signal: signal.points, default=None)
