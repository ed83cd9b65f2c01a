"""Whose account is whose: members' own declarations, and a season's sheet as the watch list."""

from collections import Counter
from collections.abc import Sequence

from modbot.desk.core import Actor, Transaction
from modbot.desk.league.account import Account
from modbot.desk.league.assessment import Assessment
from modbot.desk.league.bars import require_player
from modbot.desk.league.noticing import add_findings
from modbot.desk.moderation import watching
from modbot.desk.moderation.labels import known_subject
from modbot.detectors.players.finding import Finding
from modbot.errors import ModbotError, NotFoundError
from modbot.files.sign_ups.cells import handle_of
from modbot.store import cases, forgotten, history, league, sign_ups, subjects, watches
from modbot.store.league import Entrant
from modbot.targets import Target, target_of
from modbot.text import plain
from modbot.units import count

MOST_LINKS = 5
_MOST_DISPUTES = 3
# In the audit log, which outlasts `forget`, in place of the member's name.
_MEMBER = "a member"


def link(
    tx: Transaction, actor: Actor, member_id: int, nickname: str, targets: Sequence[Target]
) -> list[str]:
    """The member reads the answer, so it never says who else claims an account."""
    for target in targets:
        require_player(target)
    if len({*watching.accounts_of_member(tx, member_id), *targets}) > MOST_LINKS:
        raise ModbotError(f"You can link {MOST_LINKS} accounts. Ask a moderator to add more.")
    return [_link(tx, actor, member_id, plain(nickname, 100), target) for target in targets]


def _link(tx: Transaction, actor: Actor, member_id: int, nickname: str, target: Target) -> str:
    account = Account(tx, known_subject(tx, target).target)
    earlier, entry = account.watch, account.sign_up
    # A sheet gives the user name. Nicknames prove nothing, since anybody can take any.
    same = sign_ups.of_person(tx.db, handle_of(actor.name), member_id)
    rows = [each for each in same if target in each.accounts]
    # Where its row names nobody, a season watches an account under its Steam name.
    is_nameless = entry.id and not (entry.member_name or entry.member_id)
    is_free = rows or (is_nameless and any(each.is_guest for each in account.entrants))
    is_own = earlier and (
        earlier.has_member(actor.name, member_id) or (is_free and not earlier.member_id)
    )
    if earlier and not is_own and (earlier.member_name or earlier.member_id):
        claim = f"claimed by {actor.name}, but already linked to {earlier.member_name}"
        if claim not in (each.detail for each in history.of_action(tx.db, "conflict", account.id)):
            if history.count_by(tx.db, actor, "conflict", tx.horizon) >= _MOST_DISPUTES:
                raise ModbotError("You have claimed too many linked accounts. Ask a moderator.")
            history.add(tx.db, tx.now, actor, "conflict", account.id, claim)
            watches.remember_name(tx.db, account.id, member_id, actor.name)
            add_findings(tx, account.id, [Finding("duplicate", f"The account was {claim}.")])
        return f"{target}: somebody else has claimed it, so the moderators will decide"
    for signed in rows:
        sign_ups.tie(tx.db, signed, member_id)
    name = earlier.member_name if earlier and is_own else nickname
    watching.watch(tx, actor._replace(name=_MEMBER), [watching.Request(target, name, member_id)])
    return f"{target}: linked to you"


def accounts_of(tx: Transaction, actor: Actor, member_id: int) -> list[Target]:
    """Those that the latest sheet gave under the member's id or user name, and those linked."""
    found = sign_ups.of_person(tx.db, handle_of(actor.name), member_id)
    own = [target for each in found if each.batch == found[0].batch for target in each.accounts]
    return list(dict.fromkeys(own + watching.accounts_of_member(tx, member_id)))


def unlink(tx: Transaction, actor: Actor, member_id: int, target: Target) -> str:
    """For a slip. Nobody can unlink their way out of a season, a case or a bar."""
    account = Account(tx, target)
    if target not in watching.accounts_of_member(tx, member_id):
        raise NotFoundError(f"{target} is not linked to you.")
    by_others = any(e.actor != _MEMBER for e in history.of_action(tx.db, "watch", account.id))
    if by_others or account.entrants or account.bar or cases.of_subject(tx.db, account.id):
        raise ModbotError(f"Ask a moderator to unlink {target}.")
    watching.unwatch(tx, actor._replace(name=_MEMBER), target)
    return f"{target}: unlinked"


def season_name(written: str) -> str:
    if name := plain(written, 60).strip():
        return name
    raise ModbotError("The season needs a name.")


def start_season(
    tx: Transaction, actor: Actor, season: str, rows: Sequence[Assessment]
) -> list[str]:
    """Watch every account on the sheet. Returns a summary, then a line on each conflict."""
    season, entered, conflicts = season_name(season), set(), []
    # One team, however its players spell it.
    teams = {name.casefold(): name for name in league.teams(tx.db)}
    # An account that is one row's own and another's alternate is entered as the first.
    listed = [
        (each in row.alternates, target_of(each), row) for row in rows for each in row.accounts
    ]
    for is_alternate, target, row in sorted(listed, key=lambda each: each[0]):
        if target in entered or forgotten.holds(tx.db, *target):
            continue
        entered.add(target)
        account = Account(tx, known_subject(tx, target).target)
        is_guest = account.entrants[0].is_guest if account.entrants else not account.watch
        conflicts += _watch_entrant(account, actor, row.name)
        earlier = (each for each in account.entrants if each.season.casefold() == season.casefold())
        entrant = next(earlier, Entrant(account.id, season, is_guest, tx.now))
        if is_alternate and entrant in account.entrants and account.sign_up.main == target:
            continue
        # What the row leaves blank stays as it was, and its alternates follow.
        entrant.team = teams.setdefault(row.team.casefold(), row.team) or entrant.team
        entrant.division = row.division or entrant.division
        if not is_alternate:
            row.team, row.division = entrant.team, entrant.division
        league.put_entrant(tx.db, entrant)
    return [f'Watching {count(len(entered), "account")} for the season "{season}".', *conflicts]


def _watch_entrant(account: Account, actor: Actor, name: str) -> list[str]:
    """Names change, so only another Discord id disputes whose the account is."""
    tx, target, watch, signed = account.tx, account.target, account.watch, account.sign_up
    if not (watch and (watch.member_name or watch.member_id)):
        watching.watch(tx, actor, [watching.Request(target, name or None)])
    elif signed.member_id and watch.member_id and signed.member_id != watch.member_id:
        return watching.watch(tx, actor, [watching.Request(target, name, signed.member_id)])
    elif signed.member_name and not (watch.member_id or watch.has_member(name, None)):
        return [f"{target}: entered as {name}, but stays watched as {watch.member_name}."]
    return []


def end_season(tx: Transaction, actor: Actor, season: str) -> str:
    """Those who were watched before it, are in another season or linked themselves stay."""
    leaving = entrants_of(tx, season)
    for name in {each.season for each in leaving}:
        league.remove_season(tx.db, name)
    dropped = 0
    for each in leaving:
        watch = watches.get(tx.db, each.subject_id)
        stays = league.entrants(tx.db, each.subject_id) or not each.is_guest
        if watch and not stays and not watch.member_id:
            watching.unwatch(tx, actor, subjects.get(tx.db, each.subject_id).target)
            dropped += 1
    kept = f"; {len(leaving) - dropped:,} stay for other reasons" * (dropped < len(leaving))
    return f'"{leaving[0].season}" has ended: {count(dropped, "account")} no longer watched{kept}.'


def entrants_of(tx: Transaction, season: str) -> list[Entrant]:
    wanted = season.strip().casefold()
    if found := [each for each in league.entrants(tx.db) if each.season.casefold() == wanted]:
        return found
    known = ", ".join(f'"{name}"' for name in seasons(tx)) or "none"
    raise NotFoundError(f'No season is called "{plain(season, 60)}". Seasons: {known}.')


def seasons(tx: Transaction) -> dict[str, int]:
    return Counter(entrant.season for entrant in league.entrants(tx.db))
