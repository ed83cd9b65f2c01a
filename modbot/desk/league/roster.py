"""The league at a glance: every watched, barred or lately vetted player."""

from msgspec import Struct

from modbot.desk.cases.kinds import kind_words
from modbot.desk.core import Transaction
from modbot.desk.league.rules import (
    alternate_remark,
    bars_elsewhere,
    decided_findings,
    findings_of,
    role_of,
)
from modbot.detectors.players.finding import RESULTS, Finding, Result, result_of
from modbot.detectors.players.medals import medal_name
from modbot.platforms import registry
from modbot.store import history, league, subjects, watches
from modbot.store.subjects import Subject
from modbot.store.watches import Watch

HEADINGS = ("Result", "Member", "Account", "Medal", "Games", "Season", "Findings")


class RosterRow(Struct):
    account: str
    member: str
    result: Result
    findings: list[Finding]
    medal: str | None
    games: int | None
    seasons: list[str]
    watched: bool
    looked_up_at: float | None
    # For a declared alternate: whose it is, and what that excuses.
    remark: str = ""

    @property
    def gist(self) -> str:
        kinds = [kind_words(finding.kind) for finding in self.findings]
        return ", ".join(
            filter(None, dict.fromkeys([*kinds, self.remark.split(": ")[0].rstrip(".")]))
        )

    def cells(self) -> list[str]:
        """Under `HEADINGS`."""
        games, seasons = f"{self.games:,}" if self.games else "", ", ".join(self.seasons)
        return [self.result, self.member, self.account, self.medal or "", games, seasons, self.gist]


def roster(tx: Transaction) -> list[RosterRow]:
    """Those who need a moderator first."""
    watched = {each.subject_id: each for each in watches.listed(tx.db, registry.games().name)}
    barred = (bar.subject_id for bar in league.bars(tx.db, tx.now))
    listed = subjects.with_ids(tx.db, {*watched, *barred, *league.record_times(tx.db)})
    rows = [_row(tx, subject, watched.get(subject.id)) for subject in listed]
    return sorted(rows, key=lambda row: (RESULTS.index(row.result), row.member.casefold()))


def _row(tx: Transaction, subject: Subject, watch: Watch | None) -> RosterRow:
    record = league.player(tx.db, subject.id).record
    found = (
        findings_of(tx, subject, record, role_of(tx, subject))
        if record
        else [Finding("unavailable", "Not looked up yet.")]
    )
    if record and record.unknown and not found:
        found = [Finding("unavailable", "The account has never been seen.")]
    kinds = {finding.kind for finding in found}
    found = [each for each in decided_findings(tx, subject) if each.kind not in kinds] + found
    found += bars_elsewhere(tx, subject)
    # A conflict is settled by a verdict, or by watching the account afresh.
    settled = (history.standing(tx.db, action, subject.id) for action in ("label", "unwatch"))
    settled_by = max((entry.id for entry in settled if entry), default=0)
    found += [
        Finding("duplicate", f"The account was {entry.detail}.")
        for entry in history.of_action(tx.db, "conflict", subject.id, 3)
        if entry.id > settled_by
    ]
    profile = record.profile if record else None
    return RosterRow(
        str(subject.target),
        (watch and watch.member_name) or (profile.name if profile else ""),
        result_of(found, public_data_required=tx.config.league.require_public_data),
        found,
        medal_name(profile.tier) if profile and profile.tier else None,
        record.career.games if record and record.career else None,
        [entrant.season for entrant in league.entrants(tx.db, subject.id)],
        watch is not None,
        record.at if record else None,
        alternate_remark(tx, subject, record),
    )
