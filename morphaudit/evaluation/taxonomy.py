"""Sorts errors by the taxonomy of Gorman et al. (2019): target, silly, allomorphy, spelling."""

from collections.abc import Iterator

import polars as pl

from morphaudit.evaluation.allomorphy import misapplication
from morphaudit.evaluation.orthography import Orthography
from morphaudit.inflection.attested_edits import AttestedEdits
from morphaudit.schema.enums import TARGET_CATEGORIES, Category
from morphaudit.system.progress import progress
from morphaudit.text.words import SEPARATORS

CATEGORIES = ("target", "silly", "allomorphy", "spelling")
# In the paper's order, which has free variation first.
TARGET_KINDS = tuple(dict.fromkeys((Category.FREE_VARIATION, *TARGET_CATEGORIES)))
EXAMPLE = ("example_lemma", "example_form", "example_features")
EVIDENCE_ROWS = 100_000  # of a word class
LONGEST_FORM = 200
MOST_WORDS = 20

_QUESTION = ("pos", "cell", "known_lemma", "gold", "restored")
_CLASSIFICATION = ("category", "subcategory", "explanation", *EXAMPLE)


def classify(errors: pl.DataFrame, evidence: pl.DataFrame) -> pl.DataFrame:
    """Classifies the wrong rows of `Answers.scored`. `evidence` is like `Gold.sound`."""
    is_right = pl.col("corrected_distance").eq_missing(0)
    is_unmarked = pl.col("restored").eq_missing(pl.col("gold"))
    unmarked = pl.format(
        "The lemma is given without its marks, so nothing showed the system those of “{}”.",
        "marked_lemma",
    )
    errors = errors.with_columns(
        pl.col("pos").fill_null(""),
        known_lemma=pl.coalesce("marked_lemma", "lemma"),
        target=pl.coalesce(
            "fault",
            pl.when(is_unmarked).then(pl.lit(Category.EXTRACTION)),
            pl.when(is_right).then(pl.lit(Category.FREE_VARIATION)),
        ),
        reason=pl.coalesce("reason", pl.when(is_unmarked).then(unmarked), "basis"),
    )
    is_target = pl.col("target").is_not_null()
    questions = errors.filter(~is_target).select(_QUESTION).unique(maintain_order=True)
    classified = pl.DataFrame(
        list(_classifications(questions, evidence.with_columns(pl.col("pos").fill_null("")))),
        schema=dict.fromkeys((*_QUESTION, *_CLASSIFICATION), pl.String),
        orient="row",
    )
    errors = errors.join(classified, on=_QUESTION, how="left", maintain_order="left")
    return errors.with_columns(
        category=pl.when(is_target).then(pl.lit("target")).otherwise("category"),
        subcategory=pl.when(is_target).then("target").otherwise("subcategory"),
        explanation=pl.when(is_target).then("reason").otherwise("explanation"),
    )


def _is_analysable(text: pl.Expr) -> pl.Expr:
    words = text.str.count_matches(f"{SEPARATORS}+")
    return text.str.len_chars().is_between(1, LONGEST_FORM) & (words < MOST_WORDS)


def _classifications(
    questions: pl.DataFrame, evidence: pl.DataFrame
) -> Iterator[tuple[str | None, ...]]:
    evidence = evidence.filter(pl.all_horizontal(_is_analysable(pl.col("lemma", "form"))))
    lemmas = evidence["lemma"].unique()
    analysable = pl.all_horizontal(_is_analysable(pl.col("known_lemma", "gold", "restored")))
    for question in questions.filter(~analysable).iter_rows():
        kind, reason = ("too-long", "Too long to analyse.") if question[-1] else ("empty", "Empty.")
        yield *question, "silly", kind, reason, None, None, None
    with progress("Classifying errors", questions.height) as advance:
        for (pos,), asked in questions.filter(analysable).group_by("pos"):
            attested = AttestedEdits(_sample(evidence.filter(pl.col("pos") == pos)))
            orthography = Orthography(attested, lemmas)
            for question in asked.iter_rows():
                yield *question, *_classification(attested, orthography, *question[1:])
                advance(1)


def _sample(rows: pl.DataFrame) -> pl.DataFrame:
    """Spread evenly over cells and endings, whatever order the rows came in."""
    rows = rows.sort("cell", pl.col("lemma").str.reverse(), "form", "features")
    rows = rows.unique(["cell", "lemma", "form"], keep="first", maintain_order=True)
    return rows.gather_every(max(-(-rows.height // EVIDENCE_ROWS), 1))


def _classification(
    attested: AttestedEdits,
    orthography: Orthography,
    cell: str,
    lemma: str,
    gold: str,
    prediction: str,
) -> tuple[str | None, ...]:
    # A form that is right but for its spelling misapplies no edit, and is not bizarre either.
    if slip := orthography.misspelling(lemma, gold, prediction):
        return "spelling", slip.kind, slip.reason, None, None, None
    if found := misapplication(attested, lemma, cell, gold, prediction):
        model, form, features = found.example
        reason = f"Follows {model} → {form} ({features}): {found.edit}."
        return "allomorphy", found.kind, reason, model, form, features
    return "silly", "unattested", "No attested edit gives this form.", None, None, None
