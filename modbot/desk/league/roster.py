"""The league at a glance: every watched, barred or lately vetted player."""

from msgspec.structs import asdict

from modbot.desk.cases.kinds import kind_words
from modbot.desk.core import Transaction
from modbot.desk.league import members, people
from modbot.desk.league.assessment import Assessment, assess
from modbot.detectors.players.finding import RESULTS
from modbot.platforms import registry
from modbot.store import league, subjects, watches
from modbot.store.subjects import Subject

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
    listed = subjects.with_ids(tx.db, ids)
    targets = {subject.target for subject in listed}

    def has_a_row(subject: Subject) -> bool:
        signed = people.sign_up_of(tx, subject.target)
        if signed is None or subject.id in barred:
            return True
        if signed.accounts[0] != subject.target:
            return signed.accounts[0] not in targets
        return subject.id in watched or not people.is_replaced(tx, signed)

    rows = [_row(tx, each, season, each.id in barred) for each in listed if has_a_row(each)]
    return sorted(rows, key=lambda row: (RESULTS.index(row.result), row.member.casefold()))


def _row(tx: Transaction, subject: Subject, season: str | None, barred: bool) -> RosterRow:
    found, watch = assess(tx, subject.target), watches.get(tx.db, subject.id)
    entrants = league.entrants(tx.db, subject.id)
    for each in entrants:
        if season is None or each.season.casefold() == season.strip().casefold():
            found.team, found.division = each.team, each.division
            found.mmr = found.mmr or each.mmr
    return RosterRow(
        **asdict(found),
        account=str(subject.target),
        member=(watch and watch.member_name) or found.name,
        seasons=[each.season for each in entrants],
        watched=watch is not None,
        barred=barred,
        remark=" ".join(found.remarks),
    )
