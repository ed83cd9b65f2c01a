"""What a community's moderators have told the detector."""

from msgspec import Struct

from modbot.detectors.messages.result import ENOUGH, Response


class Responses(Struct, frozen=True):
    scam: Response = "alert"
    raid: Response = "alert"
    sale: Response = "alert"
    advert: Response = "digest"
    cross_post: Response = "digest"


class Settings(Struct, frozen=True):
    # The community's own sites and account names, which scammers imitate.
    own_domains: tuple[str, ...] = ()
    own_names: tuple[str, ...] = ()
    blocked_domains: tuple[str, ...] = ()
    blocked_phrases: tuple[str, ...] = ()
    allowed_domains: tuple[str, ...] = ()
    allowed_phrases: tuple[str, ...] = ()
    # Their hashes.
    blocked_pictures: tuple[bytes, ...] = ()
    trap_channels: frozenset[str] = frozenset()
    points_needed: float = ENOUGH
    responses: Responses = Responses()
