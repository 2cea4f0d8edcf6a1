"""pandera models of the frames, enforced where data enters and leaves an audit.

pandera is slow to import, so `check`, which must start quickly, does not load this module.
"""

import pandera.polars as pa
import polars as pl

from morphaudit.schema.enums import Category, Severity, Status
from morphaudit.schema.frames import FIELDS, NEW_FIELDS

_ONE_FIELD = r"^[^\t\n]*$"


class Triples(pa.DataFrameModel):
    """Rows as read. A faulty field is for the rules to report, so only the frame is constrained."""

    line: pl.UInt32 = pa.Field(ge=1)
    lemma: str = pa.Field(nullable=True)
    form: str = pa.Field(nullable=True)
    features: str = pa.Field(nullable=True)

    @pa.check("line")
    @classmethod
    def lines_ascend(cls, data: pa.PolarsData) -> pl.LazyFrame:
        return data.lazyframe.select((pl.col("line") > pl.col("line").shift(fill_value=0)).all())


class Attestations(pa.DataFrameModel):
    lemma: str = pa.Field(ne="")
    form: str = pa.Field(ne="")
    features: str = pa.Field(ne="")
    source: str = pa.Field(isin=("wiktionary", "kaikki", "treebank", "reference"))
    where: str
    origin: str = pa.Field(isin=("table", "headword", "form-of", "token", "row"))
    count: pl.UInt32 = pa.Field(ge=1)


class Findings(pa.DataFrameModel):
    line: pl.UInt32 = pa.Field(ge=1, nullable=True)
    rule: str
    pattern: str
    title: str = pa.Field(ne="")
    message: str = pa.Field(ne="")
    category: str = pa.Field(isin=list(Category))
    field: str = pa.Field(isin=(*FIELDS, "row", "file"))
    severity: str = pa.Field(isin=list(Severity))
    confidence: float = pa.Field(ge=0, le=1)
    action: str = pa.Field(isin=("replace", "drop", "add"), nullable=True)
    status: str = pa.Field(isin=list(Status))
    safe: bool
    applied: bool

    @pa.dataframe_check
    @classmethod
    def only_fixes_are_applied(cls, data: pa.PolarsData) -> pl.LazyFrame:
        return data.lazyframe.select(~pl.col("applied") | pl.col("action").is_not_null())

    @pa.dataframe_check
    @classmethod
    def a_fix_stays_in_its_field(cls, data: pa.PolarsData) -> pl.LazyFrame:
        intact = pl.col(NEW_FIELDS).str.contains(_ONE_FIELD).fill_null(True)
        return data.lazyframe.select(pl.all_horizontal(intact))


def enforce(model: type[pa.DataFrameModel], frame: pl.DataFrame) -> pl.DataFrame:
    """Takes an eager frame, because pandera passes a lazy one without reading its values."""
    model.validate(frame)
    return frame
