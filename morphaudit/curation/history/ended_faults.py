"""Why a fault is no longer reported. It is fixed only if its row has changed."""

import polars as pl

from morphaudit.curation.audit.result import Audit
from morphaudit.curation.diff.new_rows import CONTENT
from morphaudit.schema.frames import FIELDS, IS_FAULT

FATES = ("changed", "rejected", "regrouped", "unflagged")


def with_copies(faults: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """Adds the rest of each fault's row, and how many `copies` of that row the data has.

    A repeated row is mended by removing one copy, which leaves its content in the data.
    """
    faults = faults.join(rows.select("line", "extra"), on="line", how="left", maintain_order="left")
    return faults.with_columns(copies=_copies(faults, rows), flagged=True)


def _copies(faults: pl.DataFrame, rows: pl.DataFrame) -> pl.Series:
    content = [name for name in CONTENT if name in faults.columns]
    forms = pl.col("form").is_in(faults["form"].unique().implode(), nulls_equal=True)
    counts = rows.filter(forms).group_by(content).len()
    counted = faults.join(counts, on=content, how="left", nulls_equal=True, maintain_order="left")
    return counted["len"].fill_null(0)


def with_fates(
    lost: pl.DataFrame, faults: pl.DataFrame, audit: Audit, because: list[str]
) -> pl.DataFrame:
    """Adds each lost fault's `fate`, and brings `copies` up to date.

    `faults` are the ones that stand now, and `because` names the inputs that differ.
    """
    lost = lost.with_columns(left=_copies(lost, audit.dataset.rows))
    copies = pl.col("copies").cast(pl.Int64)
    copy = pl.col("line").rank("dense").over("pattern", *FIELDS)
    changed = (
        pl.when(copies > 0)
        .then(pl.lit("data" in because) & (copy <= copies - pl.col("left")))
        .otherwise(because == ["data"])  # a fault of the whole file has no row to show it
    )
    rejected = audit.found.filter(IS_FAULT).join(faults, on=["line", "pattern"], how="anti")
    fate = (
        pl.when(changed)
        .then(pl.lit("changed"))
        .when(_is_in(lost, rejected, "pattern"))
        .then(pl.lit("rejected"))
        .when(_is_in(lost, faults.filter("gained"), "field"))
        .then(pl.lit("regrouped"))
        .otherwise(pl.lit("unflagged"))
    )
    return lost.with_columns(fate=fate, copies="left").drop("left")


def _is_in(faults: pl.DataFrame, others: pl.DataFrame, column: str) -> pl.Series:
    key = pl.struct(column, *FIELDS).hash()
    return faults.select(key.is_in(others.select(key).to_series().implode())).to_series()
