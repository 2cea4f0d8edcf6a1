import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from morphaudit.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("MORPHAUDIT_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("MORPHAUDIT_OFFLINE", "1")  # no test may reach a default address


@pytest.fixture(scope="session")
def corpus():
    if not os.environ.get("MORPHAUDIT_CORPUS"):
        pytest.skip("MORPHAUDIT_CORPUS does not name the real-data corpus")
    return Path(os.environ["MORPHAUDIT_CORPUS"])


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process."""

    def run(*args):
        try:
            status = main([str(arg) for arg in args])
        except SystemExit as stop:
            status = stop.code
        return Run(status, *capsys.readouterr())

    return run


@pytest.fixture
def write_rows(tmp_path):
    """Writes rows, each a tuple of fields or a whole line, as a UniMorph file."""

    def write(rows, name="data.tsv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = (row if isinstance(row, str) else "\t".join(row) for row in rows)
        path.write_bytes("".join(f"{line}\n" for line in lines).encode())
        return path

    return write
