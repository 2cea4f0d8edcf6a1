"""A private Prefect server, for when none is set up.

Prefect's own temporary server runs no schedules, takes requests from anyone on the machine, and
outlives a killed parent. This one wants a password, and ends when its standard input closes.
"""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

from morphaudit.errors import InputError
from morphaudit.system.progress import progress

START_SECONDS = 600


@contextmanager
def prefect_server(schedules: bool, scheduler: str | None = None) -> Iterator[None]:
    """Uses the server of Prefect's settings, or else starts one for the length of the block."""
    from prefect.settings import get_current_settings, temporary_settings

    if get_current_settings().api.url:
        _check_server()
        yield
        return
    if scheduler and urlsplit(scheduler).hostname not in ("127.0.0.1", "localhost", "::1"):
        raise InputError("scheduler: set PREFECT_API_URL to a server that its workers can reach")
    unproxied = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    if unproxied != "*":  # a proxy must not be asked for our own server, nor see its password
        os.environ["no_proxy"] = ",".join(filter(None, [unproxied, "127.0.0.1"]))
    password = f"morphaudit:{secrets.token_urlsafe()}"
    with private_server(password, schedules) as url:
        variables = {"PREFECT_API_URL": url, "PREFECT_API_AUTH_STRING": password}
        os.environ.update(variables)  # for workers and scheduled runs
        try:
            with temporary_settings(as_settings(variables)):
                yield
        finally:
            flush_reports()
            for name in variables:
                del os.environ[name]


def as_settings(variables: dict[str, str]) -> dict[Any, str]:
    import prefect.settings

    return {getattr(prefect.settings, name): value for name, value in variables.items()}


def _check_server() -> None:
    from prefect.client.orchestration import get_client

    with get_client(sync_client=True) as client:
        if error := client.api_healthcheck():
            reason = str(error).partition("\n")[0]
            raise InputError(f"the Prefect server of PREFECT_API_URL doesn't answer: {reason}")


def flush_reports() -> None:
    """Prefect sends logs and events in the background, and would wait for a server that is gone."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    EventsWorker.drain_all(timeout=30)
    APILogWorker.drain_all(timeout=30)


@contextmanager
def private_server(password: str, schedules: bool) -> Iterator[str]:
    """Yields the address of the API."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PREFECT_")} | {
        "PREFECT_SERVER_API_AUTH_STRING": password,
        "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
        "PREFECT_SERVER_UI_ENABLED": "false",
        "PREFECT_API_BLOCKS_REGISTER_ON_START": "false",
    }
    command = [sys.executable, "-P", "-m", __name__, *["schedules"] * schedules]
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(
            command,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            start_new_session=True,  # Ctrl-C is for the run, which still has its end to report
        ) as process,
    ):
        assert process.stdout
        with progress("Starting Prefect"):
            url = process.stdout.readline().decode().strip()
        if not url:
            log.seek(0)
            reason = log.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise InputError(f"Prefect's server did not start: {reason or 'it took too long'}")
        yield url


def _serve(schedules: bool) -> None:
    home = tempfile.TemporaryDirectory(prefix="morphaudit-prefect-")
    os.environ["PREFECT_HOME"] = home.name
    os.chdir(home.name)  # Prefect would read settings from the working folder

    def end() -> None:
        # The database is thrown away, so there is nothing to shut down in order.
        shutil.rmtree(home.name, ignore_errors=True)
        os._exit(0)

    def end_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        end()

    threading.Thread(target=end_with_parent, daemon=True).start()
    deadline = threading.Timer(START_SECONDS, end)
    deadline.daemon = True
    deadline.start()
    announcement = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    import uvicorn
    from prefect.server.api.server import create_app

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            if self.started:
                deadline.cancel()
                port = self.servers[0].sockets[0].getsockname()[1]
                print(f"http://127.0.0.1:{port}/api", file=announcement, flush=True)

    app = create_app(ephemeral=not schedules, final=True)
    Server(uvicorn.Config(app, "127.0.0.1", 0, log_level="error", timeout_keep_alive=120)).run()


if __name__ == "__main__":
    _serve("schedules" in sys.argv)
