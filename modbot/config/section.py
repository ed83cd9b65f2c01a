"""What every table of the config file is made of."""

from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, Struct


def key(description: str, **limits: Any) -> Meta:
    return Meta(description=description, **limits)


def secret(description: str, variable: str, **limits: Any) -> Meta:
    return Meta(description=description, extra={"variable": variable, "secret": True}, **limits)


def from_variable(description: str, variable: str) -> Meta:
    return Meta(description=description, extra={"variable": variable})


def for_each_source(name: str, description: str, group: str = "all") -> Meta:
    """For a dict by source, written as one key for each, with the source in place of {}.

    `group` names the sources, among those of the `Layout`.
    """
    return Meta(description=description, extra={"each source": name, "group": group})


URL = r"^https?://\S+$"
TOKEN = r"^[!-~]*$"


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    table: ClassVar[str]

    def __repr__(self) -> str:
        # Sections hold secrets, which must not reach a traceback.
        return f"{type(self).__name__}(...)"


class MatchSettings(Section, frozen=True):
    """The table of a platform whose matches are judged."""

    cutoff: Annotated[
        str | float, key("Matches scoring under this are flagged. A tuned value overrides it.")
    ] = "1e-100"
    model: Annotated[Literal["default", "classic"], key('"default" or "classic".')] = "default"
