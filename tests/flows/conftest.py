import json
import subprocess
import sys
import time

import psutil
import pytest

from morphaudit.flows.prefect_server import as_settings, private_server
from tests.support.loopback import upstream
from tests.support.project import project, stored

__all__ = ["project", "stored", "upstream"]

PATIENCE = 300  # seconds; a busy machine starts Prefect slowly


@pytest.fixture(scope="package", autouse=True)
def own_prefect_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("PREFECT_API_URL", "PREFECT_PROFILE", "MORPHAUDIT_WEBHOOK"):
            patch.delenv(name, raising=False)
        patch.setenv("PREFECT_HOME", str(tmp_path_factory.mktemp("prefect")))
        patch.setenv("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
        yield


@pytest.fixture(scope="package")
def shared_server():
    with private_server("tests:password", schedules=True) as url:
        yield {"PREFECT_API_URL": url, "PREFECT_API_AUTH_STRING": "tests:password"}


@pytest.fixture
def prefect(shared_server, monkeypatch):
    """A client of a real server, which flows in this process and in its children use."""
    from prefect.client.orchestration import get_client
    from prefect.settings import temporary_settings

    from morphaudit.flows.prefect_server import flush_reports

    for name, value in shared_server.items():
        monkeypatch.setenv(name, value)
    with temporary_settings(as_settings(shared_server)), get_client(sync_client=True) as client:
        yield client
        flush_reports()


@pytest.fixture
def settings(tmp_path):
    def write(**values):
        path = tmp_path / "audit.toml"
        path.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in values.items()))
        return path

    return write


@pytest.fixture
def runs(tmp_path):
    return lambda: [
        json.loads(p.read_text()) for p in sorted(tmp_path.glob("out/history/runs/*.json"))
    ]


@pytest.fixture
def start(tmp_path):
    """Starts Python with these arguments. Whatever is still running at the end is killed."""
    started = []

    def start(*args):
        with (tmp_path / "processes.log").open("a") as log:
            command = [sys.executable, *map(str, args)]
            started.append(
                psutil.Popen(command, stdout=log, stderr=subprocess.STDOUT, cwd=tmp_path)
            )
        return started[-1]

    yield start
    for process in started:
        if process.poll() is None:
            for member in (*process.children(recursive=True), process):
                member.kill()
            process.wait()
    if started:
        print((tmp_path / "processes.log").read_text())


@pytest.fixture
def until():
    def wait(condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline, "gave up waiting"
            time.sleep(0.05)
        return result

    return wait
