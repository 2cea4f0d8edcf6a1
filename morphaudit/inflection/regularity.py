"""A cheap measure, for every row, of how many other lemmas make their form in the same way."""

import polars as pl

from morphaudit.inflection.paradigms import Places, looked_up, pair
from morphaudit.inflection.related_cells import NEAR
from morphaudit.text.code_points import letter_bags

SHARES = ("by_lemma", "by_bare_lemma", "by_near", "by_order", "by_far")
_SMOOTHING = 2


def with_regularity(rows: pl.DataFrame, related: pl.DataFrame) -> pl.DataFrame:
    """Adds the share of like words that make the same change to reach this cell.

    `by_lemma` is for the edit from the lemma, which `peers` other lemmas make. The others are for
    the letters gained and lost, wherever they stand: `by_bare_lemma` from the lemma and without
    accents, `by_near` from the nearest cell, and `by_far` from a distant one, or null where the
    lemma lacks that cell. `by_order` is `by_near` for pairs of letters, and so sees a swap.
    `regularity` is their mean.
    """
    edits = rows.select("edit", "lemma", "form").unique("edit", keep="first")
    gains = (letter_bags(edits["form"]) - letter_bags(edits["lemma"])).with_columns(edits["edit"])
    ends = pl.col("lemma", "form").str.tail(2).hash()
    made = rows.select("lexeme", "slot", "place", "edit", ends).hstack(
        looked_up(rows, gains, "edit")
    )
    places = Places(rows)

    def from_cell(rank: int, *bags: str) -> pl.DataFrame:
        cells = related.filter(rank=rank)
        slot = pl.col("slot").replace_strict(cells["slot"], cells["source"], default=None)
        source = places.rows_at(made.select(pair("lexeme", slot.cast(pl.UInt32))).to_series())
        changes = (made[bag] - made[bag].gather(source) for bag in bags)
        return made.select("slot", *changes, ending=made["form"].gather(source))

    near, far = from_cell(0, "letters", "pairs"), from_cell(NEAR, "letters")
    made = made.rename({"lemma": "ending"})
    changes = ((made, "edit"), (made, "bare"), (near, "letters"), (near, "pairs"), (far, "letters"))
    found = pl.collect_all(
        _shares(of.select("slot", "ending", change=name)) for of, name in changes
    )
    shares = (each["share"].alias(name) for name, each in zip(SHARES, found, strict=True))
    return rows.with_columns(found[0]["peers"], *shares).with_columns(
        regularity=pl.mean_horizontal(SHARES)
    )


def _shares(changes: pl.DataFrame) -> pl.LazyFrame:
    """Among the cell's other rows, and then among those whose source has the same ending."""
    keyed = changes.lazy().with_columns(
        key=pl.col("change").hash() ^ pl.col("ending") ^ pl.col("slot")
    )
    rows, share = pl.col("rows"), pl.lit(0.0)
    for group in (["slot"], ["slot", "ending"]):
        alike, others = rows.sum().over(*group, "change") - 1, rows.sum().over(group) - 1
        share = (alike + _SMOOTHING * share) / (others + _SMOOTHING)
    table = (
        keyed.drop_nulls("change")
        .group_by("key")
        .agg(pl.col("slot", "ending", "change").first(), rows=pl.len())
        .select("key", share=share.cast(pl.Float32), peers=rows.sum().over("slot", "change") - 1)
    )
    return keyed.select("key").join(table, on="key", how="left", maintain_order="left")
