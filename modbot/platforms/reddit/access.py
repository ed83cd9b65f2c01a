"""The ways in which Reddit says no."""

from modbot.errors import CredentialError

CLOSING = (
    "Reddit is reported to be closing its public API: it grants no new access, apps that are not "
    "registered at developers.reddit.com/app-registration lose theirs from 12 January 2027, and "
    "all public access ends in March 2027. Nothing else in modbot depends on Reddit."
)


class ForbiddenError(CredentialError):
    """One resource is closed to us; others may be open."""
