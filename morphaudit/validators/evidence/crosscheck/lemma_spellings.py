"""Which of a source's spellings of a lemma each row belongs to."""

import polars as pl

from morphaudit.text.edits import shared_start
from morphaudit.text.letters import marks_of, without_marks
from morphaudit.validators.evidence.crosscheck.comparison import Comparison, comparisons
from morphaudit.validators.rule import Subject, shared

_HEADWORDS_A_LEMMA = 8


@shared
def headwords(subject: Subject) -> pl.DataFrame:
    """A row for each row whose lemma a source has, with the likeliest `headword`.

    `gains`: it is the lemma with more marks. `fits`: the row's form bears them out. `mute`: the
    form has nothing in common with it. `rivalled`: another headword fits as well. `sure`: it is
    Wiktionary's, and fits all of the lemma's rows that are not mute, with no rival in any source.
    """
    found = pl.concat(map(_best, comparisons(subject)))
    found = found.with_columns(
        rivalled=pl.col("rivalled") | (pl.col("headword").n_unique().over("line") > 1)
    )
    settled = pl.col("fits") & ~pl.col("rivalled") & pl.col("authoritative")
    # Mending some of a lemma's rows and not the others would split its paradigm.
    best = found.sort(
        "line", ~pl.col("exact"), ~pl.col("fits"), ~pl.col("authoritative"), maintain_order=True
    )
    return best.unique("line", keep="first", maintain_order=True).with_columns(
        sure=((settled | pl.col("mute")).all() & settled.any()).over("lemma", "pos")
    )


def _best(comparison: Comparison) -> pl.DataFrame:
    said, spelling = comparison.said, comparison.spelling
    # An entry for a form, or a token, may cite its lemma carelessly.
    cited = pl.col("origin").is_in(("form-of", "token"))
    lexemes = (
        said.filter(pl.col("origin") != "token")
        .group_by("paradigm", "theirs")
        .agg(pl.col("page", "sure", "entry").first(), cited=cited.all())
        .with_columns(headword=spelling.as_written(pl.col("theirs")))
        .filter(~pl.col("cited") | pl.col("cited").all().over("paradigm"))
        .sort("entry")
        .filter(pl.int_range(pl.len()).over("paradigm") < _HEADWORDS_A_LEMMA)
    )
    # A row in the wrong cell still shows which lexeme it belongs to.
    entries = pl.concat(each["line", "entry"] for each in (comparison.support, comparison.found))
    support = (
        entries.hstack(said["theirs", "form"][entries["entry"]])
        .join(comparison.rows.select("line", ours=pl.col("form").str.normalize("NFC")), on="line")
        .with_columns(exact=spelling.as_written(pl.col("form")) == pl.col("ours"))
        .group_by("line", "theirs")
        .agg(pl.col("exact").any(), has_form=pl.lit(True))
    )
    pairs = (
        comparison.rows.select(
            "line", "paradigm", "pos", pl.col("lemma", "form").str.normalize("NFC")
        )
        .join(lexemes, on="paradigm")
        .join(support, on=["line", "theirs"], how="left")
        .with_columns(pl.col("exact", "has_form").fill_null(False))
    )
    agreement = _stem_agreement(pairs.filter(~pl.col("exact")), comparison)
    score = pl.sum_horizontal("exact", "has_form")
    leading = pairs.join(agreement, on=["line", "theirs"], how="left").filter(
        score == score.max().over("line")
    )
    gains = _gains(pl.col("lemma"), pl.col("headword"))
    unchanged = pl.col("headword") == pl.col("lemma")
    return (
        leading.with_columns(rivalled=pl.col("headword").n_unique().over("line") > 1)
        .sort("line", ~unchanged, "entry")
        .unique("line", keep="first", maintain_order=True)
        .select(
            *("line", "lemma", "form", "pos", "headword", "page", "exact", "rivalled"),
            gains=gains,
            mute=~pl.col("has_form") & (pl.col("stem") <= 1) & ~pl.col("rivalled"),
            fits=pl.col("exact") | pl.col("stem_agrees"),
            authoritative=pl.lit(comparison.is_wiktionary)
            & pl.col("sure")
            & (~pl.col("cited") | pl.col("exact") | gains),
            source_name=pl.lit(comparison.name),
        )
    )


def _stem_agreement(pairs: pl.DataFrame, comparison: Comparison) -> pl.DataFrame:
    """Whether form and headword are marked alike as far as they share their letters. An ending
    may add a mark to the last of these, and take one from the headword's final letter."""
    bare = pairs.select(comparison.spelling.comparable(pl.col("form", "headword")))
    alike, stem, headword = pl.col("alike"), pl.col("stem"), pl.col("headword")
    letter = headword.str.slice(alike, 1)
    excused = (letter == without_marks(letter)) | (stem == headword.str.len_chars())
    return pairs.with_columns(
        alike=shared_start(pairs["form"], pairs["headword"]),
        stem=shared_start(bare["form"], bare["headword"]),
    ).select("line", "theirs", stem, stem_agrees=(stem > 1) & (alike + excused >= stem))


def _gains(lemma: pl.Expr, headword: pl.Expr) -> pl.Expr:
    ours, theirs = (marks_of(text) for text in (lemma, headword))
    return (theirs.list.len() > ours.list.len()) & (
        ours.list.set_difference(theirs).list.len() == 0
    )
