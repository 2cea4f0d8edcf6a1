"""The scores and errors of inflection systems. docs/evaluate.md explains the columns."""

import pandera.polars as pa
import polars as pl

from morphaudit.schema.enums import TARGET_CATEGORIES
from morphaudit.schema.models.base import Model, always, one_of, optional, share
from morphaudit.schema.models.findings import AtRow, Findings


class Scores(Model):
    """A row a system. A corrected measure is null where every item is left out."""

    system: str = pa.Field(unique=True)
    accuracies: float = optional(alias="^(corrected_)?accuracy(_low|_high)?$", regex=True, le=1)
    distances: float = optional(alias="^(corrected_)?distance(_low|_high)?$", regex=True, ge=0)
    rank: pl.UInt32 = optional()
    corrected_rank: pl.UInt32 = optional()
    correct: pl.UInt32
    corrected_correct: pl.UInt32
    gained: pl.UInt32
    lost: pl.UInt32
    errors: pl.UInt32
    target: pl.UInt32
    silly: pl.UInt32
    allomorphy: pl.UInt32
    spelling: pl.UInt32
    free_variation: pl.UInt32
    extraction: pl.UInt32
    wiktionary: pl.UInt32
    unattributed: pl.UInt32
    missing: pl.UInt32
    extra: pl.UInt32
    repeated: pl.UInt32

    _sorted = always(
        "each error has one category",
        pl.sum_horizontal("target", "silly", "allomorphy", "spelling") == pl.col("errors"),
    )


class Comparisons(Model):
    """A row a pair of systems, of which `system` is ahead on the gold as given."""

    system: str
    other: str
    leads: float = optional(alias="^(corrected_)?lead(_low|_high)?$", regex=True, ge=-1, le=1)
    order_changes: bool
    overlap: float = share(nullable=True)

    _ahead = always("the first system is not behind", pl.col("lead") >= 0)


class _Item(Model):
    line: pl.UInt32
    lemma: str
    features: str
    gold: str
    corrected_gold: str = optional()  # null where the item is left out
    rule: str = optional()
    explanation: str = optional()


class Errors(_Item):
    """A row a wrong prediction."""

    system: str
    prediction: str
    distance: pl.UInt32 = pa.Field(ge=1)
    category: str
    subcategory: str = optional()
    example_lemma: str = optional()
    example_form: str = optional()
    example_features: str = optional()
    accepted: bool = optional()

    _left_out = always(
        "an item is judged if it has a corrected gold",
        pl.col("accepted").is_null() == pl.col("corrected_gold").is_null(),
    )


class Corrections(_Item):
    """A row an item whose gold is at fault."""

    subcategory: str = one_of(TARGET_CATEGORIES)
    repeated_by: pl.UInt32


class Unmatched(AtRow):
    system: str
    problem: str = one_of(("missing", "extra", "repeated"))


# By their names in an `Evaluation`.
EVALUATION_FRAMES: dict[str, type[Model]] = {
    "scores": Scores,
    "comparisons": Comparisons,
    "errors": Errors,
    "corrections": Corrections,
    "unmatched": Unmatched,
    "suggestions": Findings,
}
