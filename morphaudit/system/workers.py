"""Spreads work over the cores, holding only a little of it in memory at a time."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeVar

import polars as pl

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Item = TypeVar("Item")
Result = TypeVar("Result")

_MAX_WORKERS = 8  # one process can't decompress for more
_DONE_HERE = 2  # starting workers takes about as long as this many items
_ENVIRONMENT = {
    "POLARS_MAX_THREADS": "1",
    # loky would take a large data set after a small one for a leak, and warn of it.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",
}


def ordered_map(function: Callable[[Item], Result], items: Iterator[Item]) -> Iterator[Result]:
    """As `map`, in worker processes unless there are few items or this is itself a worker."""
    workers = min(pl.thread_pool_size(), _MAX_WORKERS)
    first = list(islice(items, _DONE_HERE + 1))
    if len(first) <= _DONE_HERE or workers < 2 or multiprocessing.parent_process():
        yield from map(function, chain(first, items))
        return
    import loky

    # Only this process holds the writing end, so the pipe closes when it dies, however it dies.
    reader, writer = multiprocessing.Pipe(duplex=False)
    with _starting_quietly():
        pool = loky.ProcessPoolExecutor(
            workers, initializer=_start_worker, initargs=(reader,), env=_ENVIRONMENT
        )
        pool.submit(int)  # the first task starts all the workers
    pending: deque[Future[Result]] = deque()  # the pool's own `map` would take all items at once
    try:
        with reader, writer, pool:
            for item in chain(first, items):
                pending.append(pool.submit(function, item))
                if len(pending) > 2 * workers:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
    except loky.BrokenProcessPool as error:
        raise OSError("a worker process was killed, perhaps for lack of memory") from error


@contextmanager
def _starting_quietly() -> Iterator[None]:
    """A process that starts in this block ignores Ctrl-C even while Python loads in it.

    loky's resource tracker, which cleans up after a kill, also does so without a warning.
    """
    with ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
            undo.callback(signal.signal, signal.SIGINT, handler)
        if "PYTHONWARNINGS" not in os.environ:
            os.environ["PYTHONWARNINGS"] = "ignore:resource_tracker"
            undo.callback(os.environ.pop, "PYTHONWARNINGS", None)
        yield


def _start_worker(parent: "Connection") -> None:
    """loky's workers neither leave Ctrl-C to their parent nor end when it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_when_closed, args=(parent,), daemon=True).start()
    gc.set_threshold(100_000)  # readers make many tuples, and next to no cycles


def _exit_when_closed(pipe: "Connection") -> None:
    with suppress(EOFError):
        pipe.recv()
    os._exit(1)


def batches(
    items: Iterable[Item], size: Callable[[Item], int], max_size: int, max_items: int | None = None
) -> Iterator[list[Item]]:
    """Runs of items that are worth sending to a worker. Each ends once it reaches either limit."""
    batch: list[Item] = []
    total = 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= max_size or len(batch) == max_items:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
