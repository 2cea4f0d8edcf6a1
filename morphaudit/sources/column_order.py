"""Tells from the words themselves whether the column taken for lemmas holds the forms.

A form's ending or prefix goes with its bundle, and a lemma's does not. That shows even where each
lemma has only one form.
"""

import polars as pl

from morphaudit.schema.bundle import part_of_speech
from morphaudit.schema.dataset import Order
from morphaudit.schema.frames import FIELDS

_SAMPLED_ROWS = 1000
_FEWEST_ROWS = 10
# The weight, in rows, of the word class's affixes in the estimate for one bundle.
_SMOOTHING = 3
# In standard errors.
_CLEAR = 3


def find_order(rows: pl.DataFrame) -> Order:
    lemma, form = pl.col("lemma"), pl.col("form")
    sample = rows.select(FIELDS).gather_every(rows.height // _SAMPLED_ROWS + 1)
    sample = sample.filter(lemma != form, lemma != "", form != "").drop_nulls()
    if sample.height < _FEWEST_ROWS:
        return "usual"
    classes = {text: part_of_speech(text) or "" for text in sample["features"].unique()}
    lead = _explained(lemma) - _explained(form)
    longer = (lemma.str.len_chars().cast(pl.Int64) - form.str.len_chars()).sign()
    affixes, length = (
        sample.with_columns(word_class=pl.col("features").replace_strict(classes))
        .select(lead=lead, longer=longer)
        .select(pl.col("lead").sum() / (pl.col("lead").pow(2).sum() + 1).sqrt(), pl.mean("longer"))
        .row(0)
    )
    # Forms are also the longer of the two in most languages, which can tip a small file.
    if affixes + length >= _CLEAR:
        return "inferred"
    return "doubted" if affixes + length > 0 and length > 0.5 else "usual"


def _explained(word: pl.Expr) -> pl.Expr:
    """How much better the other rows of its bundle predict a word's affixes than its class does."""

    def gain(affix: pl.Expr) -> pl.Expr:
        usual = (pl.len().over(affix, "word_class") - 0.5) / pl.len().over("word_class")
        alike, others = pl.len().over(affix, "features") - 1, pl.len().over("features") - 1
        return ((alike + _SMOOTHING * usual) / (others + _SMOOTHING) / usual).log()

    return pl.sum_horizontal(gain(end(n)) for end in (word.str.head, word.str.tail) for n in (1, 2))
