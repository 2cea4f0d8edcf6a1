"""Finds the lemmas that were respelt together with their forms, so that no row gives them away."""

import polars as pl
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from morphaudit.text.edits import shared_end, shared_start
from morphaudit.text.letters import without_marks
from morphaudit.validators.evidence.alphabet import twin_pairs

# Two unrelated lemmas of a language are a slip apart less often than this.
_CHANCE = 1 / 100
_REGULAR_LEMMAS = 3
_LONGEST_LEMMA = 60
_MOST_NEIGHBOURS = 8


def shape(text: pl.Expr) -> pl.Expr:
    """Text in which letters of different scripts that look alike are the same."""
    twins = [*twin_pairs("Latin", 0), *twin_pairs("Latin", 1)]
    latin = dict(reversed(twins))
    # Latin I and l both stand in for the Cyrillic palochka, so they count as one letter too.
    return text.str.replace_many(latin | {twin: latin[letter] for letter, twin in twins})


def bare(text: pl.Expr) -> pl.Expr:
    return without_marks(text).str.to_lowercase().str.replace_all(r"[^\p{L}\p{N}]", "")


def distances(old: pl.Series, new: pl.Series) -> pl.Series:
    """How many letters are added, lost, replaced or swapped between each pair of texts."""
    return pl.Series(cpdist(old.to_list(), new.to_list(), scorer=OSA.distance), dtype=pl.Int64)


def cut_and_put(pairs: pl.DataFrame) -> pl.DataFrame:
    """Adds the letters that were `cut` from `old`, and those `put` in their place in `new`."""
    old, new, start = pl.col("old"), pl.col("new"), pl.col("start")
    cut, put = pl.col("cut"), pl.col("put")
    old_size, new_size = old.str.len_chars().cast(pl.Int64), new.str.len_chars().cast(pl.Int64)
    pairs = pairs.with_columns(
        start=shared_start(pairs["old"], pairs["new"]).cast(pl.Int64),
        end=shared_end(pairs["old"], pairs["new"]).cast(pl.Int64),
    )
    end = pl.min_horizontal("end", old_size - start, new_size - start)
    pairs = pairs.with_columns(
        cut=old.str.slice(start, old_size - start - end),
        put=new.str.slice(start, new_size - start - end),
    )
    # One letter that is replaced wherever it stands is one edit.
    first_cut, first_put = cut.str.head(1), put.str.head(1)
    throughout = (cut != "") & (cut.str.split(first_cut).list.join(first_put) == put)
    return pairs.with_columns(
        cut=pl.when(throughout).then(first_cut).otherwise(cut),
        put=pl.when(throughout).then(first_put).otherwise(put),
    ).drop("start", "end")


def look_alikes(old: pl.Series, new: pl.Series) -> pl.DataFrame:
    """Lemmas that differ only in case, marks, script or punctuation, the most alike first."""
    lemma = pl.col("lemma")
    keys = (shape(lemma), lemma.str.to_lowercase(), without_marks(lemma), bare(lemma))
    olds, news = (lemmas.unique().to_frame("lemma") for lemmas in (old, new))
    return pl.concat(
        olds.with_columns(key=key)
        .join(news.select(new_lemma=lemma, key=key).unique("key", keep="none"), on="key")
        .filter(pl.col("key") != "")
        .drop("key")
        for key in keys
    )


def slips(gone: pl.DataFrame, came: pl.DataFrame) -> pl.DataFrame:
    """Lemmas a letter or two apart, whose forms are no further apart than that.

    Takes the rows of the lemmas that only one side has. Different words can be as close, so a pair
    counts only if its edit is a rule of the new spelling, or else is a single slip, and there are
    more such slips than chance would give.
    """
    olds, news = gone["lemma"].unique(), came["lemma"].unique()
    pairs = _remnants(olds, "old").join(_remnants(news, "new"), on="remnant").drop("remnant")
    pairs = pairs.unique()
    pairs = pairs.with_columns(distance=distances(pairs["old"], pairs["new"]))
    pairs = _with_like_forms(cut_and_put(pairs), gone, came)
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
        respelt | (pl.col("distance") >= distances(forms["form"], forms["new_form"]))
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
