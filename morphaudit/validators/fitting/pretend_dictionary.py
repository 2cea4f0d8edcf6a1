"""A spell checker to fit with, which has the gaps and the excesses of real ones."""

import numpy as np
import polars as pl

from morphaudit.validators.model.evidence import Accepts


def pretend_dictionary(truth: pl.DataFrame, seed: int) -> Accepts:
    """Knows the true rows, less some lemmas, cells, classes of words and single forms.

    It also accepts a few words that are not in the data, as real dictionaries do.
    """
    random = np.random.default_rng(seed)

    patchiness = random.choice([0.01, 0.1, 0.3, 1])

    def lacks(key: pl.Expr, most: float) -> pl.Expr:
        share = float(most * 30 ** -random.random())
        return key.hash(int(random.integers(1 << 30))) % 100_000 < share * 100_000

    lemma, form, features = pl.col("lemma"), pl.col("form"), pl.col("features")
    words = truth.filter(~lacks(lemma, 0.5))
    is_variant = pl.len().over(lemma, features) > 1
    is_rare = lemma.n_unique().over(features, form.str.tail(3)) <= 2
    gaps = (
        lacks(form, 0.01 * patchiness)
        | lacks(features, 0.1 * patchiness)
        | lacks(features + form.str.tail(2), 0.05 * patchiness)
        | lacks(lemma, 0.03 * patchiness)  # known only as another word
        | lacks(lemma + features.str.tail(2), 0.03 * patchiness)
        | (is_variant & lacks(form, 0.5 * patchiness))
        | (is_rare & lacks(form, 0.02 * patchiness))
    )
    known = pl.concat([words["lemma"], words.filter(~gaps)["form"]]).unique().implode()
    word = pl.col("word")
    by_chance = word.hash(seed) % 100 < 40 / word.str.len_chars().clip(3) - 4
    return lambda asked: asked.to_frame("word").select(word.is_in(known) | by_chance).to_series()
