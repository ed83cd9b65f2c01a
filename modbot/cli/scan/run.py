"""The loop behind `modbot scan`: read a batch, score it at the desk, print it."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from modbot.cli.scan.output import Output
from modbot.cli.scan.rows import ACCOUNTS, MATCHES, MESSAGES
from modbot.desk.core import Desk, Transaction, open_desk
from modbot.desk.intake.judging import judge_accounts
from modbot.desk.intake.matches import judge_matches, match_judge
from modbot.desk.intake.scanning import override, save_accounts, save_matches
from modbot.detectors.accounts.record import Account
from modbot.detectors.matches.record import Match
from modbot.detectors.messages.record import ChatMessage
from modbot.files.joining import scratch_database
from modbot.files.pieces import Piece, cut
from modbot.files.reader import Batch, read_records
from modbot.files.stream import BadRecord
from modbot.units import count

T = TypeVar("T")

# By kind of record: how it is printed, judged and saved.
_WAYS: dict[type, Any] = {
    Match: (MATCHES, judge_matches, save_matches),
    Account: (ACCOUNTS, judge_accounts, save_accounts),
}
_JUDGED_ALONE = (
    "Each account was judged alone. Copied text and campaigns in posts of the last 30 days are "
    "found with `--save`, and listed by `modbot suspects`."
)


class Options(NamedTuple):
    """One-off settings change what is printed, and never a case."""

    cutoff: float | None = None
    bots_cost: float | None = None
    model: str | None = None

    def apply(self, tx: Transaction, job: Callable[..., T], *arguments: object) -> T:
        override(tx, *self)
        return job(tx, *arguments)


async def scan_files(paths: Sequence[Path], save: bool, options: Options, output: Output) -> str:
    """Returns what to say after the totals."""
    async with open_desk(create=save) as desk:
        pieces = [] if save else cut(paths)
        printed = await _scan_in_parallel(desk, pieces, options, output) if pieces else 0
        if printed is None:
            return ""
        has_accounts = has_posts = False
        too_old = 0
        batches = _sound(read_records(paths, output.advance, output.note), output)
        for kind, run in groupby(batches, lambda batch: type(batch[0])):
            if kind is ChatMessage:
                too_old += await _scan_chat(desk, run, save, output)
                continue
            rows, judge, keep = _WAYS[kind]
            for batch in run:
                batch, printed = batch[printed:], max(0, printed - len(batch))
                if not batch:
                    continue
                if save:
                    results, old = await keep(desk, batch)
                    too_old += old
                if not save or options != Options():
                    results = await desk.read(options.apply, judge, batch)
                output.show(rows, batch, results)
                has_accounts |= kind is Account
                has_posts |= kind is Account and any(account.posts for account in batch)
        if save and has_accounts:
            from modbot.desk.intake.amplification import search_large_groups

            await search_large_groups(desk)
        if save:
            return await desk.read(_after_saving, options, too_old)
        return _JUDGED_ALONE if has_posts else ""


def _sound(batches: Iterable[Batch | BadRecord], output: Output) -> Iterator[Batch]:
    for batch in batches:
        if isinstance(batch, BadRecord):
            output.bad(batch)
        else:
            yield batch


async def _scan_chat(desk: Desk, batches: Iterable[Batch], save: bool, output: Output) -> int:
    """Returns how many were too old to be evidence."""
    from modbot.desk.intake.chat_files import Replay

    with scratch_database() as scratch:
        replay = Replay(desk, save, scratch)
        for batch in batches:
            replay.add(batch)
        await replay.judge(lambda done: output.set_progress(done, replay.sources.total()))
        for messages, results in replay.results():
            for message in messages:
                if message.pictures and message.pictures[0].source == message.id:
                    message.id = output.as_given.get(message.id, message.id)
                    if cause := message.pictures[0].unread:
                        output.bad(BadRecord(Path(message.id), None, cause))
            output.show(MESSAGES, messages, results)
    if replay.unread:
        output.note(f"Not covered: {count(replay.unread, 'picture')}. The rows say why.")
    return replay.too_old


def _after_saving(tx: Transaction, options: Options, too_old: int) -> str:
    from modbot.desk.cases.kinds import CASE_KINDS, kind_words
    from modbot.desk.cases.suspects import Query, count_cases

    settings = "" if options == Options() else " under the stored settings, not these"
    open_cases = count(count_cases(tx, Query()), "open case")
    by_kind = {kind_words(kind): count_cases(tx, Query(kind=kind)) for kind in CASE_KINDS}
    if kinds := ", ".join(f"{words}: {n:,}" for words, n in by_kind.items() if n):
        open_cases += f" ({kinds})"
    old = f" Too old to be evidence, at over 30 days: {too_old:,}." if too_old else ""
    return f"Saved{settings}; `modbot suspects` lists {open_cases}.{old}"


async def _scan_in_parallel(
    desk: Desk, pieces: Sequence[Piece], options: Options, output: Output
) -> int | None:
    """None if that did the whole scan, or else how many matches it printed."""
    from modbot.cli.scan.parallel import judge_pieces

    printed = done = 0
    for results in judge_pieces(pieces, await desk.read(options.apply, match_judge)):
        output.advance(sum(span.size for span in pieces[done]))
        output.show(MATCHES, results, results)
        printed, done = printed + len(results), done + 1
        # An interrupt cancels this task, which takes effect only at an await.
        await asyncio.sleep(0)
    if done == len(pieces):
        return None
    # Something is amiss in the next piece. Reading in order names it, with its line.
    output.set_progress(0)
    return printed
