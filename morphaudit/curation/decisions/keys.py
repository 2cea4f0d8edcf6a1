"""The keys by which rows and proposals are known, wherever they stand in a file."""

import polars as pl

from morphaudit.schema.enums import TARGET_CATEGORIES, Action
from morphaudit.schema.frames import ADDS, FIELDS, FIXED, NEW_FIELDS

OWN_FIX = "reviewer-fix"  # the rule and pattern of a fix to a row that no rule flagged

ROW = pl.struct(FIELDS).hash()
_ACTION = pl.col("action")

# What a finding asks of its row: whether the lemma is right, or the form for its cell. It is null
# for one on how the row is written, on a variant to add, or on a whole paradigm.
QUESTION = pl.when(
    pl.col("category").is_in(TARGET_CATEGORIES),
    ~ADDS,
    _ACTION.is_not_null() | pl.col("field").is_in(FIELDS),
).then(pl.when(field="lemma").then(pl.lit("lemma")).otherwise(pl.lit("form")))

# What makes two findings the same proposal.
IDENTITY = pl.struct(
    # An added row is the same whichever row it stands beside.
    *(
        pl.when(ADDS).then(fixed).otherwise(name).alias(name)
        for name, fixed in zip(FIELDS, FIXED, strict=True)
    ),
    *(pl.when(~ADDS).then(name) for name in (*NEW_FIELDS, "new_text")),
    _ACTION,
    pl.when(_ACTION.is_null() | (_ACTION == Action.DROP)).then("field"),
    pl.when(_ACTION.is_null()).then("pattern"),
)
KEY = IDENTITY.hash().alias("key")  # for memory only: polars may hash otherwise in a later version
