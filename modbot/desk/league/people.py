"""A person across sheets and seasons: by account, and by Discord id or name."""

from collections.abc import Iterator, Sequence
from itertools import filterfalse

from msgspec.structs import replace

from modbot.desk.core import Transaction
from modbot.desk.league.account import Account
from modbot.detectors.players.finding import Finding, day, listing
from modbot.detectors.players.medals import IMMORTAL
from modbot.files.sign_ups.cells import are_alike
from modbot.files.sign_ups.sheet import Origin
from modbot.store import forgotten, league, sign_ups, subjects, watches
from modbot.store.sign_ups import SignedUp
from modbot.targets import Target
from modbot.units import DAY

# A fall of this much from an MMR that was declared this lately needs a look.
_SHARP_FALL, _FALL_WITHIN = 1000, 400 * DAY
_ROWS_NAMED = 5
_COPIED = ("accounts", "guessed", "mmr", "tier", "handle", "member_id", "member_name")


def remember(
    tx: Transaction, origin: Origin, entries: Sequence[SignedUp], season: str = ""
) -> None:
    """What a sheet has declared, only a prompt correction of that sheet takes back."""
    if origin.is_corrected:
        sign_ups.remove_since(tx.db, origin.key, tx.now - DAY)
    batch, rows = sign_ups.next_batch(tx.db), [it for it in entries if it.row and it.accounts]
    for signed in rows:
        signed.sheet, signed.batch, signed.since, signed.at = origin.key, batch, tx.now, tx.now
        signed.season = season
        if signed.main:
            (_fill_blanks if signed.team else _keep_division)(signed, Account(tx, signed.main))
        kept = _kept(tx, signed)
        if signed.accounts[0] not in kept:
            continue
        for old in sign_ups.naming(tx.db, kept[0]):
            if old.main == signed.main and old.is_same_person(signed):
                signed.member_id = signed.member_id or old.member_id
            if old.batch < batch and _declared(old) == _declared(replace(signed, accounts=kept)):
                signed.since = min(signed.since, old.since)
                if old.sheet == signed.sheet:
                    signed.season = signed.season or old.season
                if bool(old.team) == bool(signed.team):
                    sign_ups.remove(tx.db, old)
        _add(tx, signed)
    for signed in rows if origin.key else ():
        same = sign_ups.of_person(tx.db, signed.handle, signed.member_id)
        same += [it for it in sign_ups.naming(tx.db, signed.accounts[0]) if it.main == signed.main]
        for old in {each.id: each for each in same if _is_corrected(tx, each, signed)}.values():
            _take_back(tx, old, signed)


def _is_corrected(tx: Transaction, old: SignedUp, signed: SignedUp) -> bool:
    """The barred can edit their own answers, so a barred account or an earlier name stays."""
    return (
        old.sheet == signed.sheet
        and old.batch < signed.batch
        and old.since > tx.now - DAY
        and len({old.season, signed.season} - {""}) < 2
        and not any(Account(tx, each).bar for each in old.accounts)
        and not (_is_renamed(old, signed) and any(_ties_of(tx, old)))
    )


def _is_renamed(old: SignedUp, signed: SignedUp) -> bool:
    return old.main == signed.main and not old.is_same_person(signed)


def _ties_of(tx: Transaction, old: SignedUp) -> Iterator[tuple[Target, Finding]]:
    return _other_accounts(tx, old, [], sign_ups.of_person(tx.db, old.handle, old.member_id))


def _take_back(tx: Transaction, old: SignedUp, signed: SignedUp) -> None:
    """With what a sheet of teams copied from it, and the accounts that only it entered."""
    sign_ups.remove(tx.db, old)
    for copy in sign_ups.naming(tx.db, old.accounts[0]):
        if copy.team and copy.sheet != old.sheet and _declared(copy) == _declared(old):
            sign_ups.remove(tx.db, copy)
            if copy.main == signed.main:
                said = {name: getattr(signed, name) for name in _COPIED}
                _add(tx, replace(copy, **said))
    for account in (Account(tx, each) for each in old.accounts):
        is_new = [it.is_guest and it.entered_at >= old.since for it in account.entrants] == [True]
        is_named = any(each.season == old.season for each in account.sign_ups)
        if is_new and not is_named and account.watch and not account.watch.member_id:
            watches.remove(tx.db, account.id)


def _kept(tx: Transaction, signed: SignedUp) -> list[Target]:
    return [each for each in signed.accounts if not forgotten.holds(tx.db, *each)]


def _add(tx: Transaction, signed: SignedUp) -> None:
    sign_ups.add(tx.db, signed, [subjects.ensure(tx.db, each).id for each in _kept(tx, signed)])


def _keep_division(signed: SignedUp, account: Account) -> None:
    """Vetting the sign-ups again does not undo the division that the season's teams gave."""
    seasons = {each.season.casefold() for each in account.entrants}
    earlier = [it for it in account.sign_ups if it.main == signed.main and it.season in seasons]
    for old in earlier:
        if old.sheet == signed.sheet or _declared(old) == _declared(signed):
            signed.season = signed.season or old.season
    given = (it.division for it in earlier if it.team and it.season == signed.season)
    signed.division = next(given, "") or signed.division


def _fill_blanks(signed: SignedUp, account: Account) -> None:
    """A sheet of teams need not repeat what the sign-up sheet said."""
    for old in [it for it in account.sign_ups if it.main == signed.main and not it.team][:1]:
        if not signed.alternates:
            signed.accounts, signed.guessed = old.accounts, old.guessed
        if signed.mmr is None:
            signed.mmr, signed.tier = old.mmr, old.tier
        if not (signed.handle or signed.member_id):
            signed.handle, signed.member_id = old.handle, old.member_id
            signed.member_name = signed.member_name or old.member_name


def _declared(signed: SignedUp) -> tuple[object, ...]:
    return signed.accounts, signed.has_main, signed.handle, signed.member_id, signed.mmr


def findings_about(tx: Transaction, signed: SignedUp) -> list[Finding]:
    """What other rows, other sheets and the person's other accounts show."""
    by_account = {each.id: each for it in signed.accounts for each in sign_ups.naming(tx.db, it)}
    by_account.pop(signed.id, None)
    by_name = sign_ups.of_person(tx.db, signed.handle, signed.member_id)
    by_name = [each for each in by_name if each.id != signed.id]
    found = []
    if twice := [each for each in by_account.values() if each.batch == signed.batch]:
        rows = [_place(each) for each in reversed(twice)][:_ROWS_NAMED]
        found.append(Finding("duplicate", f"The same account is on {listing(rows)}."))
    ties = list(_other_accounts(tx, signed, list(by_account.values()), by_name))
    earlier_rows = (each for each in by_account.values() if each.batch < signed.batch)
    ties += [tie for old in earlier_rows if _is_renamed(old, signed) for tie in _ties_of(tx, old)]
    found += dict(reversed(ties)).values()
    strangers = [each for each in by_name if each.id not in by_account]
    earlier = [each for each in by_account.values() if each.main == signed.main] + by_name
    doubts = [*_entered_twice(tx, signed, strangers), *_sharp_fall(signed, earlier)]
    return [*found, *filterfalse(Account(tx, signed.accounts[0]).dismissal.clears, doubts)]


def _other_accounts(
    tx: Transaction, signed: SignedUp, by_account: list[SignedUp], by_name: list[SignedUp]
) -> Iterator[tuple[Target, Finding]]:
    """Bars and verdicts on accounts that the row leaves out, the surest tie first."""
    own = [Account(tx, it) for it in signed.accounts if str(it) not in signed.guessed]
    own = own or [Account(tx, signed.accounts[0])]
    for member in filter(None, [each.watch.member_id for each in own if each.watch]):
        for linked in watches.of_member(tx.db, member):
            if linked.target not in signed.accounts and (bar := Account(tx, linked.target).bar):
                why = f"The same member's {linked.target}: {bar.in_full}"
                yield linked.target, Finding("barred", why, bar.barred_at)
    # A sheet can hold a mistyped id or another's name, so a moderator can clear these ties.
    dismissal = own[0].dismissal
    cleared_at = dismissal.at if "duplicate" in dismissal.kinds else 0
    declared = [each.target for each in own]
    ties = [
        (
            other,
            each.at,
            each.main in declared and str(other) not in each.guessed,
            f"An earlier sheet gave {other} as its alternate",
        )
        for each in by_account
        if each.main in signed.accounts
        for other in each.alternates
    ]
    ties += [
        (each.main, each.since, False, f"A sheet gave it as an alternate of {each.main}")
        for each in by_account
        if each.main
    ]
    named = [other for each in by_name for other in each.accounts]
    same = f"The same {'Discord id or name' if signed.member_id else 'name'} has also used"
    ties += [(other, signed.since, False, f"{same} {other}") for other in named]
    for other, name, member_id in league.barred_people(tx.db):
        if signed.member_id and member_id == signed.member_id:
            ties.append((other, signed.since, False, f"{same} {other}"))
        elif not (signed.member_id and member_id) and are_alike(name, signed.handle):
            ties.append((other, signed.since, False, f"A name much like this has used {other}"))
    for other, declared_at, is_sure, tie in ties:
        if other in signed.accounts:
            continue
        account = Account(tx, other)
        if (bar := account.bar) and cleared_at < max(bar.barred_at, declared_at):
            why = f"{tie}, which is barred. {bar.in_full if is_sure else bar.in_public}"
            yield other, Finding("barred" if is_sure else "duplicate", why, bar.barred_at)
        elif (is_sure or other in named) and cleared_at < declared_at and account.is_confirmed:
            yield other, Finding("confirmed", f"{tie}, a confirmed abuser.")


def _entered_twice(tx: Transaction, signed: SignedUp, same: list[SignedUp]) -> Iterator[Finding]:
    """On one sheet, or on two sheets of one season."""
    seasons = _seasons(tx, signed) if same else set()
    for other in same[:_ROWS_NAMED]:
        shared = seasons & _seasons(tx, other) if other.sheet != signed.sheet else None
        if other.batch == signed.batch or shared:
            where = f'in the season "{min(shared)}"' if shared else f"on {_place(other)}"
            what = "Discord id" if signed.member_id and other.member_id else "name"
            why = f"The same {what} is {where} with another account, {other.accounts[0]}."
            yield Finding("duplicate", why, max(signed.since, other.since))


def _sharp_fall(signed: SignedUp, same: list[SignedUp]) -> Iterator[Finding]:
    # "Immortal" has no top, so it is a fall from nothing.
    if not signed.mmr or signed.tier == IMMORTAL:
        return
    recent = [each for each in same if each.at > signed.at - _FALL_WITHIN]
    earlier = (each for each in recent if each.batch < signed.batch and each.main)
    high = max(earlier, key=lambda each: each.mmr or 0, default=None)
    if high and (high.mmr or 0) - signed.mmr >= _SHARP_FALL:
        other = f", with {high.main}" if high.main != signed.main else ""
        why = (
            f"Declared {signed.mmr:,} MMR, but {high.mmr:,} on a sheet of {day(high.since)}{other}."
        )
        yield Finding("sandbagging", why, signed.since)


def _seasons(tx: Transaction, signed: SignedUp) -> set[str]:
    return {each.season for each in Account(tx, signed.accounts[0]).entrants}


def _place(signed: SignedUp) -> str:
    return f"row {signed.row}" + (f" ({signed.member_name})" if signed.member_name else "")
