"""One pattern: its evidence and counter-evidence, sample paradigms and rows."""

from typing import Any, Literal

import polars as pl

from morphaudit.curation.audit.counts import distinct_rows
from morphaudit.curation.decisions.keys import ROW
from morphaudit.errors import InputError
from morphaudit.review.filters import Filters
from morphaudit.review.reviewed_dataset import NEW, ReviewedDataset
from morphaudit.review.reviewed_folder import ReviewedFolder
from morphaudit.review.views.finding_rows import described_rows
from morphaudit.review.views.paging import page_of
from morphaudit.review.views.paradigm import before_and_after, rows_of, side_by_side
from morphaudit.review.views.queue import (
    facets,
    progress_of,
    queued_patterns,
    ranked_patterns,
)
from morphaudit.schema.enums import Scope, Status
from morphaudit.schema.frames import among

RowOrder = Literal["sample", "file", "doubt"]

_ORDER_COLUMNS = {"sample": "key", "file": "line", "doubt": "confidence"}
_ROWS = 25
_PARADIGMS = 2
_CANDIDATES = 200
_PARADIGM_ROWS = 300
_COUNTEREXAMPLES = 5
_NOTES = 20


def pattern_view(
    folder: ReviewedFolder,
    filters: Filters,
    dataset: str,
    pattern: str,
    order: RowOrder,
    page: int,
    sample: int,
) -> dict[str, Any]:
    reviewed = folder.dataset(dataset)
    whole = reviewed.tally.filter(pattern=pattern)
    if whole.is_empty():
        raise InputError(f"{dataset} has no pattern {pattern!r} in this audit")
    tally = filters.tally(folder)
    chosen = filters.findings_of(reviewed, pattern, "id", "line", "key", "confidence")
    # Keys are hashes, so their order is a fair draw that stays put while rows are decided.
    places = chosen.select(pl.arg_sort_by(_ORDER_COLUMNS[order], maintain_order=True))
    shown, paging = page_of(places, page, _ROWS)
    summary = ranked_patterns(whole).row(0, named=True)
    first = reviewed.findings(pl.Series([summary["id"]], dtype=pl.UInt32)).row(0, named=True)
    return {
        **summary,
        **{name: first[name] for name in ("title", "support", "against", "action")},
        **paging,
        "language": reviewed.language,
        "total": summary["count"],
        "count": chosen.height,
        "progress": progress_of(whole),
        "facets": facets(folder, tally.filter(dataset=dataset, pattern=pattern), filters),
        "neighbours": _queue_links(queued_patterns(folder, tally, filters), dataset, pattern),
        "rows": described_rows(reviewed, chosen[shown.to_series()]),
        "paradigms": _paradigms(reviewed, pattern, chosen, sample),
        **_row_counts(reviewed, pattern),
        "attested": _attested(reviewed, pattern, whole),
        "unflagged": _unflagged(reviewed, pattern, whole),
        "notes": _notes(reviewed, pattern),
    }


def _row_counts(reviewed: ReviewedDataset, pattern: str) -> dict[str, int]:
    """The whole pattern's rows, and those whose fix is made unasked."""
    unasked = pl.col("safe") & (reviewed.audit.apply != "none")
    automatic = distinct_rows(unasked, pl.col("status") == Status.OPEN)
    listed = reviewed.listed.lazy().filter(pattern=pattern)
    return (
        listed.select(total_rows=distinct_rows(), automatic=automatic).collect().row(0, named=True)
    )


def _queue_links(patterns: pl.DataFrame, dataset: str, pattern: str) -> dict[str, Any]:
    """The patterns before and after this one in the queue, and the next that awaits a verdict."""
    queue = patterns.with_row_index("place")
    here = (pl.col("dataset") == dataset) & (pl.col("pattern") == pattern)
    place = queue.filter(here)["place"].first()
    is_later = pl.lit(True) if place is None else pl.col("place") > place
    others = queue.filter(~here)
    waiting = others.filter(pl.col(Status.OPEN) + pl.col(NEW) > 0)
    found = {
        "previous": others.filter(~is_later).tail(1),
        "next": others.filter(is_later).head(1),
        "waiting": waiting.sort(~is_later, "place").head(1)
        if place is not None
        else waiting.head(1),
    }
    links = {
        name: next(rows.select("dataset", "pattern").iter_rows(named=True), None)
        for name, rows in found.items()
    }
    return links | {"place": place, "of": queue.height}


def _paradigms(
    reviewed: ReviewedDataset, pattern: str, chosen: pl.DataFrame, sample: int
) -> list[dict[str, Any]]:
    """Lemmas drawn at random; the first is one on which the sources have the most to say."""
    ids = chosen["id"].sample(min(chosen.height, _CANDIDATES), shuffle=True, seed=sample % 2**32)
    candidates = (
        reviewed.findings(ids)
        .filter(pl.col("lemma") != "")
        .unique("lemma", keep="first", maintain_order=True)
        .with_columns(title=reviewed.profile.title(pl.col("lemma")))
    )
    best_covered = reviewed.attestations.coverage(candidates).arg_max() or 0
    is_best = pl.int_range(pl.len()) == best_covered
    picked = candidates.sort(~is_best, maintain_order=True).head(_PARADIGMS).select("lemma", "line")
    if picked.is_empty():
        return []
    rows = rows_of(reviewed, picked["lemma"].to_list())
    distance = (pl.col("line").cast(pl.Int64) - pl.col("line_right")).abs()
    near = rows.join(picked, on="lemma", maintain_order="left").filter(
        distance.rank("ordinal").over("lemma") <= _PARADIGM_ROWS
    )
    before, after = before_and_after(reviewed, near.select(rows.columns), pattern)
    lemma_of = dict(near.select("line", "lemma").iter_rows())
    return [
        side_by_side(
            reviewed,
            lemma,
            *([e for e in entries if lemma_of[e["line"]] == lemma] for entries in (before, after)),
        )
        for lemma in picked["lemma"]
    ]


def _attested(
    reviewed: ReviewedDataset, pattern: str, tally: pl.DataFrame
) -> dict[str, Any] | None:
    """The pattern's rows that a source has just as they are."""
    if not tally["attested"].sum():
        return None
    attested = (
        reviewed.listed.lazy()
        .filter("attested", pattern=pattern)
        .select("id", "key", "line")
        .unique("line", keep="first")
        .collect()
    )
    examples = reviewed.findings(attested.bottom_k(_COUNTEREXAMPLES, by="key")["id"].sort())
    return {"count": attested.height, "examples": examples.select("lemma", "form").to_dicts()}


def _unflagged(
    reviewed: ReviewedDataset, pattern: str, tally: pl.DataFrame
) -> dict[str, Any] | None:
    """For a pattern within one cell, the rows of that cell that it leaves alone."""
    cells = tally["cell"].unique()
    if len(cells) > 1 or (features := reviewed.bundles.get(cells[0])) is None:
        return None
    lines = reviewed.listed.select("pattern", "line").filter(pattern=pattern)["line"]
    others = (
        reviewed.dataset.rows.lazy()
        .filter(features=features)
        .filter(~among("line", lines))
        .collect()
    )
    examples = others.bottom_k(_COUNTEREXAMPLES, by=ROW)
    return {
        "features": features,
        "count": others.height,
        "examples": examples.sort("line").select("lemma", "form").to_dicts(),
    }


def _notes(reviewed: ReviewedDataset, pattern: str) -> list[dict[str, Any]]:
    notes = reviewed.verdicts.decisions.filter(pl.col("scope") != Scope.ROWS, pattern=pattern)
    newest = notes.drop_nulls("note").sort("time")
    newest = newest.unique(["reviewer", "note"], keep="last", maintain_order=True).tail(_NOTES)
    return newest.select("reviewer", "time", "note", "verdict").to_dicts()
