"""The loop behind `modbot scan`: read a batch, score it at the desk, print it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from modbot.cli.scan.output import Output
from modbot.cli.scan.rows import ACCOUNTS, MATCHES, MESSAGES
from modbot.desk.core import Desk, Transaction, open_desk
from modbot.desk.intake.judging import judge_accounts
from modbot.desk.intake.matches import Judge, judge_matches, match_judge
from modbot.desk.intake.scanning import Saved, override, save_accounts, save_matches
from modbot.detectors.matches.record import Match
from modbot.detectors.messages.record import ChatMessage
from modbot.files.joining import scratch_database
from modbot.files.pieces import cut
from modbot.files.reader import Batch, read_records
from modbot.files.stream import BadRecord
from modbot.units import count

if TYPE_CHECKING:
    from modbot.desk.intake.chat_files import Replay

Record = TypeVar("Record")
Result = TypeVar("Result")

_JUDGED_ALONE = (
    "Each account was judged alone. Copied text and campaigns in posts of the last 30 days are "
    "found with `--save`, and listed by `modbot suspects`."
)


class Options(NamedTuple):
    save: bool = False
    cutoff: float | None = None
    bots_cost: float | None = None
    model: str | None = None


async def scan_files(paths: Sequence[Path], options: Options, output: Output) -> str:
    """Returns what to say after the totals."""
    too_old = 0

    async def score(
        judge: Callable[[Transaction, Sequence[Record]], list[Result]],
        save: Callable[[Desk, Sequence[Record]], Awaitable[Saved[Result]]],
        batch: Sequence[Record],
    ) -> list[Result]:
        def judge_as_asked(tx: Transaction) -> list[Result]:
            override(tx, options.cutoff, options.bots_cost, options.model)
            return judge(tx, batch)

        nonlocal too_old
        if options.save:
            saved = await save(desk, batch)
            too_old += saved.too_old
            if options == Options(save=True):
                return saved.results
        # One-off settings change what is printed, and never a case.
        return await desk.read(judge_as_asked)

    async with open_desk(create=options.save) as desk:
        finished, printed = await _scan_in_parallel(desk, paths, options, output)
        if finished:
            return ""
        has_accounts = has_posts = False
        unread = 0
        batches = _sound(read_records(paths, output.advance, output.note), output)
        for kind, run in groupby(batches, lambda batch: type(batch[0])):
            if kind is ChatMessage:
                replay = await _scan_chat(desk, run, options.save, output)
                too_old, unread = too_old + replay.too_old, unread + replay.unread
                continue
            for batch in run:
                if kind is Match:
                    batch, printed = batch[printed:], max(0, printed - len(batch))
                    if batch:
                        output.show(MATCHES, batch, await score(judge_matches, save_matches, batch))
                else:
                    output.show(ACCOUNTS, batch, await score(judge_accounts, save_accounts, batch))
                    has_accounts = True
                    has_posts = has_posts or any(account.posts for account in batch)
        if unread:
            output.note(f"Not covered: {count(unread, 'picture')}. The rows say why.")
        if options.save and has_accounts:
            from modbot.desk.intake.amplification import search_large_groups

            await search_large_groups(desk)
        if options.save:
            return await desk.read(_after_saving, options, too_old)
        return _JUDGED_ALONE if has_posts else ""


def _sound(batches: Iterable[Batch | BadRecord], output: Output) -> Iterator[Batch]:
    for batch in batches:
        if isinstance(batch, BadRecord):
            output.bad(batch)
        else:
            yield batch


async def _scan_chat(desk: Desk, batches: Iterable[Batch], save: bool, output: Output) -> "Replay":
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
    return replay


def _after_saving(tx: Transaction, options: Options, too_old: int) -> str:
    from modbot.desk.cases.kinds import CASE_KINDS, kind_words
    from modbot.desk.cases.suspects import Query, count_cases

    settings = "" if options == Options(save=True) else " under the stored settings, not these"
    open_cases = count(count_cases(tx, Query()), "open case")
    by_kind = {kind_words(kind): count_cases(tx, Query(kind=kind)) for kind in CASE_KINDS}
    if kinds := ", ".join(f"{words}: {n:,}" for words, n in by_kind.items() if n):
        open_cases += f" ({kinds})"
    old = f" Too old to be evidence, at over 30 days: {too_old:,}." if too_old else ""
    return f"Saved{settings}; `modbot suspects` lists {open_cases}.{old}"


async def _scan_in_parallel(
    desk: Desk, paths: Sequence[Path], options: Options, output: Output
) -> tuple[bool, int]:
    """Whether that did the whole scan, and how many matches it printed."""
    if options.save or not (pieces := cut(paths)):
        return False, 0
    from modbot.cli.scan.parallel import judge_pieces

    def judge(tx: Transaction) -> Judge:
        override(tx, options.cutoff, options.bots_cost, options.model)
        return match_judge(tx)

    printed = done = 0
    for size, results in judge_pieces(pieces, await desk.read(judge)):
        output.advance(size)
        output.show(MATCHES, results, results)
        printed += len(results)
        done += 1
        # An interrupt cancels this task, which takes effect only at an await.
        await asyncio.sleep(0)
    if done < len(pieces):
        # Something is amiss in the next piece. Reading in order names it, with its line.
        output.set_progress(0)
    return done == len(pieces), printed
