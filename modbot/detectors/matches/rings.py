"""Accounts that keep meeting in abuse matches."""

from collections import Counter
from collections.abc import Collection, Sequence

# Matchmaking brings two offenders together once by chance, but hardly twice.
FEWEST_MEETINGS = 2


def ring_mates(account: int, co_culprits: Sequence[Collection[int]]) -> set[int]:
    """Those who were blamed with the account again and again, given each offence's culprits.

    Friends share their bad luck too, so a mate belongs in a ring only if their own offences
    are beyond chance.
    """
    meetings = Counter(mate for culprits in co_culprits for mate in set(culprits))
    return {mate for mate, count in meetings.items() if count >= FEWEST_MEETINGS} - {account}
