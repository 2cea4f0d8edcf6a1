"""Tells from the words themselves whether the column taken for lemmas holds the forms.

A form's ending or prefix goes with its bundle, and a lemma's does not. That shows even where each
lemma has only one form.
"""

import polars as pl

from morphaudit.schema.bundle import word_class
from morphaudit.schema.dataset import Order
from morphaudit.schema.frames import FIELDS
from morphaudit.schema.inventory import dimension
from morphaudit.schema.tokens import tags

_SAMPLED_ROWS = 1000
_FEWEST_ROWS = 10
# In standard errors.
_CLEAR = 3


def find_order(rows: pl.DataFrame) -> Order:
    lemma, form = pl.col("lemma"), pl.col("form")
    sample = rows.select(FIELDS).gather_every(rows.height // _SAMPLED_ROWS + 1)
    sample = sample.filter(lemma != form, lemma != "", form != "").drop_nulls()
    if sample.height < _FEWEST_ROWS or _rules_out_a_swap(sample):
        return "usual"
    classes = {text: _word_class(text) for text in sample["features"].unique()}
    lead = _affix_gain(lemma) - _affix_gain(form)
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
    return "doubted" if affixes > -1 and length > 0.5 else "usual"


def _word_class(features: str) -> str:
    """With a noun's gender and animacy, which its lemma's ending does show."""
    name = word_class(features) or ""
    own = (tag for tag in tags(features) if dimension(tag) in ("gender", "animacy"))
    return ";".join([name, *sorted(own)]) if name in ("N", "PROPN") else name


def _rules_out_a_swap(sample: pl.DataFrame) -> bool:
    """Forms repeat far less than lemmas, and hold part of them. A poor system's output may not."""
    lemma_repeats, form_repeats = (sample.height - sample[c].n_unique() for c in ("lemma", "form"))
    if lemma_repeats > form_repeats / 2 + sample.height / 20:
        return True
    pairs = (pl.col("form").str.slice(start, 2) for start in range(3))
    is_kin = pl.any_horizontal(
        pl.col("lemma").str.contains(pair, literal=True) & (pair != "") for pair in pairs
    )
    return bool(sample.select(is_kin.mean()).item() < 0.5)


def _affix_gain(word: pl.Expr) -> pl.Expr:
    """How much more often a word shares its affixes within its bundle than within its word class.

    Where affixes have nothing to do with bundles, this is 0 on average, however varied they are.
    """

    def shared(affix: pl.Expr, group: str) -> pl.Expr:
        return (pl.len().over(affix, group) - 1) / (pl.len().over(group) - 1)

    affixes = [end(size) for end in (word.str.head, word.str.tail) for size in (1, 2)]
    gains = (shared(affix, "features") - shared(affix, "word_class") for affix in affixes)
    return pl.sum_horizontal(gain.fill_nan(0) for gain in gains)
