"""Suggestions while an option is typed."""

from collections.abc import Iterable

from discord.app_commands import Choice

from modbot.desk.cases import suspects
from modbot.desk.cases.kinds import kind_words
from modbot.desk.cases.suspects import Query, Suspect
from modbot.desk.moderation import watching
from modbot.platforms.discord.markup import label
from modbot.platforms.discord.replies import Interaction

_CHOICES = 25
_LENGTH = 100


def caption(case: Suspect) -> str:
    state = case.verdict or ("" if case.status == "open" else case.status)
    return ", ".join(filter(None, [*case.members[:2], kind_words(case.kind), state]))


async def cases(interaction: Interaction, typed: str) -> list[Choice[str]]:
    """Open cases first."""
    desk = interaction.client.desk
    found = await desk.read(suspects.list_cases, Query("open", search=typed), 0, _CHOICES)
    if typed and len(found) < _CHOICES:
        rest = await desk.read(suspects.list_cases, Query(None, search=typed), 0, _CHOICES)
        found += [case for case in rest if case.status != "open"]
    return _choices((case.subject, caption(case)) for case in found)


async def watched(interaction: Interaction, typed: str) -> list[Choice[str]]:
    watches = await interaction.client.desk.read(watching.watched)
    pairs = ((str(watch.target), watch.member_name or "") for watch in watches)
    return _choices(pair for pair in pairs if typed.strip().lower() in " ".join(pair).lower())


async def kinds(interaction: Interaction, typed: str) -> list[Choice[str]]:
    """There are more than a list of choices can hold."""
    found = suspects.kinds_on(await interaction.client.desk.read(lambda tx: tx.sources))
    fitting = [kind for kind in found if typed.lower() in f"{kind} {kind_words(kind)}".lower()]
    return [Choice(name=kind_words(kind), value=kind) for kind in fitting[:_CHOICES]]


def _choices(subjects: Iterable[tuple[str, str]]) -> list[Choice[str]]:
    usable = [(subject, hint) for subject, hint in subjects if len(subject) <= _LENGTH]
    return [
        Choice(name=label(f"{subject} · {hint}" if hint else subject, _LENGTH), value=subject)
        for subject, hint in usable[:_CHOICES]
    ]
