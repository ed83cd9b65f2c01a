"""One account's record against the league's rules."""

from collections.abc import Iterator
from itertools import filterfalse

from msgspec.structs import replace

from modbot.desk.core import Transaction
from modbot.desk.league.account import Account, division_of
from modbot.detectors.players.estimate import from_medal
from modbot.detectors.players.finding import Finding, day
from modbot.detectors.players.medals import IMMORTAL, medal_name, parse_cap, usual_mmr
from modbot.detectors.players.rank_mismatch import above_the_cap, against_declared
from modbot.store.league import PlayerRecord, Profile
from modbot.store.sign_ups import SignedUp, naming
from modbot.units import DAY, count

# A medal lags behind its MMR, so a declared figure may be this far above a cap's medal.
_OVER_A_MEDAL = 400
_PRIVATE = (
    'Its match history is private. The player can turn on "Expose Public Match Data" in Dota\'s '
    "settings, and be vetted again some minutes later."
)


def findings_of(account: Account, record: PlayerRecord, signed: SignedUp) -> list[Finding]:
    """What the record alone shows, less what a moderator has cleared. Weak ones are remarks.

    An alternate is a declared second account, so it may be new, idle, strong and private.
    """
    tx, profile, is_main = account.tx, record.profile or Profile(), account.target == signed.main
    caps = tx.config.league.caps(division_of(tx, signed))
    # A medal for an MMR is too rough to break a cap.
    declared = signed.mmr if is_main and not signed.tier else None
    over = [each for cap in caps if cap[0] for each in _against_cap(record, declared, *cap)]
    found = [each for each in over if each.kind == "over_rank"][:1]
    if record.unknown and (caps or is_main):
        found.append(Finding("unavailable", "The account has never been seen. Check the id."))
    elif is_main:
        found += _against_requirements(tx, record)
    elif not record.career:
        found.append(Finding("private", "No games can be seen.", strength="weak"))
    judged = [*(record.findings or ())]
    # Anybody can call any account their alternate. That excuses none that has entered by itself.
    if not is_main and all(it.main != account.target for it in naming(tx.db, account.target)):
        judged = list(map(_excused, judged))
    # "Immortal" has no top, so it says nothing of how high.
    if signed.mmr is not None and not signed.tier == IMMORTAL <= (profile.tier or 0):
        known = (record.career, profile.tier, profile.leaderboard, tx.now)
        judged += filter(None, [against_declared(signed.mmr, *known, only_above=not is_main)])
    found += filterfalse(account.dismissal.clears, judged)
    is_said = any(each.kind in ("over_rank", "rank_mismatch") for each in found)
    return found if is_said else found + over[:1]


def _excused(finding: Finding) -> Finding:
    reason = f"Declared, so it is not called a smurf: {finding.reason}"
    return replace(finding, reason=reason, strength="weak") if finding.kind == "smurf" else finding


def _against_cap(
    record: PlayerRecord, declared: int | None, cap: int | str, whose: str
) -> Iterator[Finding]:
    """A medal or a declared figure breaks the rule. An estimate only needs a look."""
    profile, career = record.profile or Profile(), record.career
    if isinstance(cap, str):
        tier = parse_cap(cap) or 0
        if profile.tier and profile.tier > tier:
            yield Finding(
                "over_rank", f"Holds {medal_name(profile.tier)}; {whose} is {cap.title()}."
            )
        elif declared and tier < IMMORTAL and declared > usual_mmr(tier) + _OVER_A_MEDAL:
            yield Finding("over_rank", f"Declared {declared:,} MMR; {whose} is {cap.title()}.")
        elif career and career.rank:
            yield from filter(None, [above_the_cap(career.rank, tier, cap.title())])
        return
    rule, guess = f"{whose} is {cap:,} MMR", record.estimate
    medal = from_medal(profile.tier, profile.leaderboard)
    if declared and declared > cap:
        yield Finding("over_rank", f"Declared {declared:,} MMR; {rule}.")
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
        if profile.leaderboard:
            yield Finding("unavailable", f"{why} Valve hides the games of the highest ranks.")
        else:
            yield Finding("inactive", why)
