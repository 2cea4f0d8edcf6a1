"""What the models are built of, and how a frame is held to one."""

import re
from collections.abc import Iterable
from typing import Any

import pandera.errors
import pandera.polars as pa
import polars as pl

from morphaudit.errors import InputError

_TELLING = ("line", "rule", "pattern", "system", "where")


class Model(pa.DataFrameModel):
    """A frame with no column that its model lacks."""

    class Config:
        strict = True


class InvalidFrameError(InputError):
    """A frame departs from its model. Unless it was read from disk, morphaudit is at fault."""


def enforce(model: type[pa.DataFrameModel], frame: pl.DataFrame) -> pl.DataFrame:
    """Takes an eager frame, because pandera passes a lazy one without reading its values."""
    try:
        model.validate(frame)
    except pandera.errors.SchemaError as error:
        raise InvalidFrameError(f"not valid as {model.__name__}: {_reason(error)}") from error
    return frame


def _reason(error: pandera.errors.SchemaError) -> str:
    if not isinstance(error.check, pa.Check):
        return re.split(r"\n| \{", str(error))[0]  # the whole frame or schema follows
    row = error.failure_cases.row(0, named=True)
    shown = ", ".join(f"{name} is {row[name]}" for name in row if name in _TELLING or len(row) == 1)
    return f"the check “{error.check.error}” fails where {shown}"


def columns_of(model: type[pa.DataFrameModel]) -> pl.Schema:
    return pl.Schema({name: dtype.type for name, dtype in model.to_schema().dtypes.items()})


def always(name: str, holds: pl.Expr) -> Any:
    """A check between columns, which every row must pass. A null passes."""

    def check(_: object, data: pa.PolarsData) -> pl.LazyFrame:
        return data.lazyframe.select(holds.fill_null(True))

    return pa.dataframe_check(name=name, error=name)(check)


def optional(**checks: Any) -> Any:
    return pa.Field(nullable=True, **checks)


def share(nullable: bool = False) -> Any:
    return pa.Field(ge=0, le=1, nullable=nullable)


# A description completes the sentence "It must be ...".
def one_of(values: Iterable[str], nullable: bool = False) -> Any:
    texts = list(map(str, values))
    return pa.Field(isin=texts, nullable=nullable, description=f"one of {', '.join(texts)}")


def one_field(breaks: str = r"\t\n") -> Any:
    description = "text without a tab or a line break"
    return pa.Field(str_matches=f"^[^{breaks}]*$", nullable=True, description=description)
