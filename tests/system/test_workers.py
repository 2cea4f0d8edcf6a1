"""Worker processes, as a user's script meets them. No script here has a `__main__` guard."""

import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from morphaudit.system.workers import batches

PRELUDE = """
import itertools, os, signal, sys, time
import polars as pl
from morphaudit.system.workers import ordered_map
"""
# Says when the workers have been started, and again when one of them has answered.
ENDLESS = """
def items():
    yield from [0.01] * 3
    print("started", flush=True)
    yield from itertools.repeat(0.01)
try:
    for number, _ in enumerate(ordered_map(time.sleep, items())):
        if not number:
            print("working", flush=True)
except KeyboardInterrupt:
    sys.exit(130)
"""


@pytest.fixture
def start(tmp_path):
    started = []

    def run(script, stderr=subprocess.PIPE):
        (tmp_path / "script.py").write_text(PRELUDE + script)
        process = subprocess.Popen(
            [sys.executable, tmp_path / "script.py"],
            env=os.environ | {"POLARS_MAX_THREADS": "2", "TERM": "xterm"},
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
            start_new_session=True,
        )
        started.append(process)
        return process

    yield run
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def output(process):
    """Returns only once every process that shares the script's output has ended."""
    return process.communicate(timeout=120)


def test_results_come_in_order_and_few_items_are_taken_ahead(start):
    script = """
print("once")
taken = []
def slow_at_first(number):
    time.sleep(0.3 * (number == 0))
    return number
items = (taken.append(n) or n for n in range(50))
for number, result in enumerate(ordered_map(slow_at_first, items)):
    assert result == number and len(taken) <= number + 5
print(number, signal.getsignal(signal.SIGINT).__name__, os.environ.get("PYTHONWARNINGS"))
"""
    filters = os.environ.get("PYTHONWARNINGS")
    assert output(start(script)) == (f"once\n49 default_int_handler {filters}\n", "")


def test_a_worker_is_no_fork_and_has_one_polars_thread_and_no_workers_of_its_own(start):
    script = """
pl.DataFrame({"n": range(100_000)}).sort("n", descending=True)
sys.inherited_by_a_fork = True
def describe(_):
    from unittest.mock import patch
    threads = pl.thread_pool_size()
    with patch.object(pl, "thread_pool_size", lambda: 2):
        inner = set(ordered_map(lambda _: os.getpid(), iter(range(9))))
    return hasattr(sys, "inherited_by_a_fork"), threads, inner == {os.getpid()}
print(set(ordered_map(describe, iter(range(4)))))
"""
    assert output(start(script)) == ("{(False, 1, True)}\n", "")


def test_a_dask_worker_starts_no_workers(monkeypatch):
    from distributed import Client

    def stays_in_its_process():
        import os

        import polars as pl

        from morphaudit.system.workers import ordered_map

        pids = set(ordered_map(lambda _: os.getpid(), iter(range(9))))
        return pl.thread_pool_size(), pids == {os.getpid()}

    monkeypatch.setenv("POLARS_MAX_THREADS", "2")
    loopback = {"dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with Client(n_workers=1, host="127.0.0.1", set_as_default=False, **loopback) as client:
        assert client.submit(stays_in_its_process).result() == (2, True)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
def test_a_killed_parent_leaves_no_process_and_no_warning(start, stop):
    process = start(ENDLESS)
    assert process.stdout.readline() + process.stdout.readline() == "started\nworking\n"
    assert len(psutil.Process(process.pid).children()) >= 2
    process.send_signal(stop)
    assert output(process) == ("", "")


@pytest.mark.parametrize("moment", ["started\n", "working\n"])
def test_ctrl_c_reaches_only_the_parent(start, moment):
    process = start(ENDLESS)
    assert moment in iter(process.stdout.readline, "")
    os.killpg(process.pid, signal.SIGINT)
    assert (output(process)[1], process.returncode) == ("", 130)


def test_a_killed_worker_is_a_clear_error(start):
    script = """
try:
    list(ordered_map(lambda n: n == 5 and os.kill(os.getpid(), signal.SIGKILL), iter(range(20))))
except OSError as error:
    print(error)
"""
    assert output(start(script)) == (
        "a worker process was killed, perhaps for lack of memory\n",
        "",
    )


def test_a_worker_that_grows_is_kept_without_a_warning(start, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_MEMORY_LEAK_SIZE", "1e6")  # spares the test 300 MB a worker
    script = """
def grow(number):
    import sys
    setattr(sys, f"held{number}", b"x" * 5_000_000)
    time.sleep(0.3)
    return os.getpid()
print(len(set(ordered_map(grow, iter(range(16))))) <= 2)
"""
    assert output(start(script)) == ("True\n", "")


def test_only_the_parent_draws_progress_bars(start):
    script = """
from morphaudit.system.progress import progress
def work(label):
    with progress(label, 1):
        time.sleep(0.2)
work("in the parent")
list(ordered_map(work, iter(["in a worker"] * 3)))
"""
    screen, terminal = pty.openpty()
    process = start(script, stderr=terminal)
    os.close(terminal)
    drawn = b""
    with suppress(OSError):  # Linux's way to say that the terminal is closed
        while block := os.read(screen, 4096):
            drawn += block
    os.close(screen)
    assert process.wait() == 0
    assert b"in the parent" in drawn and b"in a worker" not in drawn


def test_check_does_not_import_loky(start, write_rows):
    script = f"""
from morphaudit.cli.main import main
main(["check", {str(write_rows([("walk", "walked", "V;PST")]))!r}])
print("loky" in sys.modules)
"""
    assert output(start(script)) == ("Checked 1 row in 1 file: no faults.\nFalse\n", "")


@given(st.lists(st.text(max_size=9)), st.integers(1, 20), st.integers(1, 5))
def test_batches_hold_every_item_in_order_and_end_at_a_limit(items, max_size, max_items):
    found = list(batches(items, len, max_size, max_items))
    assert [item for batch in found for item in batch] == items
    assert all(0 < len(b) <= max_items and len("".join(b[:-1])) < max_size for b in found)
    assert all(len(b) == max_items or len("".join(b)) >= max_size for b in found[:-1])
