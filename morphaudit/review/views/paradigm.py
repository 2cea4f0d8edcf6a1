"""A lemma's paradigm before and after its fixes, beside what the sources say."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import polars as pl

from morphaudit.curation.corrections.changes import row_changes
from morphaudit.curation.corrections.selection import choose
from morphaudit.curation.decisions.keys import ROW
from morphaudit.reports.paradigm_table import mark_changes, paradigm_table
from morphaudit.review.attestations import cells_for
from morphaudit.review.reviewed_dataset import ReviewedDataset
from morphaudit.schema.compatibility import broad_word_class
from morphaudit.schema.enums import Action, Change, Status
from morphaudit.schema.frames import FIELDS, among

Entry = dict[str, Any]

_ATTESTATIONS_SHOWN = 1000


def before_and_after(
    reviewed: ReviewedDataset, rows: pl.DataFrame, pattern: str | None = None
) -> tuple[list[Entry], list[Entry]]:
    """Table entries for the rows as read and as corrected, were `pattern` accepted too.

    Those that `pattern` touches, or without one any finding, have a `mark`.
    """
    findings = reviewed.decided_on(rows["line"]).filter(pl.col("status") != Status.REJECTED)
    is_meant = pl.lit(True) if pattern is None else pl.col("pattern") == pattern
    if pattern is not None:
        is_pending = is_meant & pl.col("status").is_in([Status.OPEN, Status.DEFERRED])
        findings = findings.with_columns(
            status=pl.when(is_pending).then(pl.lit(Status.ACCEPTED)).otherwise("status")
        )
    changes = row_changes(replace(reviewed.dataset, rows=rows), choose(findings, "safe"))
    meant = findings.filter(is_meant)
    flagged = set(
        meant.filter(pl.col("action").ne_missing(Action.ADD), pl.col("field") != "lemma")["line"]
    )
    extended = set(meant.filter(action=Action.ADD)["line"])
    changes_by_line = defaultdict(list)
    for change in changes.iter_rows(named=True):
        changes_by_line[change["line"]].append(change)

    before: list[Entry] = []
    after: list[Entry] = []
    for row in rows.select("line", *FIELDS, row=ROW).iter_rows(named=True):
        line = row["line"]
        entry = row | {"row": f"{row['row']:x}", "mark": "flagged" if line in flagged else None}
        before.append(entry)
        if all(change["change"] == Change.ADD for change in changes_by_line[line]):
            after.append(entry)
        for change in changes_by_line[line]:
            adds = change["change"] == Change.ADD
            if adds or change["change"] == Change.REPLACE:
                fixed = entry | {name: change[f"new_{name}"] for name in FIELDS}
                is_marked = line in (extended if adds else flagged)
                fixed["mark"] = ("added" if adds else "fixed") if is_marked else None
                if not adds and fixed["form"] != row["form"] and is_marked:
                    pieces = mark_changes(row["form"] or "", fixed["form"] or "")
                    entry["pieces"], fixed["pieces"] = pieces
                after.append(fixed)
    return before, after


def side_by_side(
    reviewed: ReviewedDataset, lemma: str, before: list[Entry], after: list[Entry]
) -> dict[str, Any]:
    """Tables of one shape for the rows and for each source that knows the lemma."""
    bundles = sorted({entry["features"] or "" for entry in (*before, *after)})
    title = pl.select(reviewed.profile.title(pl.lit(lemma))).item()
    marked = {entry["form"] for entry in (*before, *after) if entry["mark"]}
    sources, silent = [], []
    for source, attestations in reviewed.attestations.for_titles(title):
        if attestations.is_empty():
            silent.append(source.name)
            continue
        entries, elsewhere = _in_cells(attestations.head(_ATTESTATIONS_SHOWN), bundles, marked)
        sources.append(
            {
                "name": source.name,
                "kind": source.kind,
                "table": paradigm_table(entries, bundles),
                "elsewhere": elsewhere,
            }
        )
    return {
        "dataset": reviewed.dataset.name,
        "lemma": lemma,
        "url": reviewed.profile.page_url(title) if reviewed.dataset.lang else None,
        "before": paradigm_table(before, bundles),
        "after": paradigm_table(after, bundles),
        "sources": sources,
        "silent": silent,
    }


def _in_cells(
    attestations: pl.DataFrame, bundles: list[str], marked: set[str]
) -> tuple[list[Entry], list[Entry]]:
    """A source's forms in the data's own cells, and those that fit none of them."""
    # Beside a table, a headword's bare "plural" would only blur where the table has the form.
    is_tabled = pl.col("origin").eq_missing("table")
    repeats_table = pl.col("form").is_in(pl.col("form").filter(is_tabled).implode())
    forms = (
        attestations.filter(is_tabled | ~repeats_table)
        .group_by("features", "form", maintain_order=True)
        .agg(pl.col("qualifier", "where").first(), pl.col("count").sum())
    )
    cells = cells_for(forms["features"].unique().to_list(), bundles)
    exact = {cell for placed in cells.values() for cell, is_vague in placed if not is_vague}
    classes = set(map(broad_word_class, bundles))
    entries: dict[tuple[str, str], Entry] = {}
    elsewhere = []
    for form in forms.iter_rows(named=True):
        tagged: str = form["features"]
        entry = form | {"tagged": tagged, "mark": "echo" if form["form"] in marked else None}
        placed = [(cell, vague) for cell, vague in cells[tagged] if not (vague and cell in exact)]
        for cell, is_vague in placed:
            entries.setdefault((cell, form["form"]), entry | {"features": cell, "vague": is_vague})
        if not placed and broad_word_class(tagged) in classes:
            elsewhere.append(entry)
    return list(entries.values()), elsewhere


def rows_of(reviewed: ReviewedDataset, lemmas: list[str]) -> pl.DataFrame:
    return reviewed.dataset.rows.filter(among("lemma", pl.Series(lemmas, dtype=pl.String)))
