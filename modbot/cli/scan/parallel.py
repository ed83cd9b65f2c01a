"""Scanning large match files on every core, since decoding is most of the work."""

import os
import signal
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from itertools import islice
from multiprocessing import parent_process
from threading import Thread

from msgspec import msgpack

from modbot.desk.intake.matches import Judge
from modbot.detectors.matches.result import MatchResult
from modbot.files.pieces import Piece, read_piece

WORKERS = min(os.cpu_count() or 1, 8)

# Results come back as MessagePack, which is quicker than pickling them.
Results = bytes | None
_RESULTS = msgpack.Decoder(list[MatchResult])


def judge_pieces(pieces: Sequence[Piece], judge: Judge) -> Iterator[list[MatchResult]]:
    """Each piece's results, in order. Ends early at one that is not all sound matches."""
    # If a worker is killed, reading in order takes over.
    with (
        suppress(BrokenExecutor),
        ProcessPoolExecutor(WORKERS, initializer=_follow_parent) as pool,
    ):
        unstarted = (pool.submit(_judge, piece, judge) for piece in pieces)
        # Only a few ahead, so that results do not pile up behind a slow reader of the output.
        ahead: deque[Future[Results]] = deque(islice(unstarted, 2 * WORKERS))
        while ahead and (results := ahead.popleft().result()) is not None:
            ahead.extend(islice(unstarted, 1))
            yield _RESULTS.decode(results)


def _follow_parent() -> None:
    """The parent answers an interrupt; if it is killed, no worker is left waiting for it."""

    def leave_with_it() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=leave_with_it, daemon=True).start()


def _judge(piece: Piece, judge: Judge) -> Results:
    matches = read_piece(piece)
    return None if matches is None else msgpack.encode(judge(matches) if matches else [])
