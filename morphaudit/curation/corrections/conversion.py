"""Rewrites a data set's bundles in another schema or order."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import polars as pl

from morphaudit.schema.bundle import BundleError, cell
from morphaudit.schema.cells import ordered_cells
from morphaudit.schema.dataset import Dataset
from morphaudit.schema.enums import Change
from morphaudit.schema.frames import FIELDS
from morphaudit.schema.layers import Conventions, to_flat, to_layered
from morphaudit.schema.tag_order import canonical

Target = Literal["layered", "flat", "canonical"]


@dataclass(frozen=True)
class Conversion:
    changes: pl.DataFrame  # as `row_changes` gives them
    refused: pl.DataFrame  # line, lemma, form, features, reason


def convert(dataset: Dataset, target: Target) -> Conversion:
    """A row that can't be converted is dropped and named. Ordering leaves it in place."""
    bundles = dataset.rows["features"].drop_nulls().unique().to_list()
    conventions = Conventions.of(dataset.lang, bundles)
    split = ordered_cells(dataset.rows)
    converters: dict[Target, Callable[[str], str]] = {
        "layered": partial(to_layered, conventions=conventions),
        "flat": partial(to_flat, conventions=conventions),
        "canonical": lambda text: text if cell(text) in split else canonical(text),
    }
    outcomes: list[tuple[str, str | None, str | None]] = []
    for features in bundles:
        try:
            if (converted := converters[target](features)) != features:
                outcomes.append((features, converted, None))
        except BundleError as error:
            outcomes.append((features, None, str(error)))
    schema = dict.fromkeys(("features", "new_features", "reason"), pl.String)
    rows = dataset.rows.select("line", *FIELDS).join(
        pl.DataFrame(outcomes, schema, orient="row"), on="features", maintain_order="left"
    )
    is_refused = pl.col("reason").is_not_null()
    changes = rows.filter(~is_refused | (target != "canonical")).with_columns(
        change=pl.when(is_refused).then(pl.lit(Change.DROP)).otherwise(pl.lit(Change.REPLACE)),
        new_lemma="lemma",
        new_form="form",
        new_text=pl.lit(None, pl.String),
    )
    return Conversion(changes, rows.filter(is_refused).drop("new_features"))
