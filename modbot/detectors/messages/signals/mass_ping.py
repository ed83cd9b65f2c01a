"""Calling the whole server to a link or a picture."""

from modbot.detectors.messages.result import Signal
from modbot.detectors.text.reading import Reading

POINTS = 0.4


def mass_ping(reading: Reading, has_attachment: bool) -> Signal | None:
    if reading.pings_everyone and (reading.leads_away or has_attachment):
        return Signal("mass_ping", POINTS, "Tries to notify everyone in the server.")
    return None
