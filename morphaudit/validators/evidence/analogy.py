"""The form that a row would have if it inflected like the lemmas that rhyme with it."""

import numpy as np
import polars as pl

from morphaudit.text.edits import EDIT
from morphaudit.validators.evidence.paradigms import marked, pair
from morphaudit.validators.rule import Subject, shared

IS_ODD = pl.col("peers") <= 1

_REACH = 10  # neighbours on each side
_LONGEST_RHYME = 5
_LONGEST_WORD = 80


@shared
def rhyming(subject: Subject) -> pl.DataFrame:
    """`paradigms.marked` as a rhyming dictionary: by slot, then by the lemma read backwards.

    Here `place` is the row's index, `lexeme` is its lemma's rank in any word class, and `edit` is
    particular to its slot. `peers` counts the other lemmas that make that edit there.
    """
    rows = marked(subject).drop("row", "place", "word_class", "is_first", "forms")
    if subject.dataset.layout.kind != "paradigms":
        rows = rows.clear()  # clauses and running text follow their syntax, not their rhymes
    lemmas = rows["lemma"].unique()
    lemmas = lemmas.gather(lemmas.str.reverse().arg_sort())
    return (
        rows.lazy()
        .filter(
            pl.col("lemma").str.len_bytes() + pl.col("form").str.len_bytes() <= 4 * _LONGEST_WORD
        )
        .with_columns(
            pl.col("pos").fill_null(""),
            lexeme=pl.col("lemma").cast(pl.Enum(lemmas)).to_physical().cast(pl.UInt32),
            edit=pl.col("edit") ^ pl.col("slot"),
        )
        .sort(pair("slot", "lexeme"), maintain_order=True)
        .with_columns(peers=pl.len().over("edit") - pl.len().over("edit", "lexeme"))
        .with_row_index("place")
        .collect()
    )


@shared
def word_classes(subject: Subject) -> pl.DataFrame:
    """Each `pos` with its `lemmas`, its share of odd rows, and whether it is `prefixing`."""
    return (
        rhyming(subject)
        .group_by("pos")
        .agg(
            lemmas=pl.col("lexeme").n_unique(),
            class_odd_share=IS_ODD.mean(),
            prefixing=(pl.col("add_start") != "").mean() > 0.1,
        )
    )


def expected_forms(
    rows: pl.DataFrame, asked: pl.DataFrame, trusted: pl.Series | None = None
) -> pl.DataFrame:
    """What the nearest other lemmas in `rows`, from `rhyming`, suggest for each of `asked`.

    Only `trusted` rows vote, if that mask is given.
    A row a suggestion, the likeliest first: `place`, `expected`, its `share` of the vote, its
    `voters` and all `heard`; `stem_start` and `stem_end`, between which it copies the lemma; and
    the nearest voter: `model`, `model_form`, `model_cut`, `model_add`, and its letters of `rhyme`.
    """
    steps = np.r_[-_REACH:0, 1 : _REACH + 1]
    own = np.repeat(asked["place"].to_numpy().astype(np.int64), len(steps))
    other = own + np.tile(steps, asked.height)
    inside = (other >= 0) & (other < rows.height)
    own, other = own[inside], other[inside]
    slot, lexeme = rows["slot"].to_numpy(), rows["lexeme"].to_numpy()
    usable = (slot[own] == slot[other]) & (lexeme[own] != lexeme[other])
    if trusted is not None:
        usable &= trusted.to_numpy()[other]
    own, other = own[usable], other[usable]

    lemma, model = pl.col("lemma"), pl.col("model")
    pairs = rows.select("place", "lemma")[own].hstack(
        rows.select("edit", model="lemma", model_place="place")[other]
    )
    rhyme = pl.sum_horizontal(
        model.str.ends_with(lemma.str.tail(size)) for size in range(1, _LONGEST_RHYME + 1)
    )
    edits: pl.DataFrame = (
        pairs.lazy()
        .select("place", "edit", "model_place", rhyme=rhyme)
        .group_by("place", "edit")
        .agg(
            pl.col("rhyme").max(),
            weight=(3 ** pl.col("rhyme").cast(pl.Int64)).sum(),
            voters=pl.len(),
            nearest=(pl.col("rhyme").cast(pl.Int64) * rows.height + pl.col("model_place")).max(),
        )
        .collect()
    )
    edits = edits.hstack(rows.select("lemma")[edits["place"]]).hstack(
        rows.select(*EDIT, model="lemma", model_form="form", model_peers="peers")[
            edits["nearest"] % max(rows.height, 1)
        ]
    )
    stem, weight, voters = pl.col("stem"), pl.col("weight"), pl.col("voters")
    return (
        edits.lazy()
        .with_columns(heard=voters.sum().over("place"))
        .filter(lemma.str.starts_with(pl.col("cut_start")))
        .with_columns(stem=lemma.str.strip_prefix(pl.col("cut_start")))
        .filter(stem.str.ends_with(pl.col("cut_end")), stem != pl.col("cut_end"))
        .with_columns(stem.str.strip_suffix(pl.col("cut_end")))
        .with_columns(
            expected=pl.concat_str("add_start", stem, "add_end"),
            stem_start=pl.col("add_start").str.len_chars().cast(pl.Int64),
        )
        .with_columns(stem_end=pl.col("stem_start") + stem.str.len_chars())
        .sort("place", "nearest", descending=[False, True])
        .group_by("place", "expected", maintain_order=True)
        .agg(
            pl.col("weight", "voters").sum(),
            pl.col(
                "heard", "model", "model_form", "model_peers", "rhyme", "stem_start", "stem_end"
            ).first(),
            model_cut=pl.col("cut_end").first(),
            model_add=pl.col("add_end").first(),
        )
        .with_columns(share=weight / weight.sum().over("place"))
        .sort("place", "weight", descending=[False, True], maintain_order=True)
        .drop("weight")
        .collect()
    )
