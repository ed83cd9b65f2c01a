"""The league at a glance: every watched, barred or lately vetted player."""

from collections.abc import Container

from msgspec.structs import asdict

from modbot.desk.cases.kinds import kind_words
from modbot.desk.core import Transaction
from modbot.desk.league import members
from modbot.desk.league.account import Account
from modbot.desk.league.assessment import Assessment, assess
from modbot.detectors.players.finding import RESULTS
from modbot.platforms import registry
from modbot.store import league, sign_ups, subjects, watches
from modbot.targets import Target

HEADINGS = ("Result", "Member", "Account", "Medal", "MMR", "Games", "Season", "Team", "Findings")


class RosterRow(Assessment, kw_only=True):
    account: str
    member: str
    seasons: list[str]
    watched: bool
    # Whether this very account is.
    barred: bool
    remark: str

    @property
    def gist(self) -> str:
        kinds = dict.fromkeys(kind_words(finding.kind) for finding in self.findings)
        others = [each for each in self.alternates if each != self.account]
        return ", ".join([*kinds, *(f"alternate {each}" for each in others)])

    def cells(self) -> list[str]:
        """Under `HEADINGS`."""
        mmr, games = (f"{each:,}" if each else "" for each in (self.mmr_estimate, self.games))
        who = [self.result, self.member, self.account, self.medal or ""]
        return [*who, mmr, games, ", ".join(self.seasons), self.team, self.gist]


def roster(tx: Transaction, season: str | None = None) -> list[RosterRow]:
    """One row for each player, with their alternates. Those who need a moderator come first."""
    watched = {each.subject_id for each in watches.listed(tx.db, registry.games().name)}
    barred = {bar.subject_id for bar in league.bars(tx.db, tx.now)}
    ids = {*watched, *barred, *league.record_times(tx.db)}
    if season is not None:
        ids = {each.subject_id for each in members.entrants_of(tx, season)}
    targets = dict.fromkeys(each.target for each in subjects.with_ids(tx.db, ids))
    accounts = (Account(tx, target) for target in targets)
    rows = [_row(each, season) for each in accounts if each.bar or _has_a_row(each, targets)]
    return sorted(rows, key=lambda row: (RESULTS.index(row.result), row.member.casefold()))


def _has_a_row(account: Account, listed: Container[Target]) -> bool:
    """Not an alternate of somebody listed, nor an account whose owner has signed up anew."""
    signed = account.sign_up
    if signed.accounts[0] != account.target:
        return signed.accounts[0] not in listed
    same = sign_ups.of_person(account.tx.db, signed.handle, signed.member_id)
    return bool(account.watch) or all(each.batch <= signed.batch for each in same)


def _row(account: Account, season: str | None) -> RosterRow:
    found, watch = assess(account.tx, account.target), account.watch
    for each in account.entrants:
        if season is None or each.season.casefold() == season.strip().casefold():
            found.team, found.division = each.team, account.tx.config.league.division(each.division)
    return RosterRow(
        **asdict(found),
        account=str(account.target),
        member=(watch and watch.member_name) or found.name,
        seasons=[each.season for each in account.entrants],
        watched=watch is not None,
        barred=account.bar is not None,
        remark=" ".join(found.remarks),
    )
