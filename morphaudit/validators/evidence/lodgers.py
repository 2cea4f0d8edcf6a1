"""Cells that hold a second form in some lemmas, which lack the cell that has its marker."""

import polars as pl

from morphaudit.validators.evidence.markers import homes, judged
from morphaudit.validators.evidence.merged_pairs import doubled
from morphaudit.validators.evidence.paradigms import are_variants, nearness, of_slot, pair
from morphaudit.validators.rule import Subject, shared

_LEAST_LEMMAS = 5
_MOST_LINKS = 200
_SAMPLE = 600


@shared
def lodgers(subject: Subject) -> pl.DataFrame:
    """Second forms with the marker of a `home` slot that their lexeme lacks, and others have.

    `cases` lexemes show the same; of the `singles` with one form in the slot, `gaps` lack the home.
    """
    rows = judged(subject)
    pairs = rows[doubled(subject)["row"].sort()].filter(pl.col("is_home").any().over("place"))
    is_lacking = ~pair("lexeme", "home").is_in(rows["place"].implode())
    link = ("slot", "home")
    found = (
        pairs.join(homes(subject), on="marker")
        .filter(pl.col("home") != pl.col("slot"), ~are_variants(subject))
        # The other form must be the one that belongs here, and not there.
        .filter(pl.len().over("place", "home") == 1)
        .with_columns(is_lacking=is_lacking)
        .filter(pl.col("is_lacking").mean().over(link) >= 0.8)
        .filter("is_lacking")
    )
    settled = pairs.group_by("place").agg(settled=pl.col("is_home").sum())
    found = found.join(settled, on="place").filter(pl.col("settled") > pl.col("is_home"))
    links = found.group_by(link).agg(cases=pl.len()).top_k(_MOST_LINKS, by=["cases", *link])
    usual_gaps = pl.col("singles") * pl.when(pl.col("cases") >= 20).then(0.35).otherwise(0.1)
    singles = (
        rows.filter(pl.col("forms") == 1, pl.col("slot").is_in(links["slot"].implode()))
        .filter(pl.int_range(pl.len()).over("slot") < _SAMPLE)
        .join(links, on="slot")
        .with_columns(is_lacking=is_lacking)
        .group_by(link)
        .agg(pl.col("cases").first(), singles=pl.len(), gaps=pl.col("is_lacking").sum())
        .filter(pl.col("singles") >= _LEAST_LEMMAS, pl.col("gaps") <= usual_gaps)
    )
    return (
        found.join(singles, on=link)
        .filter(
            (pl.col("cases") >= 3)
            | (pl.col("is_exact") & (5 * pl.col("count") < pl.col("home_count")))
        )
        .filter(pl.col("count") == pl.col("count").min().over("lexeme", "home"))
        .sort("place", "cases", nearness(subject), "home_count", "home", "row", descending=True)
        .filter(pl.col("place").is_first_distinct())
    )


def in_some(subject: Subject) -> pl.DataFrame:
    """The `lodgers`, with their `right` bundle and the words for a claim."""
    rows = lodgers(subject).with_columns(right=of_slot(subject, "bundle", "home"))
    cases = pl.len().over("slot", "home")
    who = pl.when(cases > 1).then(pl.format("{} lemmas", cases)).otherwise("lemma")
    return rows.with_columns(
        cause=pl.format("{} > {}", "cell", of_slot(subject, "cell", "home")),
        confidence=pl.when(pl.col("cases") >= 10).then(0.95).otherwise(0.75),
        title=pl.format("{} also holds the {}, in {}.", "features", "right", who),
        support=pl.format(
            "These lemmas have no {}, while {} of {} lemmas with one form here have it.",
            "right",
            pl.col("singles") - pl.col("gaps"),
            "singles",
        ),
        against=pl.lit("The lemmas may be defective, with a variant that resembles the lost cell."),
        evidence=pl.format(
            "The lemma has two forms here and no {}, which {} of {} lemmas make in this way.",
            "right",
            "home_count",
            "home_size",
        ),
    )
