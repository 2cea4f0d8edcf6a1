"""What differs between two versions of a data set."""

import pandera.polars as pa
import polars as pl

from morphaudit.schema.models.base import Model, always, optional
from morphaudit.schema.models.findings import AtRow

_KIND = pl.col("kind")


class DiffChanges(AtRow):
    """A row a change, with the old and the new line and fields."""

    kind: str
    pattern: str
    edit: str = optional()
    new_line: pl.UInt32 = optional(ge=1)
    new_lemma: str = optional()
    new_form: str = optional()
    new_features: str = optional()

    _added = always(
        "just the added rows have no old line",
        _KIND.str.starts_with("added-") == pl.col("line").is_null(),
    )
    _removed = always(
        "just the removed rows have no new line",
        _KIND.str.starts_with("removed-") == pl.col("new_line").is_null(),
    )


class DiffPatterns(Model):
    pattern: str = pa.Field(unique=True)
    kind: str
    title: str
    rows: pl.UInt32 = pa.Field(ge=1)
    lemmas: pl.UInt32

    _lemmas = always("each lemma has a row", pl.col("lemmas") <= pl.col("rows"))
