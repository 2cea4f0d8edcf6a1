"""Where tasks run: in this process, on a local Dask cluster, or on an existing scheduler."""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from prefect.task_runners import TaskRunner, ThreadPoolTaskRunner

from morphaudit.errors import InputError
from morphaudit.steps.scheduled.settings import Settings

_LOOPBACK = "127.0.0.1"
_WAIT_SECONDS = 120


@contextmanager
def task_runner(settings: Settings) -> Iterator[TaskRunner[Any]]:
    if settings.workers == 1 and not settings.scheduler:
        # One at a time: polars already spreads an audit over the cores.
        with ThreadPoolTaskRunner[Any](max_workers=1) as threads:
            yield threads
        return

    from prefect_dask.task_runners import DaskTaskRunner

    with ExitStack() as stack:
        address = settings.scheduler
        cluster = None if address else stack.enter_context(_local_cluster(settings.workers))
        runner = stack.enter_context(DaskTaskRunner(cluster=cluster, address=address))
        try:
            runner.client.wait_for_workers(1, timeout=_WAIT_SECONDS)
        except OSError:  # as are Dask's time-outs
            raise InputError(f"{address or 'Dask'} doesn't answer, or has no workers") from None
        yield runner


@contextmanager
def _local_cluster(workers: int) -> Iterator[Any]:
    import dask.config
    from distributed import LocalCluster

    threads = max(1, (os.cpu_count() or 1) // workers)
    options = {
        "distributed.worker.multiprocessing-method": "spawn",  # a fork after polars has run hangs
        "distributed.nanny.pre-spawn-environ.POLARS_MAX_THREADS": threads,
    }
    with (
        dask.config.set(options),
        LocalCluster(  # type: ignore[no-untyped-call]
            n_workers=workers,
            threads_per_worker=1,
            processes=True,
            memory_limit=0,  # an even share would kill the one worker with a large language
            host=_LOOPBACK,
            security=True,  # temporary certificates, or any local user could run code in it
            dashboard_address=f"{_LOOPBACK}:0",
            worker_dashboard_address=f"{_LOOPBACK}:0",
            scheduler_kwargs={"dashboard": False},
            silence_logs=logging.CRITICAL,
        ) as cluster,
    ):
        yield cluster
