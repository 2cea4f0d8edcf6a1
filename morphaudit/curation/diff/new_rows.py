"""Which rows came with a change in the data. Only a fault on one of them is a new fault.

Any other fault was there before, whether or not it was found: rules are revised, sources grow, and
what a model learns from one row moves its verdict on another.
"""

import polars as pl

from morphaudit.schema import bundle
from morphaudit.schema.frames import FIELDS, among, by_distinct

CONTENT = (*FIELDS, "extra")


def new_lines(lines: pl.Series, rows: pl.DataFrame, earlier: pl.DataFrame) -> pl.Series:
    """Those of the `lines` of `rows` that are edited or added since `earlier`, or repeat a row."""
    forms = rows.filter(among("line", lines))["form"].unique().implode()
    is_near = pl.col("form").is_in(forms, nulls_equal=True)
    rows, earlier = (
        near.with_columns(
            pl.col("extra").fill_null(""), cell=by_distinct(near["features"], bundle.cell)
        )
        for near in (rows.filter(is_near), earlier.filter(is_near))
    )
    # A repeat with its tags in another order can stand above its twin, which is then the fault.
    new = pl.concat(_beyond(rows, earlier, key) for key in (CONTENT, ("lemma", "form", "cell")))
    return new.filter(among("line", lines))["line"].unique()


def _beyond(rows: pl.DataFrame, earlier: pl.DataFrame, key: tuple[str, ...]) -> pl.DataFrame:
    """The rows that are left when each earlier row has been paired with one like it."""
    rows, earlier = (
        each.with_columns(copy=pl.int_range(pl.len()).over(key)) for each in (rows, earlier)
    )
    return rows.join(earlier, on=[*key, "copy"], how="anti", nulls_equal=True)
