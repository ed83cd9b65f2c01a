"""A player's record against the league's rules and the moderators' decisions."""

from collections.abc import Container
from typing import NamedTuple

from modbot.desk.core import Transaction
from modbot.desk.league.alternates import alternates_of, mains_of
from modbot.detectors.players.finding import BEHAVIOUR, Finding, Kind, day, listing
from modbot.detectors.players.medals import medal_name, parse_cap
from modbot.detectors.players.rank_mismatch import above_the_cap, rank_mismatch
from modbot.store import cases, history, league, subjects, watches
from modbot.store.league import Bar, PlayerRecord
from modbot.store.subjects import Subject
from modbot.targets import Target

# The finding that says the same as each kind of case.
_AS_FINDING: dict[str, Kind] = {
    "feeder": "feeding",
    **dict.fromkeys(("stomp", "funnel", "idle"), "bot_levelled"),
    **{kind: kind for kind in BEHAVIOUR},
}


class Role(NamedTuple):
    """What a sign-up says of an account."""

    mmr: int | None = None
    is_alternate: bool = False
    # Anybody can call any account their alternate. That excuses none that has entered by itself.
    was_main: bool = False


class Dismissal(NamedTuple):
    at: float = 0
    # The kinds of finding that it was about.
    kinds: frozenset[str] = frozenset()

    def clears(self, finding: Finding) -> bool:
        return finding.kind in self.kinds and (finding.until or finding.since or 0) < self.at


def role_of(tx: Transaction, subject: Subject | None) -> Role:
    """From the latest season that it signed up for."""
    entrants = league.entrants(tx.db, subject.id) if subject else []
    if not entrants:
        return Role()
    latest = entrants[-1]
    player = league.player(tx.db, latest.subject_id)
    if latest.is_alternate and player.is_main:
        return Role()
    return Role(latest.mmr, bool(latest.is_alternate), player.was_main)


def alternate_remark(tx: Transaction, subject: Subject | None, record: PlayerRecord | None) -> str:
    """Why an account is let off what a main account would not be."""
    role = role_of(tx, subject)
    if subject is None or not role.is_alternate:
        return ""
    owners = listing([str(main.target) for main in mains_of(tx, subject)]) or "another account"
    smurf = [each for each in (record and record.findings) or () if each.kind == "smurf"]
    excused = f", so it is not called a smurf: {smurf[0].reason}" if smurf else "."
    return f"Declared as an alternate of {owners}{'.' if role.was_main else excused}"


def findings_of(
    tx: Transaction, subject: Subject | None, record: PlayerRecord, role: Role
) -> list[Finding]:
    """What the record alone shows, less what a moderator has cleared.

    An alternate is a declared second account, so it may be new, strong and private.
    """
    rules, career = tx.config.league, record.career
    tier, cap = record.profile and record.profile.tier, parse_cap(rules.medal_cap)
    found = []
    if record.unknown and (cap or not role.is_alternate):
        found.append(Finding("unavailable", "The account has never been seen. Check the id."))
    if tier and cap and tier > cap:
        why = f"Holds {medal_name(tier)}; the league's cap is {rules.medal_cap.title()}."
        found.append(Finding("over_rank", why))
    if not (career or record.unknown or role.is_alternate):
        found.append(Finding("private", _why_private(record)))
    if career and career.real < rules.min_games and not role.is_alternate:
        why = (
            f"Has {career.real:,} visible games against people since {day(career.first_game)}; the "
            f"league asks for {rules.min_games:,}. Games played while private are not counted."
        )
        found.append(Finding("few_games", why))
    dismissal = dismissal_of(tx, subject)
    excused = role.is_alternate and not role.was_main
    found += [
        finding
        for finding in record.findings or ()
        if not dismissal.clears(finding) and not (excused and finding.kind == "smurf")
    ]
    if career and career.rank and role.mmr is not None:
        found += filter(None, [rank_mismatch(career.rank, role.mmr, only_above=role.is_alternate)])
    said = {finding.kind for finding in found} & {"over_rank", "rank_mismatch"}
    if career and career.rank and cap and not said:
        above = above_the_cap(career.rank, cap, rules.medal_cap.title())
        found += [above] if above else []
    return found


def decided_findings(tx: Transaction, subject: Subject | None) -> list[Finding]:
    """Its bar, and what a standing case says."""
    if subject is None:
        return []
    found = [Finding("barred", bar_sentence(bar)) for bar in league.bars(tx.db, tx.now, subject.id)]
    for subject_id in (subject.id, subject.ring_id):
        case = cases.of_subject(tx.db, subject_id)
        if case and case.status in ("open", "confirmed") and case.kind in _AS_FINDING:
            state = f"Confirmed by {case.decided_by}" if case.verdict else "Has an open case"
            why = f"{state} ({day(case.decided_at or case.opened_at)}): {case.summary}."
            found.append(Finding(_AS_FINDING[case.kind], why))
        elif case and case.verdict == "confirmed":
            why = f"Confirmed as abuse by {case.decided_by} on {day(case.decided_at or tx.now)}."
            found.append(Finding("confirmed", why))
    return found


def bars_elsewhere(
    tx: Transaction, subject: Subject, listed: Container[Target] = ()
) -> list[Finding]:
    """Bars and verdicts on the same person's other accounts, but not those `listed` beside it."""

    def bars_on(others: list[Subject]) -> list[tuple[Target, Bar]]:
        unlisted = (each for each in others if each.id != subject.id and each.target not in listed)
        return [
            (each.target, bar) for each in unlisted for bar in league.bars(tx.db, tx.now, each.id)
        ]

    watch = watches.get(tx.db, subject.id)
    linked = watches.of_member(tx.db, watch.member_id) if watch and watch.member_id else []
    found = {
        other: Finding("barred", f"The same member's {other}: {bar_sentence(bar)}")
        for other, bar in bars_on([subjects.get(tx.db, each.subject_id) for each in linked])
    }
    # A sheet can hold a mistyped id, and the account that it names has not agreed.
    ties: list[tuple[list[Subject], Kind, str]] = [
        (alternates_of(tx, subject), "barred", "An earlier sheet gave {} as its alternate."),
        (
            mains_of(tx, subject),
            "duplicate",
            "A sheet gave it as an alternate of {}, which is barred.",
        ),
    ]
    for others, kind, tie in ties:
        for other, bar in bars_on(others):
            cleared = dismissal_of(tx, subject)
            declared_at = league.player(tx.db, subject.id).declared_at
            if cleared.at < max(bar.barred_at, declared_at) or cleared.kinds != frozenset(
                BEHAVIOUR
            ):
                found.setdefault(other, Finding(kind, f"{tie.format(other)} {bar_sentence(bar)}"))
    for each in alternates_of(tx, subject):
        if each.target not in listed and cases.verdict_of(tx.db, each.id) == "confirmed":
            why = f"An earlier sheet gave {each.target} as its alternate, a confirmed abuser."
            found.setdefault(each.target, Finding("confirmed", why))
    return list(found.values())


def bar_sentence(bar: Bar, with_reason: bool = True) -> str:
    end = f", until {day(bar.until)}" if bar.until else ""
    reason = f": {bar.reason.rstrip('.')}" if with_reason else ""
    return f"Barred by {bar.barred_by} on {day(bar.barred_at)}{end}{reason}."


def dismissal_of(tx: Transaction, subject: Subject | None) -> Dismissal:
    """Clearing a player of feeding does not clear them of a finding that nobody had seen."""
    for subject_id in filter(None, (subject.id, subject.ring_id) if subject else ()):
        entry = history.standing(tx.db, "label", subject_id)
        if subject and entry and entry.verdict == "dismissed":
            cleared = league.kinds_cleared_by(tx.db, entry.id, subject.id)
            kinds = {_AS_FINDING.get(kind, kind) for kind in cleared} or BEHAVIOUR
            return Dismissal(entry.at, frozenset(kinds))
    return Dismissal()


def _why_private(record: PlayerRecord) -> str:
    hidden = record.profile and record.profile.private
    return (
        "Its match history is private. " if hidden else "No game is listed: private, or unplayed. "
    ) + 'The player can turn on "Expose Public Match Data", then refresh their page.'
