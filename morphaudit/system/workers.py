"""Spreads work over the cores, holding only a little of it in memory at a time."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from itertools import chain, islice
from multiprocessing.process import BaseProcess
from types import ModuleType
from typing import TypeVar

import polars as pl

Item = TypeVar("Item")
Result = TypeVar("Result")

_MAX_WORKERS = 8  # one process can't decompress for more
_DONE_HERE = 2  # starting workers takes about as long as this many items


def _leave_with(parent: BaseProcess) -> None:
    parent.join()
    os._exit(1)


def _start_worker() -> None:
    os.environ["POLARS_MAX_THREADS"] = "1"
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)  # readers make many tuples, and next to no cycles
    parent = multiprocessing.parent_process()
    threading.Thread(target=_leave_with, args=(parent,), daemon=True).start()


@contextmanager
def _main_hidden() -> Iterator[None]:
    """A spawned worker would run the user's script again, unless it can't see that there is one."""
    main = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def ordered_map(function: Callable[[Item], Result], items: Iterator[Item]) -> Iterator[Result]:
    workers = min(pl.thread_pool_size(), _MAX_WORKERS)
    first = list(islice(items, _DONE_HERE + 1))
    if len(first) <= _DONE_HERE or workers < 2 or multiprocessing.parent_process():
        yield from map(function, chain(first, items))
        return
    # A fork after polars has run hangs.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    pending: deque[Future[Result]] = deque()
    try:
        for item in chain(first, items):
            with _main_hidden():
                pending.append(pool.submit(function, item))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool as error:
        raise OSError("a worker process was killed, perhaps for lack of memory") from error
    finally:
        pool.shutdown(cancel_futures=True)
