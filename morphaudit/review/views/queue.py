"""The queue of patterns, and the facets and progress that every list shows."""

from typing import Any

import polars as pl

from morphaudit.review.filters import Filters
from morphaudit.review.reviewed_dataset import FACETS, NEW
from morphaudit.review.reviewed_folder import ReviewedFolder
from morphaudit.review.views.finding_rows import described_fix
from morphaudit.review.views.paging import page_of
from morphaudit.schema.enums import Severity, Status
from morphaudit.schema.frames import IS_FAULT

_STATUSES = (Status.OPEN, NEW, Status.DISPUTED, Status.DEFERRED, Status.ACCEPTED, Status.REJECTED)
_FACET_VALUES = 100
_LEMMAS_FOUND = 24
_COUNT = pl.col("count")


def progress_of(tally: pl.DataFrame) -> dict[str, int]:
    counts = tally.group_by("status").agg(_COUNT.sum())
    return dict.fromkeys(map(str, _STATUSES), 0) | dict(counts.iter_rows())


def facets(
    folder: ReviewedFolder, tally: pl.DataFrame, filters: Filters
) -> dict[str, list[dict[str, Any]]]:
    """Each facet's values, counted under the other facets' choices."""
    datasets = [folder.datasets[name] for name in tally["dataset"].unique().cast(pl.String).sort()]
    languages = {reviewed.dataset.lang: reviewed.language for reviewed in folder.datasets.values()}
    listed: dict[str, list[dict[str, Any]]] = {}
    for facet in FACETS:
        chosen = filters.chosen(facet)
        counts = tally.filter(filters.passes_facets(but=facet)).group_by(facet).agg(_COUNT.sum())
        counts = counts.cast({facet: pl.String}).drop_nulls()
        counts = counts.sort("count", facet, descending=[True, False])
        limit = counts.height if facet == "language" else _FACET_VALUES
        kept = counts.filter((pl.int_range(pl.len()) < limit) | pl.col(facet).is_in(chosen))
        values = dict(kept.iter_rows())
        values |= {value: 0 for value in chosen if value not in values}
        order = {"status": _STATUSES, "severity": tuple(Severity)}.get(facet, ())
        listed[facet] = []
        for value in [
            *(name for name in order if name in values),
            *(v for v in values if v not in order),
        ]:
            label = languages.get(value, value) if facet == "language" else value
            if facet == "cell":
                label = next(
                    (each.bundles[value] for each in datasets if value in each.bundles), value
                )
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
            severity,
            *((_COUNT * (pl.col("status") == status)).alias(status) for status in _STATUSES),
        )
        .group_by("dataset", "pattern")
        .agg(
            pl.col("rule", "category").first(),
            pl.col("severity", "id").min(),
            pl.col("count", *_STATUSES).sum(),
        )
        .cast({"dataset": pl.String, "pattern": pl.String})
        .pipe(_in_order, "count")
    )


def _in_order(patterns: pl.DataFrame, size: str) -> pl.DataFrame:
    return patterns.sort(~IS_FAULT, -pl.col(size).cast(pl.Int64), "dataset", "pattern")


def queued_patterns(folder: ReviewedFolder, tally: pl.DataFrame, filters: Filters) -> pl.DataFrame:
    """The patterns that pass the filters, with `row_count`, in the order of the audit's report."""
    rows = filters.row_counts(folder)
    patterns = ranked_patterns(tally.filter(filters.passes_facets()))
    return _in_order(patterns.join(rows, on=["dataset", "pattern"]), "row_count")


def with_examples(folder: ReviewedFolder, patterns: pl.DataFrame) -> list[dict[str, Any]]:
    described = {}
    for (name,), part in patterns.group_by("dataset"):
        reviewed = folder.dataset(name)
        for finding in reviewed.findings(part["id"]).iter_rows(named=True):
            described[name, finding["pattern"]] = {
                "language": reviewed.language,
                "title": finding["title"],
                "example": described_fix(finding),
            }
    return [
        pattern | described[pattern["dataset"], pattern["pattern"]]
        for pattern in patterns.iter_rows(named=True)
    ]


def queue_view(folder: ReviewedFolder, filters: Filters, page: int) -> dict[str, Any]:
    tally = filters.tally(folder)
    patterns = queued_patterns(folder, tally, filters)
    shown, paging = page_of(patterns, page)
    return {
        "facets": facets(folder, tally, filters),
        "patterns": with_examples(folder, shown),
        "pattern_count": patterns.height,
        "count": patterns["count"].sum(),
        "lemmas": _lemmas_found(folder, filters),
        **paging,
    }


def _lemmas_found(folder: ReviewedFolder, filters: Filters) -> list[dict[str, str]]:
    """The paradigms that hold the text sought, flagged or not: whole words first."""
    if not (sought := filters.sought):
        return []
    candidates = [
        reviewed.lemmas.lazy().with_columns(dataset=pl.lit(name))
        for name, reviewed in folder.datasets.items()
        if not filters.language or (reviewed.dataset.lang or name) in filters.language
    ]
    if not candidates:
        return []
    is_form = pl.col("text").str.contains(f"\t{pl.escape_regex(sought)}(\t|$)")
    order = [pl.col("name") != sought, ~is_form, pl.col("name").str.len_bytes(), "lemma", "dataset"]
    found = pl.concat(candidates).filter(filters.passes_search()).bottom_k(_LEMMAS_FOUND, by=order)
    return found.sort(order).select("dataset", "lemma").collect().to_dicts()
