"""The few rows in a hundred that the cheap measure of regularity does not clear."""

import polars as pl

from morphaudit.inflection.paradigms import looked_up, pair
from morphaudit.inflection.regularity import SHARES

_CLEAR = 0.6
# So many rows are examined at most, the least regular first: a number, or a share of a large file.
_MOST, _MOST_SHARE = 13_000, 0.012
_MOST_EMPTY = 3000


def with_context(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds the size of each row's cell and paradigm, and their mean shares."""
    shares = pl.col(*SHARES, "regularity").cast(pl.Float64).mean().round(4).cast(pl.Float32)
    cells, lemmas = pl.collect_all(
        rows.lazy()
        .group_by(key)
        .agg(shares, rows=pl.len(), variants=(pl.col("forms") > 1).mean())
        .select(key, pl.exclude(key).name.prefix(prefix))
        for key, prefix in (("slot", "cell_"), ("lexeme", "lemma_"))
    )
    return rows.hstack([*looked_up(rows, cells, "slot"), *looked_up(rows, lemmas, "lexeme")])


def suspects(rows: pl.DataFrame, doubted: pl.Expr) -> pl.DataFrame:
    """Takes `with_context`. A `doubted` row, which an outside source lacks, is not cleared."""
    below_usual = [
        (2 * pl.col(f"cell_{name}") + pl.col(f"lemma_{name}")) / 3 * (1 - pl.col(name).sqrt())
        for name in SHARES
    ]
    oddness = pl.mean_horizontal(below_usual) + pl.max_horizontal(below_usual) + doubted
    odd = (pl.min_horizontal(SHARES) < _CLEAR) | doubted
    chosen = rows.select(oddness=oddness, odd=odd).with_row_index().filter("odd")
    most = max(_MOST, int(_MOST_SHARE * rows.height))
    size = pl.col("lemma_rows")
    others = (pl.col("lemma_regularity") * size - pl.col("regularity")) / (size - 1)
    return rows[chosen.top_k(most, by=["oddness", "index"])["index"].sort()].with_columns(
        other_regularity=pl.when(size > 1).then(others)
    )


def empty_cells(rows: pl.DataFrame, asked: pl.DataFrame) -> pl.DataFrame:
    """Rows with no form, for the usual cells that a lemma with a doubled cell lacks."""
    lexemes = asked.filter(pl.col("forms") > 1).unique("lexeme", keep="first", maintain_order=True)
    cells = rows.select("word_class", "slot", "cell_rows").unique("slot")
    usual = cells.filter(2 * pl.col("cell_rows") > pl.col("cell_rows").median().over("word_class"))
    usual = usual.with_columns(cells=pl.len().over("word_class"))
    filled = rows.filter(pl.col("lexeme").is_in(lexemes["lexeme"].implode()))["place"]
    return (
        lexemes.join(usual.unique("word_class").select("word_class", "cells"), on="word_class")
        .filter(3 * pl.col("lemma_rows") >= 2 * pl.col("cells"))
        .select("word_class", "lexeme", "lemma")
        .join(usual.select("word_class", "slot"), on="word_class")
        .filter(~pair("lexeme", "slot").is_in(filled.implode()))
        .sort(pl.len().over("lexeme"), "lexeme", "slot")
        .head(_MOST_EMPTY)
        .with_row_index("row", offset=rows["row"][-1] + 1)
    )
