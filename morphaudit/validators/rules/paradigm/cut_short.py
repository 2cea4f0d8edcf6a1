"""The form breaks off inside the stem.

It is the start of its lemma and no more, in a cell where other lemmas keep their stem and add an
ending. Text that was split at the wrong place leaves such a stump. In a phrase, any of its words
may be the one that is cut.

Wrong:
    perpetuar | perpe | V;IND;PRS;2;SG

Right:
    perpetuar | perpetúas | V;IND;PRS;2;SG
"""

import polars as pl

from morphaudit.schema.enums import Category, Severity
from morphaudit.validators.evidence.analogy import expected_forms, rhyming
from morphaudit.validators.evidence.departures import FEWEST_IN_CELL, slips
from morphaudit.validators.rule import Subject, findings

_MOST_BARE = 0.03  # a cell with more bare stems than this is marked by dropping an ending
_MOST_ASKED = 5000
_IS_BARE = (pl.col("add_end") == "") & (pl.col("cut_end") != "") & (pl.col("cut_start") == "")
_WORDING = {
    "cause": "stump",
    "title": "Forms break off inside their lemma's stem.",
    "support": "Nearly all other lemmas keep their stem in these cells.",
    "against": "A very irregular word can have a form that is shorter than its stem.",
}


def find(subject: Subject) -> pl.DataFrame:
    rows = rhyming(subject)
    cells = rows.group_by("slot").agg(bare=_IS_BARE.sum(), cell_rows=pl.len())
    cells = cells.filter(
        pl.col("cell_rows") >= FEWEST_IN_CELL,
        pl.col("bare") <= 1 + _MOST_BARE * pl.col("cell_rows"),
    )
    shorter = pl.col("form").str.len_bytes() < pl.col("lemma").str.len_bytes()
    is_phrase = pl.col("lemma").str.contains(" ", literal=True)
    asked = (
        rows.filter(_IS_BARE | shorter, pl.col("peers") <= 3)
        .filter(pl.col("lemma").str.len_chars() >= 6)
        .join(cells, on="slot", maintain_order="left")
    )
    evidence = pl.format("{} of this cell's {} forms are a bare stem.", "bare", "cell_rows")
    return pl.concat(
        [
            _in_words(subject, asked.filter(_IS_BARE, ~is_phrase).head(_MOST_ASKED), evidence),
            _in_phrases(rows, asked.filter(is_phrase), evidence),
        ]
    )


def _in_words(subject: Subject, asked: pl.DataFrame, evidence: pl.Expr) -> pl.DataFrame:
    size = pl.col("form").str.len_chars().cast(pl.Int64)
    lost_stem, lost = pl.col("stem_end") - size, pl.col("expected").str.len_chars() - size
    is_stump = (
        pl.col("expected").str.starts_with(pl.col("form"))
        & (lost_stem > 0)
        & ((lost_stem >= 3) | (lost >= 5))
    )
    rows = rhyming(subject)
    # A minor class may give up a long ending, and leave the stem bare in one of its cells.
    endings = (
        rows.filter(pl.col("cut_end").is_in(asked["cut_end"].implode()), ~_IS_BARE)
        .group_by("pos", "cut_end")
        .agg(lemmas=pl.col("lexeme").n_unique())
        .filter(pl.col("lemmas") >= 3, pl.col("cut_end").str.len_chars() >= 3)
    )
    asked = asked.join(endings, on=["pos", "cut_end"], how="anti")
    expected = expected_forms(rows, asked, rows.select(~_IS_BARE).to_series())
    found = (
        asked.join(expected, on="place", maintain_order="right")
        .filter(is_stump)
        .filter(pl.col("share").sum().over("place") >= 0.8)
        .unique("place", keep="first")
    )
    return slips(
        found.with_columns(confidence=0.85),
        subject,
        evidence,
        may_be_word=True,  # a stump is often some other word
        **_WORDING,
        message=pl.format(
            "{} breaks off inside {}; the likely form is {}.", "form", "lemma", "expected"
        ),
    )


def _in_phrases(rows: pl.DataFrame, asked: pl.DataFrame, evidence: pl.Expr) -> pl.DataFrame:
    """How a phrase inflects can't be told from its rhymes, so no form is suggested."""
    # A word that ends many phrases is a particle, beside which the rest inflects as usual.
    last = pl.col("lemma").str.extract(r" (\S+)$")
    lemmas = rows.select(pl.col("lemma").gather(pl.col("lexeme").arg_unique()))
    particles = lemmas.group_by(last).len().filter(pl.col("len") > 3)["lemma"]
    words = asked.filter(~last.is_in(particles.implode())).select(
        "place", pl.col("lemma", "form").str.split(" ")
    )
    stumps = (
        words.filter(pl.col("lemma").list.len() == pl.col("form").list.len())
        .explode("lemma", "form")
        .group_by("place")
        .agg(is_cut=pl.col("lemma").str.starts_with(pl.col("form")).all())
        .filter("is_cut")
    )
    return findings(
        asked.join(stumps, on="place").sort("line"),
        category=Category.UNATTRIBUTED,
        field="form",
        severity=Severity.WARNING,
        **_WORDING,
        message=pl.format("{} is {} with the end of a word cut off.", "form", "lemma"),
        evidence=evidence,
        confidence=0.75,
    )
