"""Odd names, odd files and failing disks, across the commands."""

import errno
import gzip
import json
import os
import shutil
import subprocess
import tempfile
from contextlib import nullcontext
from importlib.resources import files
from pathlib import Path

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from morphaudit.sources.compression import read_whole
from morphaudit.sources.wiktionary.dump_kinds import find_dumps
from morphaudit.system.files import checksum, scratch_folder
from morphaudit.system.fingerprints import content_key
from morphaudit.system.parquet import write_frame

EXAMPLE = Path(str(files("morphaudit") / "example"))
ROMANIAN = [line.split("\t") for line in (EXAMPLE / "ron.tsv").read_text("utf-8").splitlines()]
DEBRIS = [*" \u00a0\u200b\u0301-?*/(\t\r;:\u0430\0#", "{{{2}}}", ", ", "<br>", ";PL", "V.PCTP"]


@pytest.mark.parametrize("name", ["my [1] {ș}*?", os.fsdecode(b"caf\xe9")], ids=ascii)
def test_any_name_serves_for_inputs_outputs_and_the_cache(cli, tmp_path, monkeypatch, name):
    folder = tmp_path / name
    folder.mkdir()
    monkeypatch.setenv("MORPHAUDIT_CACHE", str(folder / ".cache"))
    data = shutil.copy(EXAMPLE / "ron.tsv", folder / f"ron {name}.tsv")
    pages = shutil.copy(EXAMPLE / "wiktionary.ndjson", folder / f"{name}.ndjson")
    out = folder / "out"
    for command in (
        ("audit", data, "--wiktionary", pages, "--reference", data, "--out", out),
        ("extract", "--lang", "ron", "--wiktionary", pages, "--out", folder / "ron.tsv"),
        ("convert", data, "--to", "layered", "--out", folder / "layered.tsv"),
        ("diff", data, out, "--out", folder / "diff"),
        ("review", out, "--reviewer", "a", "--export", folder / "queue.xlsx"),
        ("release", out, "--version", "1", "--out", folder / "releases"),
    ):
        assert cli(*command).status == 0, command[0]

    # What those commands wrote is not taken for data, or for a dump.
    for place, count in ((folder, 3), (folder / "releases/1", 1)):
        checked = json.loads(cli("check", place, "--format", "json").out)
        assert (checked["files"], checked["unreadable"]) == (count, {})
    assert folder / "queue.xlsx" not in find_dumps(folder)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_not_taken_for_bad_parquet():
    with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
        write_frame(pl.DataFrame({"lemma": ["walk"]}), Path("/dev/full"))


def test_a_cache_that_cannot_be_written_is_named_only_where_it_is_needed(
    cli, write_rows, tmp_path, monkeypatch
):
    monkeypatch.setenv("MORPHAUDIT_CACHE", str(write_rows([], "cache")))
    large = write_rows(["x" * (5 << 20)])
    assert content_key(large) == checksum(large)
    pages = EXAMPLE / "wiktionary.ndjson"
    run = cli("audit", EXAMPLE / "ron.tsv", "--wiktionary", pages, "--out", tmp_path / "out")
    assert (run.status, "set MORPHAUDIT_CACHE" in run.err) == (2, True)


def test_only_what_a_killed_run_left_long_ago_is_swept_up(tmp_path):
    old, theirs = tmp_path / ".partial-morphaudit-1", tmp_path / ".partial-mine"
    for folder in (old, theirs):
        folder.mkdir()
        os.utime(folder, (0, 0))
    with scratch_folder(tmp_path) as running, scratch_folder(tmp_path):
        assert (old.exists(), theirs.exists(), running.exists()) == (False, True, True)


@st.composite
def damaged_files(draw):
    start = draw(st.integers(0, len(ROMANIAN) - 1))
    rows = [list(row) for row in ROMANIAN[start : start + draw(st.integers(1, 40))] if row[1:]]
    rows.append(["a", "b", "N;PL"])
    for _ in range(draw(st.integers(1, 12))):
        row, column = draw(st.sampled_from(rows)), draw(st.integers(0, 2))
        text, debris = row[column], draw(st.sampled_from(DEBRIS))
        at = draw(st.integers(0, len(text)))
        row[column] = draw(st.sampled_from([text[:at] + debris + text[at:], debris, text.lower()]))
    end = draw(st.sampled_from(["\n", "\r\n"]))
    return (end.join(map("\t".join, rows)) + draw(st.sampled_from([end, ""]))).encode()


@given(damaged_files())
@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_a_whole_audit_of_a_damaged_file_keeps_its_promises(cli, content):
    with tempfile.TemporaryDirectory() as folder:
        data, out = Path(folder, "ron.tsv"), Path(folder, "out")
        data.write_bytes(content)
        run = cli("audit", data, "--apply", "none", "--out", out)
        if run.status:
            assert (run.status, "ron.tsv" in run.err) == (2, True)
            return
        assert (out / "ron/corrected.tsv").read_bytes() == content
        assert cli("audit", data, "--out", out).status == 0
        apply = ["git", "apply", "--allow-empty", "--whitespace=nowarn", out / "ron/changes.diff"]
        subprocess.run(apply, cwd=folder, check=True)
        assert data.read_bytes() == (out / "ron/corrected.tsv").read_bytes()
        assert cli("audit", data, "--out", out).status == 0
        assert json.loads((out / "ron/summary.json").read_bytes())["applied"] == 0


def test_a_long_read_shows_how_far_through_the_stored_file_it_is(tmp_path, monkeypatch):
    path, steps = tmp_path / "ron.gz", []
    path.write_bytes(gzip.compress(bytes(5 << 20)))
    monkeypatch.setattr("morphaudit.system.progress._QUICKLY_READ_BYTES", 1)
    monkeypatch.setattr("morphaudit.system.progress.progress", lambda *_: nullcontext(steps.append))
    read_whole(path)
    assert sum(steps) == path.stat().st_size


def test_the_diff_of_a_compressed_file_applies_to_what_it_holds(cli, tmp_path):
    data = Path(shutil.copy(EXAMPLE / "eng.tsv", tmp_path))
    (tmp_path / "eng.tsv.gz").write_bytes(gzip.compress(data.read_bytes()))
    cli("audit", tmp_path / "eng.tsv.gz", "--out", tmp_path / "out")
    subprocess.run(["git", "apply", "out/eng/changes.diff"], cwd=tmp_path, check=True)
    assert data.read_bytes() == (tmp_path / "out/eng/corrected.tsv").read_bytes()


def test_a_pipe_may_be_compressed(cli):
    reading, writing = os.pipe()
    os.write(writing, gzip.compress(b"walk\twalked\tV;PST\n"))
    os.close(writing)
    run = cli("check", f"/dev/fd/{reading}")
    os.close(reading)
    assert "1 row in 1 file: no faults" in run.out


def test_bytes_that_are_no_text_are_refused_where_text_is_needed(cli, tmp_path):
    name = os.fsdecode(b"Jos\xe9")
    assert "not text in your locale" in cli("review", tmp_path, "--reviewer", name).err
    assert "rename it" in cli("flow", "run", tmp_path / name / "audit.toml").err
