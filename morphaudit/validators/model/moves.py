"""Which cell's forms stand in which other cell: the evidence for swaps, shifts and merges."""

import polars as pl

from morphaudit.inflection.paradigms import pair
from morphaudit.inflection.prediction import Predictor

_HOMES = 4  # tried for a row, of each kind
_ROW = ("row", "lexeme", "slot")


def with_homes(
    asked: pl.DataFrame, rows: pl.DataFrame, expected: pl.DataFrame, predictor: Predictor
) -> pl.DataFrame:
    """Adds `home`, the other cell that each form best fits, and the evidence that it has moved.

    `expected` has each `chance` of a `form` in a `lexeme`'s `slot`.
    """
    affixes = (
        pl.col("add_start").str.head(2).hash(1)
        ^ pl.col("form").str.tail(3).hash(2)
        ^ pl.col("word_class")
    )
    asked = asked.with_columns(affixes=affixes)
    by_edit = _rates(rows, asked, pl.col("edit"), "edit")
    by_affixes = _rates(rows, asked, affixes, "affixes")
    theirs = rows.filter(pl.col("lexeme").is_in(asked["lexeme"].implode()))
    words = pl.concat(
        [
            theirs.select("lexeme", "form", home="slot", chance="regularity"),
            expected.select("lexeme", "form", home="slot", chance="chance"),
        ],
        how="vertical_relaxed",
    )
    words = words.group_by("lexeme", "form", "home").agg(pl.col("chance").max())
    tried = pl.concat(
        asked.join(_likeliest(table, key, rate), on=key).select(*_ROW, "home")
        for table, key, rate in (
            (by_edit, ["edit"], "rate"),
            (by_affixes, ["affixes"], "rate"),
            (words, ["lexeme", "form"], "chance"),
        )
    )
    held = theirs.group_by("lexeme", home="slot").agg(home_regularity=pl.col("regularity").max())
    twins = theirs.select(pl.col("place") ^ pl.col("form").hash()).to_series()
    is_twin = (pair("lexeme", "home") ^ pl.col("form").hash()).is_in(twins.implode())
    tried = (
        tried.filter(pl.col("home") != pl.col("slot"))
        .unique(["row", "home"])
        .join(asked.select("row", "lemma", "form", "edit", "affixes", "own"), on="row")
        .join(words.rename({"chance": "home_word"}), on=["lexeme", "form", "home"], how="left")
        .join(by_affixes.rename({"rate": "home_affixes"}), on=["affixes", "home"], how="left")
        .join(held, on=["lexeme", "home"], how="left")
    )
    from_lemma = predictor.chance_from_lemma(tried.select("lemma", "edit", slot="home"))
    tried = tried.hstack(from_lemma.select(pl.all().name.prefix("home_"))).with_columns(
        home_fit=pl.max_horizontal("home_chance", "home_word", pl.col("home_affixes") / 2),
        is_twin=pl.when(pl.col("home_regularity").is_not_null()).then(is_twin),
    )
    fit, own = pl.col("home_fit"), pl.col("own")
    is_free = 1 - pl.col("home_regularity").fill_null(0.2) * ~pl.col("is_twin").fill_null(False)
    votes = (fit > own).sum().over("slot", "home")
    best = (
        tried.sort((fit * (0.3 + is_free) * (1 + votes).sqrt()).round(4), "home", descending=True)
        .unique("row", keep="first")
        .select("row", "home", "is_twin", pl.col("^home_.*$"))
    )
    own_affixes = by_affixes.select("affixes", slot="home", own_affixes="rate")
    asked = asked.join(best, on="row", how="left", maintain_order="left")
    asked = asked.join(own_affixes, on=["affixes", "slot"], how="left", maintain_order="left")
    asked = _with_company(asked.with_columns(moves=(fit > 1.5 * own).fill_null(False)))
    # A cell that is split by construction is several slots, and a lemma fills only one of them.
    cells = theirs.select(pl.col("cell").hash() ^ pl.col("lexeme")).to_series()
    known = rows.select("slot", "cell").unique("slot")
    cell = pl.col("home").replace_strict(known["slot"], known["cell"], default=None)
    return asked.with_columns(
        home_cell=cell, has_home=(cell.hash() ^ pl.col("lexeme")).is_in(cells.implode())
    )


def _rates(rows: pl.DataFrame, asked: pl.DataFrame, marker: pl.Expr, name: str) -> pl.DataFrame:
    """The share of each cell's rows that have each of the asked rows' markers."""
    return (
        rows.lazy()
        .select(marker.alias(name), "cell_rows", home="slot")
        .filter(pl.col(name).is_in(asked[name].implode()))
        .group_by(name, "home")
        .agg(rate=(pl.len() - 1) / (pl.col("cell_rows").first() + 2))
        .filter(pl.col("rate") > 0)
        .collect()
    )


def _likeliest(table: pl.DataFrame, key: list[str], rate: str) -> pl.DataFrame:
    ranked = table.sort(rate, "home", descending=True)
    return ranked.filter(pl.int_range(pl.len()).over(key) < _HOMES)


def _with_company(asked: pl.DataFrame) -> pl.DataFrame:
    """How many lemmas make the same move, and whether it is part of a chain.

    A minor inflection class also borrows another cell's ending, but that cell keeps its own form.
    In a swap or a shift it has moved too, and in a merger the lemma lacks it.
    """
    moving = asked.filter("moves")
    asked = asked.with_columns(
        is_chained=pair("lexeme", "home").is_in(moving["place"].implode()),
        is_vacant=pl.col("is_twin").is_null(),
    )
    table = (
        asked.filter("moves")
        .group_by("slot", "home")
        .agg(
            pl.col("is_chained", "is_vacant", "is_twin", "home_fit", "own", "other_regularity")
            .cast(pl.Float64)
            .mean()
            .round(4)
            .name.prefix("move_"),
            move_variants=(pl.col("forms") > 1).mean(),
            movers=pl.len(),
            move_share=pl.len() / pl.col("cell_rows").first(),
        )
    )
    movers = pl.col("movers")
    back = table.select(slot="home", home="slot", back="movers")
    onward = table.group_by(home="slot").agg(onward=movers.max())
    table = (
        table.join(back, on=["slot", "home"], how="left")
        .join(onward, on="home", how="left")
        .with_columns((pl.col("onward", "back").fill_null(0) / movers).name.prefix("move_"))
        .drop("onward", "back")
    )
    moves = pl.col("moves")
    return asked.join(table, on=["slot", "home"], how="left", maintain_order="left").with_columns(
        lemma_moves=moves.sum().over("lexeme") - moves,
        lemma_chains=(moves & pl.col("is_chained")).sum().over("lexeme"),
    )
