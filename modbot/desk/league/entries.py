"""From what each sign-up says to the accounts that it names."""

from collections.abc import Awaitable, Callable, Sequence

from modbot.desk.core import Desk
from modbot.desk.league import records
from modbot.desk.league.bars import require_player
from modbot.desk.moderation import checking
from modbot.detectors.players.finding import Finding
from modbot.errors import ModbotError, ServiceError
from modbot.files.sign_ups.sheet import SignUp
from modbot.platforms import registry
from modbot.platforms.naming import parse_target
from modbot.platforms.setbacks import may_be_the_item
from modbot.store import league
from modbot.store.sign_ups import SignedUp
from modbot.targets import Target
from modbot.text import plain
from modbot.units import DAY

MOST_ACCOUNTS = 10


async def read_entries(
    desk: Desk,
    sign_ups: Sequence[SignUp],
    since: float,
    waiting: Callable[[str], None],
    stopped: str = "",
) -> list[SignedUp]:
    """With `stopped`, no service is asked, for that reason."""
    outage = ServiceError(stopped) if stopped else None
    aliases = await desk.read(lambda tx: league.aliases(tx.db, min(since, tx.now - DAY)))

    async def player(written: str) -> Target:
        nonlocal outage
        target = parse_target(written)
        alias = str(target).lower()
        if target.prefix in registry.games().other_prefixes and alias not in aliases:
            if outage:
                raise outage
            try:
                target = await checking.resolve(desk, target)
            except ServiceError as error:
                outage = None if may_be_the_item(error) else error
                raise
            if target.is_account:
                aliases[alias] = target
                await desk.write(records.save_alias, target, alias)
                waiting(f"Turned {len(aliases):,} profile names into ids")
        require_player(target := aliases.get(alias, target))
        return target

    return [await _entry(sign_up, player) for sign_up in sign_ups]


async def _entry(sign_up: SignUp, player: Callable[[str], Awaitable[Target]]) -> SignedUp:
    problems = [Finding("unreadable", problem) for problem in sign_up.problems]
    if len(sign_up.accounts) > MOST_ACCOUNTS:
        problems.append(Finding("unreadable", f"Only {MOST_ACCOUNTS} accounts a row are read."))
    targets, has_main = [], sign_up.has_main
    for place, written in enumerate(sign_up.accounts[:MOST_ACCOUNTS]):
        try:
            targets.append(await player(written))
        except ModbotError as error:
            has_main &= place > 0
            why = f'"{plain(written, 70)}": {error}'
            may_pass = isinstance(error, ServiceError)
            problems.append(Finding("unavailable" if may_pass else "unreadable", why))
    repeats = list(filter(None, map(_plainly_named, sign_up.repeats[:MOST_ACCOUNTS])))
    if repeats and not has_main:
        # Another column gives the account that the first did not.
        first = len(sign_up.problems) if sign_up.has_main else 0
        del problems[first : first + 1]
        targets, has_main = repeats[:1] + targets, True
    targets, remarks = list(dict.fromkeys(targets + repeats)), [*sign_up.remarks]
    declared = len(targets)
    for written, is_own in sign_up.mentioned[:MOST_ACCOUNTS]:
        named = _plainly_named(written)
        if named in targets:
            continue
        if named and is_own:
            targets.append(named)
            remarks.append(f"The row's text names {named}, which is vetted as an alternate.")
        elif is_own:
            why = f'The row\'s text names the account "{plain(written, 70)}". Ask for its id.'
            problems.append(Finding("unreadable", why))
        else:
            remarks.append(f"The row's text names {named or plain(written, 70)}: not vetted.")
    signed = SignedUp(targets, problems, remarks, has_main=has_main, row=sign_up.row)
    signed.mmr, signed.guessed = sign_up.mmr, list(map(str, targets[declared:]))
    signed.member_name, signed.handle = sign_up.name or None, sign_up.handle or None
    signed.member_id, signed.tier = sign_up.discord_id, sign_up.tier
    signed.team, signed.division = sign_up.team, sign_up.division
    return signed


def _plainly_named(written: str) -> Target | None:
    """The player, where no service has to be asked."""
    try:
        target = parse_target(written)
    except ModbotError:
        return None
    return target if target.prefix == registry.games().name else None
