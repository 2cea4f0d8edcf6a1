"""What the applied fixes do to each row."""

import polars as pl

from morphaudit.schema.cells import cells_in
from morphaudit.schema.dataset import Dataset
from morphaudit.schema.enums import Action, Change
from morphaudit.schema.frames import ADDS, FIELDS, NEW_FIELDS, by_distinct

_COLUMNS = ("line", "change", *FIELDS, *NEW_FIELDS, "new_text")


def row_changes(dataset: Dataset, findings: pl.DataFrame) -> pl.DataFrame:
    """A row for each changed, dropped or added row, with its old and its whole new values.

    `change` is replace, drop, add, or merge: dropped because, once fixed, it repeats another row.
    """
    changes = fixed_rows(findings)
    if dataset.layout.kind != "sentences" and changes.height:
        changes = _without_repeats(changes, dataset)
    return changes.sort("line", maintain_order=True)


def fixed_rows(findings: pl.DataFrame) -> pl.DataFrame:
    """As `row_changes`, but in no order, and with the rows that come to repeat others."""
    applied = findings.filter("applied")
    edits = (
        applied.filter(pl.col("action") != Action.ADD)
        .group_by("line", maintain_order=True)
        .agg(
            pl.col(FIELDS).first(),
            pl.col(*NEW_FIELDS, "new_text").drop_nulls().first(),
            change=pl.col("action").first(),
        )
    )
    # An added variant follows the fixes made to the row that it stands beside.
    adds = (
        applied.filter(ADDS)
        .join(edits, on="line", how="left", suffix="_fixed", maintain_order="left")
        .with_columns(
            *(pl.coalesce(name, f"{name}_fixed") for name in NEW_FIELDS), change=pl.lit(Change.ADD)
        )
    )
    return pl.concat([edits.select(_COLUMNS), adds.select(_COLUMNS)]).with_columns(
        pl.when(pl.col("change") != Change.DROP).then(pl.coalesce(f"new_{name}", name)).name.keep()
        for name in FIELDS
    )


def _without_repeats(changes: pl.DataFrame, dataset: Dataset) -> pl.DataFrame:
    """Rows that differ in a further column, such as a gloss or a count, are no repeats."""
    rows = dataset.rows
    edited = changes.filter(pl.col("change") != Change.ADD)["line"]
    untouched = rows.filter(
        pl.col("lemma").is_in(changes["new_lemma"].drop_nulls().unique().implode()),
        ~pl.col("line").is_in(edited.implode()),
    ).select(pl.col(FIELDS).name.prefix("new_"), "extra")
    keeps_extra = (pl.col("change") != Change.ADD) & pl.col("new_text").is_null()
    changed = changes.join(
        rows.select("line", "extra"), on="line", how="left", maintain_order="left"
    )
    result = pl.concat([untouched, changed.select(*NEW_FIELDS, pl.when(keeps_extra).then("extra"))])
    cell = cells_in(rows)
    result = result.with_columns(
        by_distinct(result["new_features"], cell), pl.col("extra").str.strip_chars().fill_null("")
    )
    is_first = result.select(pl.struct(pl.all()).is_first_distinct()).to_series()
    repeats = ~pl.lit(is_first.tail(changes.height)) & (pl.col("change") != Change.DROP)
    return changes.with_columns(
        change=pl.when(~repeats)
        .then("change")
        .when(pl.col("change") == Change.REPLACE)
        .then(pl.lit(Change.MERGE))
    ).drop_nulls("change")
