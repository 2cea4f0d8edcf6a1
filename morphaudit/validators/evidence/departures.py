"""Forms that no other lemma's form is built like, and where they leave the expected form."""

import polars as pl

from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.text.edits import differences, distances
from morphaudit.validators.evidence.analogy import IS_ODD, expected_forms, rhyming
from morphaudit.validators.evidence.spell_checker import accepted
from morphaudit.validators.rule import Subject, findings, shared

FEWEST_IN_CELL = 12
_MOST_ODD = 0.35  # in a cell with more odd forms than this, nothing can be expected


@shared
def departures(subject: Subject) -> pl.DataFrame:
    """The odd rows of `rhyming`, each with the nearest of its `expected_forms` and `compared`.

    `odd_share` is the share of odd rows in the cell.
    """
    rows = rhyming(subject)
    asked = (
        rows.lazy()
        .with_columns(odd_share=IS_ODD.mean().over("slot"), cell_rows=pl.len().over("slot"))
        .filter(IS_ODD, pl.col("odd_share") <= _MOST_ODD, pl.col("cell_rows") >= FEWEST_IN_CELL)
        .sort("odd_share", "place")
        .head(5000 + rows.height // 20)
        .collect()
    )
    expected = pl.concat(
        [expected_forms(rows, asked), _with_start_mended(rows, asked)], how="diagonal_relaxed"
    )
    found = nearest(asked.join(expected, on="place"))
    return found.filter(pl.col("distance") > 0)


def _with_start_mended(rows: pl.DataFrame, asked: pl.DataFrame) -> pl.DataFrame:
    """Expects the lemma's start before an ending that the cell knows, though no rhyme takes it."""
    ending = pl.col("form").str.tail(3)
    starts = asked.filter(pl.col("cut_start") != "", pl.col("add_start") != "")
    near = distances(starts["cut_start"], starts["add_start"], swaps=True) == 1
    starts = starts.filter(near).with_columns(ending=ending)
    models = (
        rows.lazy()
        .filter(pl.col("slot").is_in(starts["slot"].implode()), pl.col("peers") >= 3)
        .filter(pl.col("cut_start") == "", pl.col("add_start") == "")
        .select("slot", ending=ending, model="lemma", model_form="form")
        .unique(["slot", "ending"], keep="first")
        .collect()
    )
    stem = pl.col("cut_start") + pl.col("stem")
    return starts.join(models, on=["slot", "ending"]).select(
        "place",
        "model",
        "model_form",
        expected=stem + pl.col("add_end"),
        share=0.0,
        stem_start=0,
        stem_end=stem.str.len_chars(),
        model_cut="cut_end",
    )


def nearest(pairs: pl.DataFrame) -> pl.DataFrame:
    """For each place the expected form that is nearest to `form`, and how the two differ.

    `distance` counts the slips of the pen between them. After `at` shared letters, the expected
    form has `was` where the form has `now`, and then `depth` more letters of the stem.
    """
    pairs = (
        pairs.with_columns(distance=distances(pairs["form"], pairs["expected"], swaps=True))
        .sort("place", "distance", -pl.col("share"), "expected")
        .unique("place", keep="first", maintain_order=True)
    )
    before, was, now, after = differences(pairs["expected"], pairs["form"])
    at, after = (shared.str.len_chars().cast(pl.Int64) for shared in (before, after))
    return pairs.with_columns(at=at, after=after, was=was, now=now).with_columns(
        depth=pl.col("stem_end") - pl.col("at") - pl.col("was").str.len_chars()
    )


def with_strangeness(found: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `strange`: three letters where the form departs that no other lemma's words have."""
    if found.is_empty():
        return found.with_columns(strange=pl.lit(None, pl.String))
    padded = pl.concat_str(pl.lit("  "), "form", pl.lit("  "))
    runs = (
        found.select(
            "place",
            "lexeme",
            "form",
            start=pl.int_ranges("at", pl.col("at") + pl.col("now").str.len_chars() + 2),
        )
        .explode("start")
        .with_columns(run=padded.str.slice("start", 3))
        .filter(~pl.col("run").str.contains("  "))
    )
    words = rows.select("lexeme", "form")
    if words.height > 60_000:
        words = words.sample(60_000, seed=0)
    words = pl.concat([words, rows.select("lexeme", form="lemma").unique("lexeme")])
    seen = (
        words.select(
            "lexeme", run=padded.str.extract_many(runs["run"].unique().to_list(), overlapping=True)
        )
        .explode("run")
        .group_by("run")
        .agg(first=pl.col("lexeme").min(), last=pl.col("lexeme").max())
    )
    own = (pl.col("first") == pl.col("lexeme")) & (pl.col("last") == pl.col("lexeme"))
    strange = (
        runs.join(seen, on="run", how="left")
        .filter(own.fill_null(True))
        .group_by("place")
        .agg(strange=pl.col("run").min())
    )
    return found.join(strange, on="place", how="left", maintain_order="left")


def slips(
    found: pl.DataFrame,
    subject: Subject,
    evidence: pl.Expr,
    may_be_word: bool = False,
    **columns: pl.Expr | str,
) -> pl.DataFrame:
    """Claims that suggest `expected` for `form`, at the `confidence` that `found` has.

    A spell checker clears a form that it accepts, unless the fault `may_be_word` all the same.
    Where it accepts the suggestion alone, it bears that out.
    """
    confidence = pl.col("confidence")
    evidence = pl.concat_str(
        evidence, pl.format("Compare {} from {}.", "model_form", "model"), separator=" "
    )
    if spell_checker := subject.spell_checker:
        is_word = accepted(subject, found["form"])
        found = found.with_columns(confirmed=accepted(subject, found["expected"]) & ~is_word)
        found = found if may_be_word else found.filter(~is_word)
        note = pl.lit(f" The {spell_checker.name} dictionary has the suggestion but not the form.")
        evidence += pl.when("confirmed").then(note).otherwise(pl.lit(""))
        confidence = pl.when("confirmed").then(1 - (1 - confidence) / 5).otherwise(confidence)
    return findings(
        found.sort("line"),
        category=Category.UNATTRIBUTED,
        field="form",
        severity=Severity.WARNING,
        evidence=evidence,
        confidence=confidence,
        action=Action.REPLACE,
        new_form=pl.col("expected"),
        **columns,
    )
