"""Labelled examples: the evidence on the rows of a data set in which errors were planted."""

import random
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from morphaudit.errors import InputError
from morphaudit.inflection.paradigms import as_paradigms
from morphaudit.schema.frames import FIELDS, with_cells
from morphaudit.sources.unimorph.read import read_dataset
from morphaudit.validators.fitting.features import FEATURES, SPELLING_FEATURES
from morphaudit.validators.fitting.planter import Planter
from morphaudit.validators.fitting.pretend_dictionary import pretend_dictionary
from morphaudit.validators.model.evidence import examine
from morphaudit.validators.run import sound_rows

_MOST_ROWS = 40_000
_WHOLE_ROUNDS, _SAMPLE_ROUNDS = 6, 26
_SAMPLED_LEMMAS = 300  # a data set with so many also serves as a sample of a few forms a lemma

IS_WRONG = pl.col("story").is_not_null()


def examples_from(path: Path) -> pl.DataFrame:
    """The rows of several plantings, with the planter's labels. Only suspects have evidence."""
    planted = list(_plantings(sound_rows(read_dataset(path)), path.name))
    if not planted:
        raise InputError(f"{path} has too few rows to plant errors in")
    return pl.concat(planted)


def _plantings(rows: pl.DataFrame, name: str) -> Iterator[pl.DataFrame]:
    rows = with_cells(rows.select(FIELDS).unique(maintain_order=True)).select(*FIELDS, "pos")
    lemmas = rows["lemma"].n_unique()
    can_be_sampled = lemmas >= _SAMPLED_LEMMAS and rows.height > 4 * lemmas
    for number in range(_WHOLE_ROUNDS + _SAMPLE_ROUNDS * can_be_sampled):
        chance = random.Random(f"{name} {number}")
        seed, is_sample = chance.getrandbits(30), number >= _WHOLE_ROUNDS
        kept = 1 if is_sample else _MOST_ROWS / rows.height
        truth = rows.filter(pl.col("lemma").hash(seed) % 1000 < 1000 * kept)
        shown = (
            min(max(chance.uniform(1.2, 3.5) * lemmas, chance.uniform(0, 6000)) / rows.height, 0.6)
            if is_sample
            else 1
        )
        planter = Planter(truth, seed, shown)
        for _ in range(chance.choice([0, 0, 0, 1, 2])):
            planter.misread_tables()
        density = (
            1.7 if is_sample else 1.0
        )  # a sample is small, so it gets more errors of less weight
        planted = planter.plant(density * chance.uniform(0.002, 0.009))
        accepts = pretend_dictionary(truth, seed) if chance.random() < 0.4 else None
        planted = with_cells(planted).sort(pl.col("lemma").hash(0), "lemma", "cell", "form")
        if not (examination := examine(as_paradigms(planted).filter("is_first"), accepts)):
            continue
        every, suspects, _ = examination
        cleared = every.join(suspects, on="row", how="anti").with_columns(is_suspect=False)
        suspects = suspects.with_columns(pl.col("block").hash(seed), is_suspect=True)
        # Most right rows are plainly so, and one stands for several.
        weight = (
            pl.when(IS_WRONG | (pl.col("lemma_spelt") & ~pl.col("spelt")) | (pl.col("odds") > 3))
            .then(1)
            .when("is_suspect")
            .then(10)
            .otherwise(100)
        )
        yield (
            pl.concat([suspects, cleared], how="diagonal_relaxed")
            .with_columns(weight=weight)
            .filter(pl.col("row").hash(seed) % pl.col("weight") == 0)
            .with_columns(pl.col("weight") / pl.when(IS_WRONG).then(density).otherwise(1.0))
            .select(
                *("story", "kind", "group", "block", "is_suspect", "weight"),
                pl.col(sorted({*FEATURES, *SPELLING_FEATURES} - {"score"})).cast(pl.Float32),
                is_mended=pl.col("rival").eq_missing(pl.col("true_form")),
                language=pl.lit(name),
                planting=number,
            )
        )
