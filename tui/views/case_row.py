"""A case as one line of the list. Columns give way as the list narrows."""

from textual.content import Content

from modbot.desk.cases.kinds import KINDS
from modbot.desk.cases.suspects import Suspect
from modbot.platforms import registry
from modbot.text import plain

from .evidence import STATUS_STYLES
from .lines import MUTED, fit, ink, join, short_age

_SOURCE_STYLES = ("$error", "$primary", "$warning", "$secondary")
_ROOMY = 54


def case_row(case: Suspect, marked: bool, now: float, width: int) -> Content:
    roomy = width >= _ROOMY
    prefix, name = case.subject.split(":", 1)
    if prefix != "ring" and case.members:
        name = plain(registry.platform(case.source).shown_name(name, case.members[0]))
    colour = _SOURCE_STYLES[registry.sources().index(case.source) % len(_SOURCE_STYLES)]
    subject = join(
        ink(f"{prefix}:", colour),
        name,
        ink(f" ({len(case.accounts)})" if prefix == "ring" else "", MUTED),
        ink(" ★" * case.watched, "$secondary"),
    )
    tail = [fit(_state(case, roomy), 18 if roomy else 5)]
    if roomy:
        tail.append(ink(f"{case.occurrences:>4}×" if case.occurrences > 1 else " " * 5))
    tail.append(ink(f"{short_age(now - case.updated_at):>3} ", MUTED))
    end = Content(" ").join(tail)
    mark = ink("●" if marked else " ", "$accent")
    return join(mark, fit(subject, width - end.cell_length - 2), " ", end)


def _state(case: Suspect, roomy: bool) -> Content:
    if case.status != "open":
        words = case.verdict or "Expired"
        short = {"confirmed": "✓ yes", "dismissed": "✗ no", "expired": "past"}[case.status]
        return ink(words if roomy else short, STATUS_STYLES[case.status])
    if case.snoozed:
        return ink("Snoozed" if roomy else "zzz", f"italic {MUTED}")
    kind = KINDS[case.kind]
    return ink(kind.words if roomy else kind.short or case.kind, MUTED)
