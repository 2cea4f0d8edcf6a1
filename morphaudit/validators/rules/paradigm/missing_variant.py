"""A cell has one form, where the lemma's class has two.

Nearly every lemma that ends alike and makes the cell in this way also has a second form, made in
one other way. The fix adds that form. Variation goes word by word, so it is never safe.

Wrong:
    kaste | kastet | V;PST

Right:
    kaste | kastet | V;PST
    kaste | kasta | V;PST
"""

import polars as pl

from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.text.edits import EDIT
from morphaudit.validators.evidence.merged_pairs import second_forms
from morphaudit.validators.evidence.paradigms import marked
from morphaudit.validators.rule import Subject, findings

_LEAST_LEMMAS = 8
_MOST_FORMS = 4


def find(subject: Subject) -> pl.DataFrame:
    merged = second_forms(subject)["slot"]
    rows = marked(subject)
    counts = rows.filter(pl.col("forms") > 1).group_by("slot").len()
    varying = counts.filter(pl.col("len") >= 2 * _LEAST_LEMMAS)["slot"]
    rows = rows.filter(
        "is_first",
        pl.col("slot").is_in(varying.implode()),
        ~pl.col("slot").is_in(merged.implode()),
    ).with_columns(way=pl.col("edit") ^ pl.col("slot") ^ pl.col("lemma").str.tail(2).hash())
    several = rows.filter(pl.col("forms").is_between(2, _MOST_FORMS))
    companions = (
        several.select("place", "way", "edit")
        .join(several.select("place", "row", "lemma", "form", *EDIT, other="edit"), on="place")
        .filter(pl.col("edit") != pl.col("other"))
        .sort("row")
        .group_by("way", "other", maintain_order=True)
        .agg(pl.col(EDIT).first(), model=pl.col("form").first(), both=pl.len())
        .join(rows.group_by("way").agg(peers=pl.len()), on="way", maintain_order="left")
        .filter(pl.col("both") >= _LEAST_LEMMAS, pl.col("both") >= 0.85 * pl.col("peers"))
    )
    lemma = pl.col("lemma")
    stem = lemma.str.strip_prefix(pl.col("cut_start")).str.strip_suffix(pl.col("cut_end"))
    found = (
        rows.filter(pl.col("forms") == 1)
        .drop(EDIT)
        .join(companions, on="way", maintain_order="left_right")
        .filter(pl.concat_str("cut_start", stem, "cut_end") == lemma)
        .with_columns(variant=pl.concat_str("add_start", stem, "add_end"))
    )
    return findings(
        found,
        cause=pl.col("cell"),
        title=pl.format("Some lemmas lack the second form that their class has in {}.", "features"),
        support="Nearly all lemmas that end alike and have the one form also have the other.",
        against="A variant may be out of use for a particular word.",
        category=Category.FREE_VARIATION,
        field="row",
        severity=Severity.INFO,
        message=pl.format("{} probably has {} beside {}.", lemma, "variant", "form"),
        evidence=pl.format(
            "{} of {} lemmas in -{} with such a form have a second one, like {}.",
            "both",
            "peers",
            lemma.str.tail(2),
            "model",
        ),
        confidence=0.8 * pl.col("both") / pl.col("peers"),
        action=Action.ADD,
        new_form=pl.col("variant"),
    )
