"""The spell checker has the lemma but not this form, and other evidence agrees.

Runs only with `--hunspell`. Dictionaries lack many right forms, so a rejection alone is not
reported. It counts where the dictionary has this cell's form for nearly all other lemmas, and it
accepts a similar form that the lemmas rhyming with this one lead one to expect. With no such form,
a row is reported only if the rest of its paradigm is suspect or the dictionary has almost no gaps.

Wrong:
    desviar | desvia | V;IND;PRS;3;SG

Right:
    desviar | desvía | V;IND;PRS;3;SG
"""

import polars as pl

from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.text.letters import cv_shape, without_marks
from morphaudit.validators.evidence.analogy import expected_forms, rhyming
from morphaudit.validators.evidence.departures import departures, nearest, with_strangeness
from morphaudit.validators.evidence.spell_checker import accepted, cells_of, respellings
from morphaudit.validators.rule import Subject, findings, nothing

_SLIP_RATE = 0.01  # the prior odds that a form with a known lemma is wrong
_LEAST_KNOWN = 0.2
_NEAR = 11
_VARIANT_GAP = 0.01


def find(subject: Subject) -> pl.DataFrame:
    rows = rhyming(subject)
    if subject.spell_checker is None or rows.is_empty():
        return nothing()
    name = subject.spell_checker.name
    known = accepted(subject, rows["lemma"])
    if known.sum() < _LEAST_KNOWN * rows.height:
        return _unsuited(name, rows["lemma"].filter(known).n_unique(), rows["lemma"].n_unique())
    rows = rows.with_columns(known=known, spelt=accepted(subject, rows["form"]))
    rejected = _rejected(rows)
    foretold = _with_suggestion(subject, rows, rejected)
    rejected = rejected.join(foretold, on="place", how="anti")
    respelt = _respelt(subject, rows, rejected)
    rejected = rejected.join(respelt, on="place", how="anti")
    mended = pl.concat([foretold, respelt], how="diagonal").sort("line")
    said = {"category": Category.UNATTRIBUTED, "field": "form", "severity": Severity.WARNING}
    coverage = pl.format(
        "It has the lemma, and this cell's form for {} of {} other lemmas.",
        pl.col("cell_known") - 1 - pl.col("cell_rejected"),
        pl.col("cell_known") - 1,
    )
    return pl.concat(
        [
            findings(
                mended,
                **said,
                cause="suggestion",
                title="The spell checker rejects these forms, and accepts the expected ones.",
                support=f"The {name} dictionary has each lemma, and a form like this one that "
                "follows the lemmas which rhyme with it.",
                against="A dictionary may list only one of two right variants.",
                message=pl.format(
                    "{} is not in the dictionary; the likely form is {}.", "form", "expected"
                ),
                evidence=coverage
                + pl.format(" Compare {} from {}.", "model_form", "model").fill_null(
                    " It accepts the form with a vowel change that other lemmas make."
                ),
                confidence=pl.col("confidence"),
                action=Action.REPLACE,
                new_form=pl.col("expected"),
            ),
            findings(
                _without_suggestion(rejected, foretold),
                **said,
                cause="no suggestion",
                title="The spell checker rejects these forms, though it seldom lacks such a form.",
                support=f"The {name} dictionary has each lemma and others of its forms.",
                against="Dictionaries leave out rare forms, and no likelier form was found.",
                message=pl.format("{} is not in the dictionary.", "form"),
                evidence=coverage,
                confidence=0.55,
            ),
        ]
    )


def _rejected(rows: pl.DataFrame) -> pl.DataFrame:
    """The rejected forms of known lemmas, with `gap`, the chance of that for a right form."""
    spelt, inflected = pl.col("spelt"), pl.col("form") != pl.col("lemma")
    return (
        rows.filter("known")
        .with_columns(
            cell_known=pl.len().over("slot"),
            cell_rejected=(~spelt).sum().over("slot") - 1,
            lemma_spelt=(spelt & inflected).sum().over("lexeme"),
            lemma_rejected=(~spelt).sum().over("lexeme"),
            usual_gap=(~spelt).mean(),
            near=(~spelt).cast(pl.Int32).rolling_sum(_NEAR, min_samples=1, center=True) - 1,
        )
        .filter(~spelt, pl.col("form").str.contains(r"^[\p{L}\p{M} -]+$"))
        .with_columns(
            gap=(pl.col("cell_rejected") + 0.3 + 5 * pl.col("usual_gap"))
            / (pl.col("cell_known") + 5)
        )
        # A dictionary can lack a cell for one class of lemmas only, and those stand side by side.
        .with_columns(
            pl.col("gap").clip(
                pl.when(pl.col("near") >= 3).then(pl.col("near") / _NEAR).otherwise(0)
            )
        )
    )


def _with_suggestion(subject: Subject, rows: pl.DataFrame, rejected: pl.DataFrame) -> pl.DataFrame:
    form, expected, share = pl.col("form"), pl.col("expected"), pl.col("share")
    pairs = rejected.join(expected_forms(rows, rejected, rows["spelt"]), on="place")
    pairs = pairs.with_columns(own=(share * (expected == form)).sum().over("place")).filter(
        share >= 0.05,
        pl.col("lemma").str.len_chars() >= 4,  # the shortest words are the least regular
        expected != form,
        expected != pl.col("lemma"),
        expected.str.count_matches(" ") == form.str.count_matches(" "),
    )
    pairs = _not_variants(pairs.filter(accepted(subject, pairs["expected"])), rows)
    distance = pl.col("distance")
    found = nearest(pairs).filter((distance <= 2) | ((distance == 3) & (share >= 0.9)))
    # A word with another ending may be of another cell. One with the same ending is of this cell,
    # so the dictionary has no gap here, and can only lack a variant.
    is_ambiguous = pl.col("place").is_in(_ambiguous(subject, found).implode())
    same_cell = (
        ~is_ambiguous
        & (pl.col("peers") >= 2)
        & (pl.col("after") + (pl.col("now") == "") >= 2)
        & ~pl.col("lemma").str.contains(" ")
    )
    found = found.with_columns(
        gap=pl.when(same_cell).then(pl.col("gap").clip(upper_bound=_VARIANT_GAP)).otherwise("gap")
    ).filter(pl.col("gap") < 0.3)
    # A right form is rejected by a gap in the dictionary, and an irregular one more often.
    chance_if_right = (pl.col("own") + 0.1) * pl.col("gap")
    odds = (
        _SLIP_RATE
        * share
        / chance_if_right
        / distance
        * pl.when(is_ambiguous).then(0.2).otherwise(1)
        * pl.when(pl.col("strange").is_null()).then(1).otherwise(20)
        # Dictionaries that build forms by rule overlook an accent more often than people add one.
        * pl.when(without_marks(pl.col("now")) == pl.col("was")).then(0.02).otherwise(1)
    )
    return (
        with_strangeness(found, rows)
        # The same departure in many lemmas is a variant that the dictionary leaves out.
        .filter(
            pl.col("lexeme").n_unique().over("was", "now") <= 3 + rows["lexeme"].n_unique() // 5000
        )
        .filter(odds >= 0.5)
        .with_columns(confidence=0.55 + 0.25 * odds / (odds + 10))
    )


def _ambiguous(subject: Subject, found: pl.DataFrame) -> pl.Series:
    """The places of forms made in a known way, whose suggestion may be another cell's form."""
    usual = found.filter(pl.col("peers") >= 2)
    own, suggested = (cells_of(subject, usual, column) for column in ("form", "expected"))
    elsewhere = suggested.drop_nulls("used_in").join(own, on=["place", "used_in"], how="anti")
    return elsewhere["place"]


def _respelt(subject: Subject, rows: pl.DataFrame, rejected: pl.DataFrame) -> pl.DataFrame:
    """The regular forms that lack a vowel change which the language's irregular lemmas make."""
    was, now = pl.col("was"), pl.col("now")
    changes = (
        departures(subject)
        .filter(pl.col("line").is_in(rows.filter("spelt")["line"].implode()))
        .filter(pl.col("distance") <= 2, cv_shape(was + now).str.contains("^V{1,3}$"))
        .group_by(was, now)
        .agg(lemmas=pl.col("lexeme").n_unique())
        .sort("lemmas", was, now, descending=True)
    )
    asked = rejected.filter(
        pl.col("gap") <= 0.1, pl.col("peers") >= 1, pl.col("stem").str.len_chars() >= 5
    ).sort("gap", "place")
    found = asked.join(respellings(subject, asked, changes), on="place")
    # Where several lemmas lack the change in one cell, it is the dictionary that overuses it.
    found = _not_variants(found, rows).filter(pl.col("lexeme").n_unique().over("edit") <= 2)
    return found.with_columns(confidence=0.7)


def _not_variants(found: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """A cell that holds the expected form too is giving this one as its variant."""
    held = rows.select("lexeme", "slot", expected="form")
    return found.join(held, on=held.columns, how="anti")


def _without_suggestion(rejected: pl.DataFrame, mended: pl.DataFrame) -> pl.DataFrame:
    suspect = pl.col("lexeme").is_in(mended["lexeme"].implode()) & (pl.col("gap") <= 0.04)
    lone = (
        (pl.col("usual_gap") <= 0.007) & (pl.col("gap") <= 0.02) & (pl.col("lemma_rejected") == 1)
    )
    return rejected.filter((suspect & (pl.col("lemma_spelt") >= 1)) | lone).sort("line")


def _unsuited(name: str, known: int, lemmas: int) -> pl.DataFrame:
    return findings(
        pl.DataFrame({"line": [None]}),
        cause="unsuited dictionary",
        category=Category.UNATTRIBUTED,
        field="file",
        severity=Severity.INFO,
        title="The spell checker knows too few of the lemmas to judge their forms.",
        message=f"The {name} dictionary has {known:,} of {lemmas:,} lemmas, so it may be of "
        "another language or spelling.",
    )
