"""One account's record against the league's rules."""

from collections.abc import Iterator
from typing import NamedTuple

from modbot.desk.core import Transaction
from modbot.desk.league.decisions import dismissal_of
from modbot.desk.league.people import sign_up_of
from modbot.detectors.players.estimate import estimate, from_medal
from modbot.detectors.players.finding import Finding, day
from modbot.detectors.players.medals import IMMORTAL, medal_name, parse_cap
from modbot.detectors.players.rank_mismatch import above_the_cap, against_declared
from modbot.store import league, sign_ups
from modbot.store.league import PlayerRecord, Profile
from modbot.store.sign_ups import SignedUp
from modbot.store.subjects import Subject
from modbot.units import DAY, count

_PRIVATE = (
    'Its match history is private. The player can turn on "Expose Public Match Data" in Dota\'s '
    "settings, and be vetted again some minutes later."
)


class Role(NamedTuple):
    """What a sign-up says of an account."""

    mmr: int | None = None
    # Whether that is only the middle of a declared medal.
    is_rough: bool = False
    division: str = ""
    is_alternate: bool = False
    # Anybody can call any account their alternate. That excuses none that has entered by itself.
    is_excused: bool = False


def role_of(tx: Transaction, subject: Subject | None, signed: SignedUp | None = None) -> Role:
    """By default, in the sign-up that stands."""
    signed = signed or (sign_up_of(tx, subject.target) if subject else None)
    if subject is None or signed is None:
        return Role()
    entrants = league.entrants(tx.db, subject.id)
    division = signed.division or (entrants[-1].division if entrants else "")
    # "Immortal" has no top, so it says nothing of how high.
    mmr = None if signed.tier == IMMORTAL and _is_immortal(tx, subject) else signed.mmr
    if subject.target == signed.main:
        return Role(mmr, bool(signed.tier), division)
    was_main = any(each.main == subject.target for each in sign_ups.naming(tx.db, subject.target))
    return Role(mmr, bool(signed.tier), division, True, not was_main)


def _is_immortal(tx: Transaction, subject: Subject) -> bool:
    record = league.player(tx.db, subject.id).record
    return bool(record and record.profile and (record.profile.tier or 0) >= IMMORTAL)


def findings_of(
    tx: Transaction, subject: Subject | None, record: PlayerRecord, role: Role
) -> list[Finding]:
    """What the record alone shows, less what a moderator has cleared.

    An alternate is a declared second account, so it may be new, idle, strong and private.
    """
    profile, caps = record.profile or Profile(), tx.config.league.caps(role.division)
    over = [each for cap in caps if cap[0] for each in _against_cap(record, role, *cap)]
    found = [each for each in over if each.kind == "over_rank"][:1]
    if record.unknown and (caps or not role.is_alternate):
        found.append(Finding("unavailable", "The account has never been seen. Check the id."))
    elif not (record.unknown or role.is_alternate):
        found += _against_requirements(tx, record)
    judged = [
        each for each in record.findings or () if not (role.is_excused and each.kind == "smurf")
    ]
    if role.mmr is not None:
        known = (record.career, profile.tier, profile.leaderboard, tx.now)
        judged += filter(None, [against_declared(role.mmr, *known, only_above=role.is_alternate)])
    dismissal = dismissal_of(tx, subject)
    found += [each for each in judged if not dismissal.clears(each)]
    is_said = any(each.kind in ("over_rank", "rank_mismatch") for each in found)
    return found if is_said else found + over[:1]


def _against_cap(record: PlayerRecord, role: Role, cap: int | str, whose: str) -> Iterator[Finding]:
    """A medal or a declared figure breaks the rule. An estimate only needs a look."""
    profile, career = record.profile or Profile(), record.career
    if isinstance(cap, str):
        tier = parse_cap(cap) or 0
        if profile.tier and profile.tier > tier:
            yield Finding(
                "over_rank", f"Holds {medal_name(profile.tier)}; {whose} is {cap.title()}."
            )
        elif career and career.rank:
            yield from filter(None, [above_the_cap(career.rank, tier, cap.title())])
        return
    rule = f"{whose} is {cap:,} MMR"
    medal = from_medal(profile.tier, profile.leaderboard)
    guess = estimate(career, profile.tier, profile.leaderboard)
    if role.mmr and role.mmr > cap and not (role.is_rough or role.is_alternate):
        yield Finding("over_rank", f"Declared {role.mmr:,} MMR; {rule}.")
    elif medal and medal.low > cap:
        yield Finding("over_rank", f"Has {medal.low:,} MMR or more, by {medal.basis}; {rule}.")
    elif guess and (guess.mmr if medal else guess.low) > cap:
        yield Finding("rank_mismatch", f"May be over the cap: estimated at {guess}; {rule}.")


def _against_requirements(tx: Transaction, record: PlayerRecord) -> Iterator[Finding]:
    rules, career, profile = tx.config.league, record.career, record.profile or Profile()
    if career is None:
        empty = "No game is listed, though the history is not marked private. Vet again later."
        yield Finding("private", _PRIVATE) if profile.private else Finding("unavailable", empty)
        return
    if career.real < rules.min_games:
        yield Finding(
            "few_games",
            f"Has {career.real:,} visible games against people since {day(career.first_game)}; the "
            f"league asks for {rules.min_games:,}. Games played while private are not counted.",
        )
    recent = career.games_since(record.at - rules.recent_days * DAY)
    if recent is not None and recent < rules.min_recent_games:
        why = (
            f"Has {count(recent, 'visible game')} in the last {count(rules.recent_days, 'day')}, "
            f"and last played on {day(career.last_game)}; the league asks for "
            f"{rules.min_recent_games:,}."
        )
        if profile.leaderboard and (profile.tier or 0) >= IMMORTAL:
            yield Finding("unavailable", f"{why} Valve hides the games of the highest ranks.")
        else:
            yield Finding("inactive", why)
