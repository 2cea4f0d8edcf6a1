"""A data set as the previous release had it, and what today's audit would have made of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from morphaudit.curation.audit.folder import read_back
from morphaudit.curation.audit.result import Audit
from morphaudit.curation.diff.new_rows import CONTENT, new_lines
from morphaudit.curation.release.log import with_released_lines
from morphaudit.curation.release.metrics import IS_WRITING_ERROR, Metrics
from morphaudit.errors import InputError
from morphaudit.schema.dataset import Dataset
from morphaudit.schema.enums import Change, Status
from morphaudit.schema.frames import FIELDS, IS_FAULT, NEW_FIELDS, among

_LOG = ("change", *CONTENT, *NEW_FIELDS)
_FINDINGS = (*FIELDS, "category", "severity")


@dataclass(frozen=True)
class PreviousDataset:
    entry: Mapping[str, Any]  # in its manifest
    released: pl.DataFrame
    log: pl.DataFrame
    faults: pl.DataFrame  # those that it left open

    @property
    def rows(self) -> pl.DataFrame:
        """Its rows before and after their fixes, since upstream may have taken over any fix."""
        unfixed = self.log.filter(pl.col("change") != Change.ADD)
        return pl.concat([self.released.select(CONTENT), unfixed.select(CONTENT)])


def read_previous(folder: Path, entry: Mapping[str, Any], given: Dataset) -> PreviousDataset:
    paths = {role: folder / name for role, name in entry["files"].items()}
    try:
        released = read_back(paths["data"].read_bytes(), given).rows
        log, findings = _records(paths["log"], _LOG), _records(paths["findings"], _FINDINGS)
    except (OSError, KeyError, pl.exceptions.PolarsError) as error:
        raise InputError(
            f"{folder} is damaged ({error}); restore it from the published release"
        ) from None
    return PreviousDataset(entry, released, log, findings.filter(IS_FAULT))


def _records(path: Path, keys: tuple[str, ...]) -> pl.DataFrame:
    """A release serves for comparison even if only its manifest and its data were kept."""
    schema = dict.fromkeys(keys, pl.String)
    content = path.read_bytes() if path.exists() else b""
    return pl.read_ndjson(content, schema=schema) if content else pl.DataFrame(schema=schema)


def newly_fixed(audit: Audit, previous: PreviousDataset) -> pl.Series:
    """The old lines that get a fix which the previous release lacks, and which no one accepted."""
    unreviewed = audit.findings.filter("applied", status=Status.OPEN)["line"]
    changes = audit.changes.filter(among("line", unreviewed))
    changes = changes.with_columns(pl.when(pl.col("change") != Change.ADD).then(pl.col(FIELDS)))
    changes = changes.join(previous.log, on=[*FIELDS, *NEW_FIELDS], how="anti", nulls_equal=True)
    new = new_lines(changes["line"], audit.dataset.rows, previous.rows)
    return changes.filter(~among("line", new))["line"].unique()


def new_errors(
    errors: pl.DataFrame,
    audit: Audit,
    released: Dataset,
    log: pl.DataFrame,
    previous: PreviousDataset,
) -> pl.DataFrame:
    """Those of the released data's `errors` that came with new rows or with new fixes."""
    found = audit.found.filter(IS_WRITING_ERROR)
    new = new_lines(found["line"], audit.dataset.rows, previous.rows)
    in_old_rows = with_released_lines(found.filter(~among("line", new)), log)
    return errors.filter(
        among("line", new_lines(errors["line"], released.rows, previous.rows))
    ).join(in_old_rows.select("rule", line="released_line"), on=["rule", "line"], how="anti")


def compared(
    previous: PreviousDataset, given: pl.DataFrame, faults: pl.DataFrame, errors: int
) -> tuple[Metrics, Metrics]:
    """What is newly found, and the previous release's counts as they would be with today's audit.

    Today's findings stand for the rows that are still there, and its own for the rows that are
    gone. So only a change in the data can set the two releases apart. `faults` and `errors` are
    those in unchanged rows.
    """
    then = previous.entry["metrics"]
    flagged = faults.unique("line")
    gone = previous.faults.join(given, on=FIELDS, how="anti", nulls_equal=True)
    unseen = flagged.join(previous.faults, on=FIELDS, how="anti", nulls_equal=True)
    counted = then["open_errors"] - then.get("newly_found_errors", 0)
    found = {"newly_found_rows": unseen.height, "newly_found_errors": max(errors - counted, 0)}

    # What only its fixes added is not missing from the data, unless upstream had taken it over.
    added = previous.log.filter(change=Change.ADD)
    adopted = added.join(given, left_on=NEW_FIELDS, right_on=FIELDS, how="semi").height
    return found, {
        "rows": min(then["rows"], then["input_rows"] + adopted),
        **{name: min(then[name], then[f"input_{name}"]) for name in ("lemmas", "cells")},
        "flagged_rows": flagged.height + gone.n_unique(FIELDS),
        "open_errors": errors + gone.filter(IS_WRITING_ERROR).height,
    }
