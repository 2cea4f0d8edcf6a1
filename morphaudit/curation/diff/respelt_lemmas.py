"""Finds the lemmas that were respelt together with their forms, so that no row gives them away."""

import polars as pl

from morphaudit.text.edits import differences, distances
from morphaudit.text.letters import bare_letters, without_marks
from morphaudit.text.scripts import twins_as_one

# Two unrelated lemmas of a language are a slip apart less often than this.
_CHANCE = 1 / 100
_REGULAR_LEMMAS = 3
_LONGEST_LEMMA = 60
_MOST_NEIGHBOURS = 8


def with_respelling(pairs: pl.DataFrame) -> pl.DataFrame:
    """Adds the letters that were `cut` from `old`, and those `put` in their place in `new`."""
    _, went, came, _ = differences(pairs["old"], pairs["new"])
    cut, put = pl.col("cut"), pl.col("put")
    # One letter that is replaced wherever it stands is one edit.
    first_cut, first_put = cut.str.head(1), put.str.head(1)
    throughout = (cut != "") & (cut.str.split(first_cut).list.join(first_put) == put)
    return pairs.with_columns(cut=went, put=came).with_columns(
        cut=pl.when(throughout).then(first_cut).otherwise(cut),
        put=pl.when(throughout).then(first_put).otherwise(put),
    )


def look_alike_lemmas(old: pl.Series, new: pl.Series) -> pl.DataFrame:
    """Lemmas that differ only in case, marks, script or punctuation, the most alike first."""
    lemma = pl.col("lemma")
    keys = (
        twins_as_one(lemma),
        lemma.str.to_lowercase(),
        without_marks(lemma),
        bare_letters(lemma),
    )
    olds, news = (lemmas.unique().to_frame("lemma") for lemmas in (old, new))
    return pl.concat(
        olds.with_columns(key=key)
        .join(news.select(new_lemma=lemma, key=key).unique("key", keep="none"), on="key")
        .filter(pl.col("key") != "")
        .drop("key")
        for key in keys
    )


def lemmas_a_slip_apart(gone: pl.DataFrame, came: pl.DataFrame) -> pl.DataFrame:
    """Lemmas a letter or two apart, whose forms are no further apart than that.

    Takes the rows of the lemmas that only one side has. Different words can be as close, so a pair
    counts only if its edit is a rule of the new spelling, or else is a single slip, and there are
    more such slips than chance would give.
    """
    olds, news = gone["lemma"].unique(), came["lemma"].unique()
    pairs = _remnants(olds, "old").join(_remnants(news, "new"), on="remnant").drop("remnant")
    pairs = pairs.unique()
    pairs = pairs.with_columns(distance=distances(pairs["old"], pairs["new"], swaps=True))
    pairs = _with_like_forms(with_respelling(pairs), gone, came)
    regular = pairs.join(_spelling_rules(pairs, olds), on=["cut", "put"], how="semi").pipe(_nearest)
    others = pairs.join(regular, on="old", how="anti").join(regular, on="new", how="anti")
    others = _nearest(others.filter(distance=1))
    fewer, more = sorted(len(lemmas) - regular.height for lemmas in (olds, news))
    by_chance = more * min(_CHANCE * fewer, 0.5)
    kept = pl.concat([regular, others]) if others.height >= by_chance else regular
    return kept.select(lemma="old", new_lemma="new")


def _remnants(lemmas: pl.Series, name: str) -> pl.DataFrame:
    """Each lemma whole, without a letter or two in one place, and without all of one letter."""
    text, at = pl.col(name), pl.col("at")
    size = text.str.len_chars()
    places = (
        lemmas.to_frame(name)
        .filter(size.is_between(1, _LONGEST_LEMMA))
        .with_columns(at=pl.int_ranges(size))
        .explode("at")
    )
    remnants = (
        *(text.str.head(at) + text.str.slice(at + lost) for lost in range(3)),
        text.str.split(text.str.slice(at, 1)).list.join(""),
    )
    return (
        pl.concat(places.select(name, remnant=remnant) for remnant in remnants)
        .filter(2 * pl.col("remnant").str.len_chars() >= size)
        .unique()
        .filter(pl.len().over("remnant") <= _MOST_NEIGHBOURS)
    )


def _with_like_forms(pairs: pl.DataFrame, gone: pl.DataFrame, came: pl.DataFrame) -> pl.DataFrame:
    """The pairs in which most of the old lemma's forms have a near one in the same cell."""
    olds = gone.select("cell", "form", old="lemma", size=pl.len().over("lemma"))
    news = came.select("cell", new="lemma", new_form="form").filter(
        pl.col("new_form").rank().over("new", "cell") <= _MOST_NEIGHBOURS
    )
    forms = pairs.join(olds, on="old").join(news, on=["new", "cell"])
    # A letter that is respelt may stand in the ending too.
    respelt = pl.col("form").str.split(pl.col("cut")).list.join(pl.col("put")) == pl.col("new_form")
    near = forms.filter(
        respelt | (pl.col("distance") >= distances(forms["form"], forms["new_form"], swaps=True))
    )
    kept = near.group_by(pairs.columns).agg(
        most=2 * pl.struct("cell", "form").n_unique() > pl.col("size").first()
    )
    return kept.filter("most").drop("most")


def _spelling_rules(pairs: pl.DataFrame, lemmas: pl.Series) -> pl.DataFrame:
    """The edits that are made in most of the lemmas that have the letters for them."""
    edits = pairs.group_by("cut", "put").agg(made=pl.col("old").n_unique())
    edits = edits.filter(pl.col("made") >= _REGULAR_LEMMAS)
    could = [lemmas.str.contains(cut, literal=True).sum() for cut in edits["cut"]]
    return edits.filter(2 * pl.col("made") > pl.Series(could, dtype=pl.UInt32))


def _nearest(pairs: pl.DataFrame) -> pl.DataFrame:
    """The pairs whose two lemmas are each nearer to the other than to any third."""
    distance = pl.col("distance")
    best = pairs.filter(distance == distance.min().over(side) for side in ("old", "new"))
    return best.filter(pl.col("old").is_unique(), pl.col("new").is_unique())
