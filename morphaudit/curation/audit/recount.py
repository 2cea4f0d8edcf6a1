"""Reads an audit's lists of findings and patterns back, and counts those of version 1 anew."""

from pathlib import Path
from typing import Any

import polars as pl

from morphaudit.curation.audit.counts import pattern_counts, totals, with_settled
from morphaudit.curation.audit.parts import FINDINGS_LIST, PATTERNS_LIST
from morphaudit.curation.audit.patterns import largest_first
from morphaudit.errors import InputError
from morphaudit.schema.enums import Action
from morphaudit.schema.frames import FINDINGS, NEW_FIELDS

Record = dict[str, Any]


def recounted(folder: Path, summary: Record, most: int) -> tuple[Record, list[Record]]:
    """The folder's summary and its largest patterns.

    Version 1 counted findings as rows, and the fixes of dropped rows as awaiting review.
    """
    columns = ("line", "lemma", "pattern", "category", "field", "severity", "status")
    findings = read_columns(folder / FINDINGS_LIST, *columns, "action", *NEW_FIELDS, "applied")
    findings = with_settled(findings, findings.filter("applied", action=Action.DROP)["line"])
    patterns = read_columns(folder / PATTERNS_LIST, "pattern", "title", "category", "severity")
    counted = patterns.join(findings.group_by("pattern").agg(**pattern_counts()), on="pattern")
    return summary | totals(findings), largest_first(counted).head(most).to_dicts()


def read_columns(path: Path, *columns: str) -> pl.DataFrame:
    """Some keys of `findings.jsonl` or `patterns.jsonl`."""
    try:
        with path.open("rb") as stream:
            return pl.read_ndjson(stream, schema={name: FINDINGS[name] for name in columns})
    except (OSError, pl.exceptions.PolarsError) as error:
        raise InputError(f"{path.parent} is damaged ({error}); run the audit again") from error
