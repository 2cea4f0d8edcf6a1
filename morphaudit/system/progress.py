"""Progress bars, drawn only where standard error is a terminal, and not by workers."""

import multiprocessing
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_QUICKLY_READ_BYTES = 64 << 20


@cache
def _display() -> "Progress":
    from rich import progress as bars
    from rich.console import Console

    return bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )


@contextmanager
def progress(label: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Yields a function that advances the bar by an amount. Bars nest."""
    if not sys.stderr.isatty() or multiprocessing.parent_process():
        yield lambda amount: None
        return
    display = _display()
    task = display.add_task(label, total=total)
    display.start()
    try:
        yield lambda amount: display.advance(task, amount)
    finally:
        display.remove_task(task)
        if not display.tasks:
            display.stop()


@contextmanager
def file_progress(path: Path, position: Callable[[], float]) -> Iterator[Callable[[int], None]]:
    """Yields a function to tell of each block read. A bar appears once the reading proves long,
    and follows the `position` in the file as it is stored, which may be compressed."""
    unpacked, shown = 0, 0.0
    advance: Callable[[float], None] | None = None

    def on_read(size: int) -> None:
        nonlocal unpacked, shown, advance
        unpacked += size
        if advance:
            before, shown = shown, position()
            advance(shown - before)
        elif unpacked > _QUICKLY_READ_BYTES and path.is_file():
            advance = bars.enter_context(progress(f"Reading {path.name}", path.stat().st_size))

    with ExitStack() as bars:
        yield on_read
