"""The form is made as another cell is.

The fix gives the row the form that its cell should have. It gives the other cell's bundle instead
where that cell's form has moved too, or where the lemma lacks that cell and the move recurs or no
form is likely.
A verb that exchanges its subject and object, as experiencer verbs do, is left alone.

Wrong:
    cartografiar | cartografiaban | V;IND;PRS;1;PL

Right:
    cartografiar | cartografiamos | V;IND;PRS;1;PL
"""

import polars as pl

from morphaudit.inflection.paradigms import pair
from morphaudit.schema.bundle import inverts_roles
from morphaudit.schema.enums import Action
from morphaudit.schema.frames import among
from morphaudit.validators.model.wording import (
    claims,
    faults_under,
    made_as_home,
    recurring,
    sentences,
)
from morphaudit.validators.rule import Subject, nothing


def find(subject: Subject) -> pl.DataFrame:
    if (faults := faults_under(subject, "wrong-cell")) is None:
        return nothing()
    pairs = faults.select("features", "home_bundle").unique().rows()
    inverted = ["\t".join(move) for move in pairs if inverts_roles(*move)]
    is_inverted = pl.concat_str("features", "home_bundle", separator="\t").is_in(inverted)
    faults = faults.filter(~(is_inverted & pl.col("is_chained")))
    # A lone form may suit several cells, so a likely form for this one is the surer fix.
    is_movable = ~pl.col("has_home") & (recurring("slot", "home") | (pl.col("rival_chance") < 0.6))
    relabels = is_movable | pl.col("is_chained") | pl.col("rival").is_null()
    # A form whose place is being taken makes way, or the cell would get its form twice.
    relabels |= among("place", faults.filter(relabels).select(pair("lexeme", "home")).to_series())
    ends = (pl.col("features"), pl.col("home_bundle"))
    faults = faults.with_columns(
        relabels=relabels, one=pl.min_horizontal(ends), other=pl.max_horizontal(ends)
    )
    faults = faults.with_columns(recurs=recurring("one", "other", "relabels"))
    recurs = pl.col("recurs")
    field = pl.when("relabels").then(pl.lit("features")).otherwise(pl.lit("form"))
    return claims(
        faults,
        pl.format(
            "{} looks like the {} of {}, not its {}.", "form", "home_bundle", "lemma", "features"
        ),
        cause=pl.concat_str(
            field, pl.when(recurs).then(pl.format(" {} <> {}", "one", "other")), ignore_nulls=True
        ),
        title=pl.when(recurs)
        .then(pl.format("Some lemmas fill {} and {} otherwise than the rest.", "one", "other"))
        .when("relabels")
        .then(pl.lit("Single forms are labelled as another cell."))
        .otherwise(pl.lit("Single forms are copies of another cell's.")),
        support="Similar lemmas make the cell in another way, and make the other cell in this way.",
        against="A word may have a rare syncretism. Where many agree, it may be the rest that are "
        "wrong.",
        recurs=recurs,
        field=field,
        evidence=sentences(made_as_home(), pl.col("why")),
        action=Action.REPLACE,
        new_features=pl.when("relabels").then("home_bundle"),
        new_form=pl.when(~pl.col("relabels")).then("rival"),
    )
