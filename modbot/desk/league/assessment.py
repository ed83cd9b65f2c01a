"""The one answer about a player, which vetting, the roster and a check all give."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from modbot.desk.core import Transaction
from modbot.desk.league import people
from modbot.desk.league.account import Account, division_of
from modbot.desk.league.rules import findings_of
from modbot.detectors.heroes import hero_name
from modbot.detectors.players.estimate import from_games
from modbot.detectors.players.finding import Finding, Kind, Result, day, listing, result_of
from modbot.detectors.players.medals import medal_name
from modbot.store import forgotten
from modbot.store.league import PlayerRecord, Profile
from modbot.store.sign_ups import SignedUp
from modbot.targets import Target
from modbot.units import DAY

_RECENT = 90 * DAY
# Free text can be misread, so an account that only it names breaks no rule.
_IF_GUESSED: dict[Kind, Kind] = {"barred": "duplicate", "over_rank": "rank_mismatch"}


class Assessment(Struct, kw_only=True):
    row: int = 0
    name: str = ""
    # The main one first.
    accounts: list[str] = []
    result: Result = "pass"
    # As declared.
    mmr: int | None = None
    games: int | None = None
    wins: int | None = None
    medal: str | None = None
    findings: list[Finding] = []
    # What is no finding, but worth knowing.
    remarks: list[str] = []
    links: list[str] = []
    alternates: list[str] = []
    team: str = ""
    division: str = ""
    # The highest across its accounts, as is the peak. The gap is the estimate less `mmr`.
    mmr_estimate: int | None = None
    mmr_range: tuple[int, int] | None = None
    mmr_basis: str | None = None
    mmr_peak: int | None = None
    mmr_gap: int | None = None
    leaderboard_rank: int | None = None
    recent_games: int | None = None
    last_played: float | None = None
    heroes: list[str] = []
    looked_up_at: float | None = None


def assess(tx: Transaction, target: Target, record: PlayerRecord | None = None) -> Assessment:
    """With the alternates that it has declared. `record` stands in for the stored one."""
    return assess_sign_up(tx, standing_sign_up(tx, target), {target: record} if record else {})


def standing_sign_up(tx: Transaction, target: Target) -> SignedUp:
    """An alternate is not answerable for its owner's other accounts."""
    signed = Account(tx, target).sign_up
    if target == signed.accounts[0]:
        return signed
    remarks = [f"Declared as an alternate of {signed.main or 'another account'}."]
    said = {name: getattr(signed, name) for name in ("mmr", "tier", "division")}
    return SignedUp([target], [], remarks, has_main=False, **said)


def assess_sign_up(
    tx: Transaction, signed: SignedUp, fetched: Mapping[Target, PlayerRecord | str]
) -> Assessment:
    """`fetched` holds records that are newer than the stored ones, or why none could be had."""
    row = Assessment(
        row=signed.row,
        name=signed.member_name or "",
        accounts=list(map(str, signed.accounts)),
        alternates=list(map(str, signed.alternates)),
        mmr=signed.mmr,
        team=signed.team,
        division=division_of(tx, signed),
        remarks=[*signed.remarks],
    )
    for target in signed.accounts:
        account, is_alternate = Account(tx, target), target != signed.main
        record = fetched.get(target) or account.stored.record or "Not looked up yet."
        if not account.subject and forgotten.holds(tx.db, *target):
            record = "The account has been forgotten, so it is not looked up."
        if isinstance(record, str):
            own, remarks = [Finding("unavailable", record)], list[str]()
        else:
            own, remarks = _findings_and_remarks(account, record, signed)
            _add_figures(row, record, f"alternate {target}: " * is_alternate)
        kinds = {each.kind for each in own}
        found = [each for each in account.decided if each.kind not in kinds] + own
        is_alone = len(signed.accounts) == 1 and not signed.problems
        about = f"Alternate {target}: " * (is_alternate and not is_alone)
        if str(target) in signed.guessed:
            about, cleared = (
                f"Possible alternate {target}: ",
                Account(tx, signed.accounts[0]).dismissal,
            )
            found = [replace(it, kind=_IF_GUESSED.get(it.kind, it.kind)) for it in found]
            found = [it for it in found if not cleared.clears(it)]
            if bar := account.bar:
                found = [
                    replace(it, reason=it.reason.replace(bar.in_full, bar.in_public))
                    for it in found
                ]
        row.findings += [replace(it, reason=about + it.reason) for it in found + account.disputes]
        row.remarks += [about + remark for remark in remarks]
    row.findings += signed.problems + (people.findings_about(tx, signed) if signed.accounts else [])
    rules = tx.config.league
    if signed.row and rules.division_caps and row.division not in rules.division_caps:
        applied = "Only the league's cap" if rules.caps("") else "No cap"
        why = f'its division, "{row.division}", is not one of {listing([*rules.division_caps])}'
        if row.division or not rules.caps(""):
            row.remarks.append(f"{applied} was applied: {why}.")
    row.result = result_of(row.findings, public_data_required=rules.require_public_data)
    return row


def _findings_and_remarks(
    account: Account, record: PlayerRecord, signed: SignedUp
) -> tuple[list[Finding], list[str]]:
    found = findings_of(account, record, signed)
    said = [each.reason for each in found if each.strength == "weak"]
    said += [f"Bans: {record.facts.bans}."] if record.facts and record.facts.bans else []
    said += [f"As looked up on {day(record.at)}."] * (account.tx.now - record.at > DAY)
    return [each for each in found if each.strength != "weak"], said


def _add_figures(row: Assessment, record: PlayerRecord, alternate: str) -> None:
    """`alternate` names the account, unless it is the main one."""
    profile, career, guess = record.profile or Profile(), record.career, record.estimate
    if guess and guess.mmr > (row.mmr_estimate or -1):
        row.mmr_estimate, row.mmr_range = guess.mmr, (guess.low, guess.high)
        row.mmr_basis = alternate + guess.basis
        row.mmr_gap = None if row.mmr is None else guess.mmr - row.mmr
    peak = from_games(career.peak).mmr if career and career.peak else None
    if peak or row.mmr_peak:
        row.mmr_peak = max(peak or 0, row.mmr_peak or 0, row.mmr_estimate or 0)
    if row.looked_up_at is not None or (alternate and len(row.accounts) > 1):
        return
    row.name, row.looked_up_at = row.name or profile.name, record.at
    row.medal = medal_name(profile.tier) if profile.tier else None
    row.leaderboard_rank = profile.leaderboard
    if career:
        row.games, row.wins, row.last_played = career.games, career.wins, career.last_game
        row.recent_games = career.games_since(record.at - _RECENT)
        row.heroes = [hero_name(hero) for hero, _ in career.recent_heroes]
