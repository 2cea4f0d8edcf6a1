"""A source lists another accepted form in this cell, which the file lacks.

A model that gives the other form is marked wrong though it is right. A variant is proposed where
one table has both it and the row's own form in the same cell. Those that the source qualifies, as
rare or archaic for example, are patterns of their own. None is added by default.

Wrong:
    amō | amāvērunt | V;IND;PST;3;PL;PFV

Right:
    amō | amāvērunt | V;IND;PST;3;PL;PFV
    amō | amāvēre | V;IND;PST;3;PL;PFV
"""

import polars as pl

from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.validators.evidence.crosscheck.comparison import (
    Comparison,
    citation,
    comparisons,
    sentence,
)
from morphaudit.validators.rule import Subject, findings, nothing

_VARIANTS_A_CELL = 16
_OWN_PATTERN_ROWS = 10
_MERGED_SHARE = 0.3
# Any other qualifier, such as voseo or weak, marks a distinction that UniMorph has no tag for.
_REGISTER = (
    r"(?i)rare|uncommon|archai|obsolete|dated|\bold|early|late\b|poet|literary|colloq|informal"
    r"|dialect|regional|standard|proscribed|syncop|contract|alternat|variant|\balso\b"
)
_TABLE_CELL = ["paradigm", "bundle_id", "source_number", "where", "theirs", "lexeme"]


def find(subject: Subject) -> pl.DataFrame:
    found = pl.concat([nothing(), *map(_find, comparisons(subject))])
    return found.unique(["line", "new_form"], keep="first", maintain_order=True)


def _find(comparison: Comparison) -> pl.DataFrame:
    rows = _variants(comparison)
    if not comparison.is_wiktionary:
        rows = _not_merged(rows, comparison)
    if rows.is_empty():
        return nothing()
    name, qualifier = comparison.name, pl.col("qualifier")
    is_common = pl.len().over("cell", "qualifier") >= _OWN_PATTERN_ROWS
    rows = rows.with_columns(
        scope=pl.when(is_common).then("cell").otherwise("word_class"),
        place=pl.when(is_common).then(pl.col("features").min().over("cell")),
    )
    compared = comparison.rows.filter("filled")
    group = ("scope", "qualifier")
    kind = pl.format("a variant that {} marks as {}", pl.lit(name), qualifier)
    kind = kind.fill_null(f"a variant that {name} lists")
    return findings(
        rows,
        cause=pl.concat_str(pl.lit(comparison.source), *group, separator=" ", ignore_nulls=True),
        title=pl.coalesce(
            pl.format("{} lacks {}.", "place", kind),
            pl.format("Various {} cells lack {}.", "word_class", kind),
        ),
        support=pl.format(
            "In {} lemmas, one cell of the source has both the file's form and another.",
            pl.col("paradigm").n_unique().over(group),
        ),
        against="The file may list only the commonest form on purpose, or predate the other.",
        category=Category.FREE_VARIATION,
        field="form",
        severity=Severity.INFO,
        message=pl.format("{} can also be {}.", "form", "variant"),
        evidence=sentence(pl.format("{} has both as {}, {}.", pl.lit(name), "features", "cited")),
        confidence=(compared.filter("confirmed").height + 1) / (compared.height + 2),
        action=Action.ADD,
        new_form=pl.col("variant"),
    )


def _variants(comparison: Comparison) -> pl.DataFrame:
    attested = comparison.said.filter(pl.col("complete") | (pl.col("origin") == "headword"))
    attested = attested.with_columns(
        pl.col("lexeme").fill_null(0),
        cited=citation(pl.col("where"), pl.col("page")),
        where=pl.col("page").fill_null(""),
    )
    shared = attested.filter(pl.struct("paradigm", "bundle_id").is_duplicated())
    shared = shared.filter(pl.int_range(pl.len()).over(_TABLE_CELL) < _VARIANTS_A_CELL)
    support = comparison.support.filter(pl.col("exact") | ~pl.col("exact").any().over("line"))
    anchors = (
        support.select("line", "entry", "exact")
        .join(
            shared.select("entry", *_TABLE_CELL, own_frame="frame", own_qualifier="qualifier"),
            on="entry",
        )
        .drop("entry")
    )
    others = shared.select(
        *_TABLE_CELL, "entry", "qualifier", "cited", "key", "page",
        their_frame="frame",
        variant=comparison.spelling.as_written(pl.col("form")),
    )  # fmt: skip
    ours = comparison.rows.drop("page")
    rows = (
        anchors.join(others, on=_TABLE_CELL)
        .join(ours.drop("paradigm", "key"), on="line")
        .filter(
            pl.col("their_frame") == pl.col("own_frame"),
            pl.col("their_frame") == pl.col("frame"),
            pl.col("qualifier").str.contains(_REGISTER).fill_null(True)
            | pl.col("qualifier").eq_missing(pl.col("own_qualifier")),
        )
    )
    # Two lengths of one vowel are two variants only where the row has exactly one of them.
    present = ours.select("paradigm", "cell_id", "key", variant=pl.col("form").str.normalize("NFC"))
    loosely = ours.filter(~pl.col("exact")).select("cell_id", "key")
    return (
        rows.join(present, on=["paradigm", "cell_id", "variant"], how="anti")
        .join(loosely, on=["cell_id", "key"], how="anti")
        .sort("line", "entry")
        .unique(["paradigm", "cell_id", "variant"], keep="first", maintain_order=True)
    )


def _not_merged(rows: pl.DataFrame, comparison: Comparison) -> pl.DataFrame:
    """Where another release has two forms in a cell as a rule, it has merged two cells."""
    compared = comparison.rows.filter("confirmed").group_by("cell_id").agg(compared=pl.len())
    doubled = pl.col("line").n_unique().over("cell_id")
    return rows.join(compared, on="cell_id", maintain_order="left").filter(
        doubled < (_MERGED_SHARE * pl.col("compared")).clip(_OWN_PATTERN_ROWS)
    )
