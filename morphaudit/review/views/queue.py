"""The queue of patterns, and the facets and progress that every list shows."""

from typing import Any

import polars as pl

from morphaudit.curation.audit.counts import IS_FAULT
from morphaudit.review.filters import Filters
from morphaudit.review.reviewed_dataset import FACETS
from morphaudit.review.reviewed_folder import Desk
from morphaudit.review.views.finding_rows import described_change
from morphaudit.schema.enums import Severity

STATES = ("open", "new", "disputed", "deferred", "accepted", "rejected")
PAGE = 50
_FACET_VALUES = 100
_LEMMAS_FOUND = 24
_COUNT = pl.col("count")


def progress_of(tally: pl.DataFrame) -> dict[str, int]:
    counts = tally.group_by("status").agg(_COUNT.sum())
    return dict.fromkeys(STATES, 0) | dict(counts.iter_rows())


def facets(desk: Desk, tally: pl.DataFrame, filters: Filters) -> dict[str, list[dict[str, Any]]]:
    """Each facet's values, counted under the other facets' choices."""
    binders = [desk.binders[name] for name in tally["dataset"].unique().cast(pl.String).sort()]
    languages = {binder.dataset.lang: binder.language for binder in desk.binders.values()}
    listed: dict[str, list[dict[str, Any]]] = {}
    for facet in FACETS:
        chosen = filters.chosen(facet)
        counts = tally.filter(filters.facets(but=facet)).group_by(facet).agg(_COUNT.sum())
        counts = counts.cast({facet: pl.String}).drop_nulls()
        counts = counts.sort("count", facet, descending=[True, False])
        limit = counts.height if facet == "language" else _FACET_VALUES
        kept = counts.filter((pl.int_range(pl.len()) < limit) | pl.col(facet).is_in(chosen))
        values = dict(kept.iter_rows())
        values |= {value: 0 for value in chosen if value not in values}
        order = {"status": STATES, "severity": tuple(Severity)}.get(facet, ())
        listed[facet] = []
        for value in [
            *(name for name in order if name in values),
            *(v for v in values if v not in order),
        ]:
            label = languages.get(value, value) if facet == "language" else value
            if facet == "cell":
                label = next((b.spellings[value] for b in binders if value in b.spellings), value)
            listed[facet].append(
                {"value": value, "label": label, "count": values[value], "chosen": value in chosen}
            )
    return listed


def ranked_patterns(tally: pl.DataFrame) -> pl.DataFrame:
    """A row a pattern: errors and warnings before notes, and the most findings first."""
    severity = pl.col("severity").cast(pl.String).cast(pl.Enum(Severity))
    return (
        tally.sort("count", pl.col("category").cast(pl.String), descending=[True, False])
        .with_columns(
            severity, *((_COUNT * (pl.col("status") == state)).alias(state) for state in STATES)
        )
        .group_by("dataset", "pattern")
        .agg(
            pl.col("rule", "category").first(),
            pl.col("severity", "id").min(),
            pl.col("count", *STATES).sum(),
        )
        .cast({"dataset": pl.String, "pattern": pl.String})
        .pipe(_in_order, "count")
    )


def _in_order(patterns: pl.DataFrame, size: str) -> pl.DataFrame:
    return patterns.sort(~IS_FAULT, -pl.col(size).cast(pl.Int64), "dataset", "pattern")


def queued_patterns(desk: Desk, tally: pl.DataFrame, filters: Filters) -> pl.DataFrame:
    """The patterns that pass the filters, with `row_count`, in the order of the audit's report."""
    rows = filters.row_counts(list(desk.binders.values()))
    patterns = ranked_patterns(tally.filter(filters.facets()))
    return _in_order(patterns.join(rows, on=["dataset", "pattern"]), "row_count")


def with_examples(desk: Desk, patterns: pl.DataFrame) -> list[dict[str, Any]]:
    described = {}
    for (name,), part in patterns.group_by("dataset"):
        binder = desk.binder(name)
        for finding in binder.findings(part["id"]).iter_rows(named=True):
            described[name, finding["pattern"]] = {
                "language": binder.language,
                "title": finding["title"],
                "example": described_change(finding),
            }
    return [
        pattern | described[pattern["dataset"], pattern["pattern"]]
        for pattern in patterns.iter_rows(named=True)
    ]


def page_of(
    frame: pl.DataFrame, page: int, size: int = PAGE
) -> tuple[pl.DataFrame, dict[str, int]]:
    """The page asked for, or the last where there are fewer."""
    pages = max(-(-frame.height // size), 1)
    page = min(max(page, 1), pages)
    return frame.slice((page - 1) * size, size), {"page": page, "pages": pages}


def queue_view(desk: Desk, filters: Filters, page: int) -> dict[str, Any]:
    tally = filters.tally(list(desk.binders.values()))
    patterns = queued_patterns(desk, tally, filters)
    shown, paging = page_of(patterns, page)
    return {
        "facets": facets(desk, tally, filters),
        "patterns": with_examples(desk, shown),
        "pattern_count": patterns.height,
        "count": patterns["count"].sum(),
        "lemmas": _lemmas_found(desk, filters),
        **paging,
    }


def _lemmas_found(desk: Desk, filters: Filters) -> list[dict[str, str]]:
    """The paradigms that hold the text sought, flagged or not: whole words first."""
    if not (sought := filters.sought):
        return []
    candidates = [
        binder.lemmas.lazy().with_columns(dataset=pl.lit(name))
        for name, binder in desk.binders.items()
        if not filters.language or (binder.dataset.lang or name) in filters.language
    ]
    if not candidates:
        return []
    is_form = pl.col("text").str.contains(f"\t{pl.escape_regex(sought)}(\t|$)")
    order = [pl.col("name") != sought, ~is_form, pl.col("name").str.len_bytes(), "lemma", "dataset"]
    found = pl.concat(candidates).filter(filters.search()).bottom_k(_LEMMAS_FOUND, by=order)
    return found.sort(order).select("dataset", "lemma").collect().to_dicts()
