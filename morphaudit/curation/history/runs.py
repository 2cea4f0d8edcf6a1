"""The record of an output folder's runs.

`history/runs/` holds one JSON file a run, which later runs never change. `history/faults/` holds
each data set's faults as of its last audit, and those no longer flagged whose rows have not
changed, and `history/inputs/` holds its data. A run counts once its file lands, so one cut short
before then leaves no trace.
"""

import json
import shutil
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import orjson
import polars as pl

from morphaudit import __version__
from morphaudit.curation.audit.counts import distinct_rows
from morphaudit.curation.audit.folder import load_audit, read_back, read_summary
from morphaudit.curation.audit.parts import INPUT
from morphaudit.curation.diff.new_rows import new_lines
from morphaudit.curation.history.ended_faults import with_copies, with_fates
from morphaudit.curation.history.run_changes import compare, follow, gravity, read_faults
from morphaudit.curation.history.upgrade import upgraded_faults, upgraded_run
from morphaudit.errors import InputError
from morphaudit.schema.dataset import Dataset
from morphaudit.schema.enums import Severity
from morphaudit.schema.frames import FIELDS, ROWS, among, conform
from morphaudit.schema.models import Faults, InvalidFrameError, enforce
from morphaudit.sources.compression import open_compressed
from morphaudit.system.files import whole_file
from morphaudit.system.parquet import read_frame, write_frame

FORMAT = "morphaudit-run"
FORMAT_VERSION = 2
FOLDER = "history"

_CAUSES = {
    "sha256": "data",
    "sources": "sources",
    "decisions": "decisions",
    "program": "morphaudit",
    "lang": "settings",
    "apply": "settings",
}

Run = dict[str, Any]
Inputs = Mapping[str, Any]  # all that an audit's result depends on
_NO_RUN: Run = {"run": 0, "tolerated_until": 0, "datasets": {}, "failures": {}}


@dataclass
class _Past:
    entry: dict[str, Any]  # from the last run that audited the data set
    run: int


class History:
    def __init__(self, out: Path) -> None:
        self.out, self.folder = out, out / FOLDER
        self.runs: list[Run] = []
        self._latest: dict[str, _Past] = {}
        # By data set, the kind of the last change to each pattern.
        self._last: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for path in sorted(self.folder.glob("runs/[0-9]*.json")):
            self._replay(_read_run(path))

    def _replay(self, run: Run) -> None:
        if run["format_version"] == 1:
            run = upgraded_run(run, self._returns)
        self.runs.append(run)
        for name, old in renamed(run).items():
            self._last[name] = self._last.pop(old, {})
            self._latest.pop(old, None)
        for name, entry in run["datasets"].items():
            if entry["audited"]:
                self._latest[name] = _Past(entry, run["run"])
                self._last[name] |= {each["pattern"]: each["kind"] for each in entry["changes"]}

    def _returns(self, name: str, because: Sequence[str]) -> dict[str, str]:
        """A pattern is back only if it was fixed, and the data has changed again."""
        return {
            pattern: "back" if kind == "fixed" and "data" in because else "reflagged"
            for pattern, kind in self._last[name].items()
        }

    def keep_inputs(self, made_from: Callable[[Path], Collection[str]]) -> None:
        """Earlier versions kept no data here. An audit's folder has it until it is audited again.

        `made_from` gives the checksums by which the data of a folder is known.
        """
        for name, past in self._latest.items():
            is_kept = self._input_file(name, past.run).exists()
            if not is_kept and past.entry["inputs"]["sha256"] in made_from(self.out / name):
                with suppress(FileNotFoundError):
                    self._keep_input(name, past.run)

    def _keep_input(self, name: str, run: int) -> None:
        with whole_file(self._input_file(name, run)) as staged:
            shutil.copyfile(self.out / name / INPUT, staged)

    def record(
        self,
        inputs: Mapping[str, Inputs],
        failures: Mapping[str, str],
        tolerate: bool,
        audited: Sequence[str] = (),
        formerly: Mapping[str, Sequence[str]] | None = None,
    ) -> Run:
        """Adds a run over the data sets of `inputs`, whose folders hold their current audits.

        One that is not known by its name carries on under the last that it had `formerly`.
        """
        previous = self.runs[-1] if self.runs else _NO_RUN
        number = previous["run"] + 1
        tolerated_until = number if tolerate else previous["tolerated_until"]
        datasets, old_names = {}, self._old_names(inputs, formerly or {})
        for name, given in sorted(inputs.items()):
            past = self._latest.get(name)
            if past and past.entry["inputs"] == given and name not in audited:
                kept = {key: past.entry[key] for key in ("inputs", "rows", "flagged_rows")}
                entry, errors_since = kept | {"audited": False}, past.entry["errors_since"]
            else:
                entry = self._entry(name, old_names.get(name, name), given, number)
                errors_since = entry["errors_since"]
            recent = (count for run, count in errors_since.items() if int(run) > tolerated_until)
            datasets[name] = entry | {"new_errors": sum(recent)}
        run = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "run": number,
            "time": datetime.now(UTC).isoformat(timespec="seconds"),
            "morphaudit": __version__,
            "tolerated_until": tolerated_until,
            "datasets": datasets,
            "failures": dict(failures),
            "failures_changed": failures.keys() != previous["failures"].keys(),
            "renamed": old_names,
            "gone": [
                name
                for name, entry in previous["datasets"].items()
                if name not in {*datasets, *old_names.values()}
                and not {name, entry["inputs"]["lang"]} & failures.keys()
            ],
        }
        self._write(run)
        self._replay(run)
        needed = {self._faults_file(name, past.run) for name, past in self._latest.items()}
        needed |= {self._input_file(name, past.run) for name, past in self._latest.items()}
        for path in {
            *self.folder.glob("faults/*.parquet"),
            *self.folder.glob("inputs/*.zst"),
        } - needed:
            path.unlink()
        return run

    def add_suites(self, suites: Mapping[str, Mapping[str, Any]]) -> None:
        """Completes the last run's record. If a kill comes first, the next run validates again."""
        self.runs[-1]["suites"] = suites
        self._write(self.runs[-1])

    def _write(self, run: Run) -> None:
        with whole_file(self.folder / "runs" / f"{run['run']:06}.json") as staged:
            staged.write_text(json.dumps(run, ensure_ascii=False), "utf-8", "backslashreplace")

    def _old_names(
        self, names: Collection[str], formerly: Mapping[str, Sequence[str]]
    ) -> dict[str, str]:
        left = sorted(self._latest.keys() - names, key=lambda old: (self._latest[old].run, old))
        unknown = sorted(name for name in names if name not in self._latest)
        return {name: old for name in unknown for old in left if old in formerly.get(name, ())}

    def _faults_file(self, name: str, run: int) -> Path:
        return self.folder / "faults" / f"{run}-{name}.parquet"

    def _input_file(self, name: str, run: int) -> Path:
        return self.folder / "inputs" / f"{run}-{name}.zst"

    def _entry(self, name: str, known_as: str, inputs: Inputs, number: int) -> dict[str, Any]:
        summary = read_summary(self.out / name) or {}
        faults, patterns = read_faults(self.out / name)
        audit = load_audit(self.out / name)
        faults = with_copies(faults, audit.dataset.rows)
        past, changes, because = self._latest.get(known_as), [], []
        found_now = 0
        if past is None:  # what the first audit finds is known from the start
            faults = followed = faults.with_columns(since=pl.lit(0, pl.UInt32))
        else:
            old = past.entry["inputs"]
            because = sorted({why for key, why in _CAUSES.items() if old[key] != inputs[key]})
            before = _read_faults_file(self._faults_file(known_as, past.run))
            new = faults["line"].clear()
            if "data" in because:
                earlier = _earlier_rows(self._input_file(known_as, past.run), audit.dataset, before)
                new = new_lines(faults["line"], audit.dataset.rows, earlier)
            faults = faults.with_columns(new_row=among("line", new).fill_null(False))
            unseen = faults.join(before, on=FIELDS, how="anti", nulls_equal=True)
            found_now = unseen.select(distinct_rows(~pl.col("new_row"))).item()
            faults, lost = follow(before, faults, number)
            lost = with_fates(lost, faults, audit, because)
            returns = self._returns(known_as, because)
            changes = compare(before, faults, lost, past.entry["patterns"], patterns, returns)
            # Undoing a rejection makes an error fail again. A rule that wavers must not.
            since = pl.when(fate="rejected").then("since").otherwise(0)
            unchanged = lost.filter(pl.col("fate") != "changed").with_columns(
                flagged=False, since=since
            )
            followed = pl.concat(
                [faults.drop("gained", "new_row"), unchanged.drop("fate")], how="diagonal"
            )
        self._keep_input(name, number)
        with whole_file(self._faults_file(name, number)) as staged:
            write_frame(enforce(Faults, followed), staged)
        errors = (
            faults.filter(pl.col("severity") == Severity.ERROR)["since"]
            .value_counts()
            .sort("since")
        )
        return {
            "inputs": dict(inputs),
            "rows": summary["rows"],
            "flagged_rows": summary["flagged_rows"],
            "audited": True,
            "first": past is None,
            "because": because,
            "patterns": patterns,
            "changes": changes,
            "newly_found": found_now,
            "errors_since": {str(run): count for run, count in errors.iter_rows()},
        }


def changes_of(run: Run) -> list[dict[str, Any]]:
    """The changes in all of a run's data sets, the gravest first."""
    changes = (
        change | {"dataset": name, "because": entry["because"]}
        for name, entry in run["datasets"].items()
        for change in entry.get("changes", ())
    )
    return sorted(changes, key=gravity)


def first_audits(run: Run) -> dict[str, dict[str, Any]]:
    return {name: entry for name, entry in run["datasets"].items() if entry.get("first")}


def renamed(run: Run) -> dict[str, str]:
    """For each data set with a new name, its old one."""
    return dict(run.get("renamed", {}))


def new_errors(run: Run) -> dict[str, int]:
    """By data set, the errors that have appeared since errors were last tolerated."""
    return {name: e["new_errors"] for name, e in run["datasets"].items() if e["new_errors"]}


def newly_found(run: Run) -> dict[str, int]:
    """By data set, the rows that this run is the first to flag, although they have not changed."""
    return {name: e["newly_found"] for name, e in run["datasets"].items() if e.get("newly_found")}


def suite_news(run: Run) -> dict[str, dict[str, Any]]:
    """The suites that began to fail in this run, fail in a new way, or pass again."""
    return {name: each for name, each in run.get("suites", {}).items() if each["is_news"]}


def has_news(run: Run) -> bool:
    came_or_went = first_audits(run) or renamed(run) or run["gone"]
    return bool(changes_of(run) or came_or_went or run["failures_changed"] or suite_news(run))


def _read_run(path: Path) -> Run:
    try:
        run = orjson.loads(path.read_bytes())
    except ValueError:
        run = None
    if not isinstance(run, dict) or run.get("format") != FORMAT:
        raise _damaged(path)
    if run["format_version"] > FORMAT_VERSION:
        raise InputError(f"{path} was written by a newer morphaudit; upgrade to open it")
    return run


def _read_faults_file(path: Path) -> pl.DataFrame:
    try:
        return enforce(Faults, upgraded_faults(read_frame(path)))
    except (OSError, InvalidFrameError, pl.exceptions.PolarsError):
        raise _damaged(path) from None


def _earlier_rows(path: Path, dataset: Dataset, faults: pl.DataFrame) -> pl.DataFrame:
    """The data of the last audit. Where it was not kept, only the rows of its faults are known."""
    if not path.exists():
        return conform(faults.unique(["line", *FIELDS]), ROWS)
    try:
        with open_compressed(path) as packed:
            return read_back(packed.read(), dataset).rows
    except (OSError, InputError):
        raise _damaged(path) from None


def _damaged(path: Path) -> InputError:
    folder = path.parents[1]
    return InputError(f"{path} is missing or damaged; restore it, or move {folder} to start anew")
