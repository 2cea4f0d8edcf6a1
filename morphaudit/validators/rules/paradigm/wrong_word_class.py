"""A paradigm is filed under the wrong part of speech.

Either its cells are those of another word class, and all but unknown in its own, or its forms are
made as another class makes quite other cells, as when a noun's table is read as a verb's. Where
headers stand among its forms, it is enough that only the other class makes such forms. In the first
case the fix changes the part of speech; it is never safe.

Wrong:
    hestur | hestinum | V;DEF;DAT;SG

Right:
    hestur | hestinum | N;DEF;DAT;SG
"""

import polars as pl

from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.schema.frames import by_distinct
from morphaudit.schema.inventory import PARTS_OF_SPEECH
from morphaudit.schema.tokens import outer_slots
from morphaudit.validators.evidence.markers import judged
from morphaudit.validators.evidence.paradigms import pair, slots, tags_of
from morphaudit.validators.evidence.table_labels import labels
from morphaudit.validators.rule import Subject, findings

_LEAST_LEMMAS = 10
_WORD_CLASSES = {tag for tag in PARTS_OF_SPEECH if "." not in tag}


def find(subject: Subject) -> pl.DataFrame:
    rows = judged(subject).filter(pl.col("pos").is_not_null())
    return pl.concat([_by_cells(subject, rows), _by_forms(subject, rows)])


def _by_cells(subject: Subject, rows: pl.DataFrame) -> pl.DataFrame:
    known = slots(subject).drop_nulls("pos")
    known = known.with_columns(
        rest=by_distinct(known["cell"], _without_word_class),
        usual=pl.col("lexemes").max().over("word_class"),
    )
    lexemes = pl.col("lexemes")
    rare = known.filter(pl.col("usual") >= _LEAST_LEMMAS, 10 * lexemes <= pl.col("usual"))
    common = known.filter(lexemes >= _LEAST_LEMMAS, 2 * lexemes >= pl.col("usual"))
    twins = (
        rare.select("slot", "rest", "lexemes")
        .join(common.select("rest", other="pos", right="bundle", others="lexemes"), on="rest")
        .filter(pl.col("others") >= 5 * lexemes)
    )
    cells = rows.filter(
        pl.col("lexeme").is_in(
            rows.filter(pl.col("slot").is_in(twins["slot"].implode()))["lexeme"].implode()
        )
    ).with_columns(cells=pl.len().over("lexeme"))
    found = (
        cells.join(twins, on="slot")
        .with_columns(fitting=pl.len().over("lexeme", "other"))
        .filter(
            pl.col("slot").n_unique().over("lexeme", "other") >= 3,
            pl.col("fitting") >= 0.8 * pl.col("cells"),
        )
        .sort("row", "fitting", "others", "other", descending=[False, True, True, False])
        .filter(pl.col("row").is_first_distinct())
    )
    return _claims(
        found,
        "cells",
        evidence=pl.format(
            "{} of its {} rows have cells of {}: {} such lemmas have this one, and {} {} lemmas.",
            "fitting",
            "cells",
            "other",
            "others",
            "lexemes",
            "pos",
        ),
        action=Action.REPLACE,
        new_features=pl.col("right"),
    )


def _by_forms(subject: Subject, rows: pl.DataFrame) -> pl.DataFrame:
    # An edit's number includes its word class; this takes that out again.
    way = pl.col("edit") ^ pair("word_class", pl.lit(0))
    headers = labels(subject)
    is_header = pl.col("row").is_in(headers["row"].implode())
    inflected = rows.filter("is_first", pl.col("form") != pl.col("lemma"), ~is_header)
    # A header among the forms shows that the table had another layout than was expected. Many
    # such tables agree with each other, so only the rest can say what their word class does.
    is_misread = pl.col("lexeme").is_in(headers["lexeme"].implode())
    odd = (
        inflected.group_by("lexeme")
        .agg(cells=pl.len(), known=pl.col("is_exact").sum())
        .with_columns(is_unlike=3 * pl.col("known") <= pl.col("cells"))
        .filter(pl.col("cells") >= 4, pl.col("is_unlike") | is_misread)
    )
    strange = inflected.join(odd, on="lexeme").with_columns(way=way)
    native = inflected.filter(pl.col("edit").is_in(strange["edit"].implode()), ~is_misread)["edit"]
    strange = strange.with_columns(is_alien=is_misread & ~pl.col("edit").is_in(native.implode()))
    models = (
        inflected.filter("is_exact", "is_home", way.is_in(strange["way"].implode()))
        .group_by("slot", way=way)
        .agg(other=pl.col("pos").first(), other_slot=pl.col("slot").first())
    )
    own, theirs = (tags_of(subject, name) for name in ("slot", "other_slot"))
    common = own.list.set_intersection(theirs)
    corresponds = (common.list.set_difference(["SG", "PL"]).list.len() > 0) | (
        common.list.len() == own.list.len() - 1
    )
    matches = (
        strange.join(models, on="way")
        .filter(pl.col("pos") != pl.col("other"))
        .group_by("lexeme", "other", "row")
        .agg(
            pl.col("cells", "way", "is_unlike", "is_alien").first(),
            # A noun may decline as an adjective does: then the cells correspond.
            is_borrowed=corresponds.any(),
        )
        .group_by("lexeme", "other")
        .agg(
            pl.col("cells", "is_unlike").first(),
            pl.col("is_borrowed").mean(),
            alien=pl.col("way").filter("is_alien").n_unique(),
            fitting=pl.len(),
            ways=pl.col("way").n_unique(),
        )
        .filter(
            pl.col("ways") >= 4,
            3 * pl.col("fitting") >= 2 * pl.col("cells"),
            (pl.col("is_unlike") & (pl.col("is_borrowed") < 0.2)) | (pl.col("alien") >= 2),
        )
        .sort("lexeme", "fitting", "other", descending=[False, True, False])
        .filter(pl.col("lexeme").is_first_distinct())
    )
    return _claims(
        rows.join(matches, on="lexeme"),
        "forms",
        evidence=pl.format(
            "{} of its {} inflected forms are made as {} forms are.", "fitting", "cells", "other"
        ),
    )


def _claims(rows: pl.DataFrame, what: str, **columns: pl.Expr | str) -> pl.DataFrame:
    return findings(
        rows,
        cause=pl.format("{} > {} ({})", "pos", "other", pl.lit(what)),
        title=pl.format("Lemmas filed as {} have the {} of {}.", "pos", pl.lit(what), "other"),
        support=f"Such {what} are usual in the other word class, and all but unknown in this one.",
        against="A word may inflect as another word class does.",
        category=Category.EXTRACTION,
        field="features",
        severity=Severity.WARNING,
        message=pl.format(
            "{} is filed as {}, but has the paradigm of {}.", "lemma", "pos", "other"
        ),
        confidence=0.7,
        **columns,
    )


def _without_word_class(cell: str) -> str:
    rest = outer_slots(cell)
    if word_class := next((slot for slot in rest if slot in _WORD_CLASSES), None):
        rest.remove(word_class)
    return ";".join(rest)
