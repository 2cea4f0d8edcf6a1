"""The rows that the model takes for wrong, each under the rule that tells its story."""

from functools import partial
from typing import NamedTuple

import polars as pl

from morphaudit.schema.frames import among
from morphaudit.text.edits import likeness
from morphaudit.validators.evidence.paradigms import marked
from morphaudit.validators.evidence.table_labels import labels
from morphaudit.validators.model.departures import size
from morphaudit.validators.model.evidence import Examination, examine
from morphaudit.validators.model.scorer import shipped_scorer
from morphaudit.validators.model.stories import Story
from morphaudit.validators.rule import Subject, shared

# About three unplanted rows in a thousand reach the first score. A spell checker that has the
# lemma clears so many that the second is as strict. Other rows down to the second are flagged only
# to make up a share of the data set, so that an audit looks harder as the plain errors are mended.
_FLAGGED, _DOUBTED, _DOUBTED_SHARE = 1.1, -1.15, 0.003
_LONGEST_ROW = 320  # bytes of lemma and form
# A second form beside the expected one may be a free variant, and a copy of another cell that many
# lemmas share may be a minor class's syncretism. Nothing in the file tells, so both stay doubts.
_MAY_BE_GRAMMAR = (
    (pl.col("rival_is_held") & ~(pl.col("moves") & pl.col("is_vacant")))
    | (pl.col("is_twin") & (pl.col("movers") >= 5))
).fill_null(False)


class Judgement(NamedTuple):
    examination: Examination | None
    faults: pl.DataFrame  # the flagged suspects, with `chance`, `story` and `rule`
    chances: pl.DataFrame  # `line` and `chance`, of each other suspect
    chance_of_rest: float


@shared
def judgement(subject: Subject) -> Judgement:
    """Clauses and running text follow their syntax, so only paradigms are judged."""
    scorer, every = shipped_scorer(), marked(subject)
    length = pl.col("lemma").str.len_bytes() + pl.col("form").str.len_bytes()
    rows = every.filter(
        "is_first",
        length <= _LONGEST_ROW,
        ~among("row", labels(subject)["row"]),
        pl.lit(subject.dataset.layout.kind == "paradigms"),
    )
    examination = examine(rows, partial(accepted, subject) if subject.spell_checker else None)
    if examination is None:
        chances = every.clear().select("line", chance=0.0)
        return Judgement(None, chances, chances, scorer.missed)
    scores = scorer.scores(examination.suspects)
    chance, chance_of_rest = scorer.chances(scores, rows.height)
    suspects = examination.suspects.with_columns(
        score=scores, chance=pl.lit(pl.Series(chance)) / (1 + _MAY_BE_GRAMMAR)
    )
    # A repeated row is judged once, and flagged wherever it stands.
    key = ["lexeme", "cell", "form"]
    copies = every.filter(~pl.col("is_first")).select(*key, "line")
    suspects = pl.concat([suspects, suspects.drop("line").join(copies, on=key)], how="diagonal")
    score = pl.col("score")
    has_room = score.rank("max", descending=True) <= _DOUBTED_SHARE * rows.height
    is_doubted = (score >= _DOUBTED) & (has_room | pl.col("lemma_spelt"))
    faults = suspects.filter((score >= _FLAGGED) | is_doubted)
    rule = pl.coalesce(pl.when(test).then(pl.lit(name)) for name, test in rule_tests().items())
    faults = (
        _with_halves(faults)
        .with_columns(scorer.stories(faults))
        .with_columns(rule=rule)
        .sort("line")
    )
    # A fault's chance is that of its finding, which a source may yet lower or refute.
    chances = suspects.filter(~among("line", faults["line"])).select("line", "chance")
    return Judgement(examination, faults, chances, chance_of_rest)


def chances_of_rows(subject: Subject) -> pl.Series:
    """For each of the subject's rows, the chance that it is wrong if it ends with no fault."""
    _, _, chances, chance_of_rest = judgement(subject)
    rest = pl.repeat(chance_of_rest, subject.rows.height, dtype=pl.Float32, eager=True)
    return rest.scatter(chances["line"], chances["chance"])


def accepted(subject: Subject, words: pl.Series) -> pl.Series:
    """Whether the spell checker has each word, less the marks that plain writing leaves out."""
    assert subject.spell_checker
    plain = words.to_frame("word").select(subject.profile.title(pl.col("word")))
    return subject.spell_checker.accepts(plain.to_series())


def _with_halves(faults: pl.DataFrame) -> pl.DataFrame:
    """Cuts each form in two, beside the expected form or else where its beginning recurs."""
    form, rival = pl.col("form"), pl.col("rival")
    first = (
        pl.when(form.str.starts_with(rival))
        .then(rival)
        .when(form.str.ends_with(rival))
        .then(form.str.strip_suffix(rival))
        .otherwise(form.str.head(2) + form.str.slice(2).str.split(form.str.head(2)).list.first())
    )
    halves = faults.select(first=first, second=form.str.strip_prefix(first))
    halves = halves.select(pl.all().str.strip_chars(" -"))
    return faults.hstack(halves).with_columns(halves_alike=likeness(*halves))


def rule_tests() -> dict[str, pl.Expr]:
    """A fault goes under the first rule whose test it meets."""
    story, form, rival, now = pl.col("story"), pl.col("form"), pl.col("rival"), pl.col("now")
    is_moved = (story == Story.CELL) & (pl.col("home_cell") != pl.col("cell"))
    is_added = (pl.col("was") == "") & (pl.col("depth") <= 0)
    in_lemma = pl.col("lemma").str.starts_with(pl.col("before") + pl.col("was"))
    in_lemma &= size("lemma") - size("was") + size("now") >= size("lemma") / 2
    has_only_forms = pl.col("spelt") & ~pl.col("lemma_spelt") & ~pl.col("rival_spelt")
    is_lemmas = (story == Story.LEMMA) | has_only_forms
    return {
        "merged-cells": is_moved & (pl.col("forms") > 1) & ~pl.col("has_home"),
        "wrong-cell": is_moved,
        "rejected-form": rival.is_null() & ~pl.col("spelt"),
        "run-together": (story == Story.GLUED) & pl.col("halves_alike").is_between(0.4, 1, "left"),
        "other-lemma": (story == Story.OTHER_WORD) | rival.is_null(),
        "misspelt-lemma": is_lemmas & in_lemma & (pl.col("shared_share") > 0.5),
        "cut-short": (story == Story.STUMP) & rival.str.contains(form, literal=True),
        "doubled-ending": is_added
        & (pl.col("before").str.ends_with(now) | (pl.col("keeps_lemma") > 0)),
        "missed-change": (story == Story.CLASS) & (pl.col("change_odds") > 5),
        "wrong-class": story == Story.CLASS,
        "damaged-stem": pl.col("depth") > 0,
        "damaged-ending": pl.lit(True),
    }
