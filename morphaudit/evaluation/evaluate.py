"""An evaluation from start to end, on frames."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from morphaudit import __version__
from morphaudit.curation.audit.result import Audit
from morphaudit.evaluation.answers import score
from morphaudit.evaluation.bootstrap import LEVEL, estimate
from morphaudit.evaluation.gold import MEANING, Gold, comparable, corrected_gold
from morphaudit.evaluation.suggestions import suggest
from morphaudit.evaluation.taxonomy import CATEGORIES, EXAMPLE, TARGET_KINDS, classify
from morphaudit.schema.profile import load_profile

FORMAT = "morphaudit-evaluation"
FORMAT_VERSION = 1

_ROW = ("line", "lemma", "features", "gold")
_RIGHT, _CORRECTED_RIGHT = pl.col("distance") == 0, pl.col("corrected_distance") == 0


@dataclass(frozen=True)
class Evaluation:
    """What `evaluate` found. docs/evaluate.md describes the frames' columns."""

    summary: dict[str, Any]  # the test set, and its figures across systems
    scores: pl.DataFrame  # a row a system
    comparisons: pl.DataFrame = field(repr=False)  # a row a pair of systems
    errors: pl.DataFrame = field(repr=False)  # a row a system's wrong prediction
    corrections: pl.DataFrame = field(repr=False)  # a row an item whose gold is at fault
    unmatched: pl.DataFrame = field(repr=False)  # a row a missing, extra or repeated prediction
    suggestions: pl.DataFrame = field(repr=False)  # frames.FINDINGS

    @property
    def ranking_changes(self) -> bool:
        """Whether corrected gold swaps any two systems, or makes or breaks a tie."""
        return self.comparisons["order_changes"].any()


def evaluate_rows(
    rows: pl.DataFrame,
    predictions: Mapping[str, pl.DataFrame],
    audit: Audit,
    train: Sequence[pl.DataFrame],
    resamples: int,
    seed: int,
) -> Evaluation:
    """`rows` is the gold, made `comparable`. `train` is further evidence of what is attested."""
    gold = corrected_gold(rows, audit)
    evidence = gold.sound
    if train:
        audited = comparable(audit.dataset.rows)
        unseen = comparable(pl.concat(train)).join(audited, on=MEANING, how="anti")
        evidence = pl.concat([evidence, unseen.drop("line")])
    answers = {name: score(gold, name, given) for name, given in predictions.items()}
    scored = _stacked({name: found.scored for name, found in answers.items()})
    unmatched = _stacked({name: found.unmatched for name, found in answers.items()})
    errors = classify(scored.filter(~_RIGHT, pl.col("prediction").is_not_null()), evidence)
    scores, comparisons, unit = estimate({n: a.scored for n, a in answers.items()}, resamples, seed)
    backers = scored.group_by("item").agg(backers=_RIGHT.sum())
    corrections = _corrections(gold, backers)
    targets = errors.filter(pl.col("category") == "target").unique("item", keep="first")
    faults = dict(targets["subcategory"].value_counts().iter_rows())
    wrong = errors.group_by("item").len()
    lang = audit.dataset.lang
    summary = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "morphaudit": __version__,
        "lang": lang,
        "language": load_profile(lang).name if lang else None,
        "items": gold.items.height,
        "corrected_items": gold.accepted["item"].n_unique(),
        "changed_items": _changed_items(gold),
        "faulty_items": corrections.height,
        "unmarked_items": gold.items["marked_lemma"].count(),
        "unaudited_rows": gold.unaudited,
        "evidence_rows": evidence.height,
        "sources": [source.name for source in audit.sources]
        + list(filter(None, [audit.spell_checker])),
        "sourced_items": audit.covers(gold.items["lemma"], *audit.sources)
        if audit.sources
        else None,
        "word_classes": gold.items["pos"].drop_nulls().unique().sort().to_list(),
        "overlap": (wrong["len"] == len(answers)).mean() if len(answers) > 1 else None,
        "target_errors": dict.fromkeys(map(str, TARGET_KINDS), 0) | faults,
        "bootstrap": {"resamples": resamples, "seed": seed, "unit": unit, "level": LEVEL},
    }
    shown = ("prediction", "distance", "corrected_gold", "category", "subcategory", "explanation")
    return Evaluation(
        summary,
        scores.join(_counts(scored, errors, unmatched), on="system", maintain_order="left"),
        _with_overlap(comparisons, errors),
        errors.select("system", *_ROW, *shown, "rule", *EXAMPLE, accepted=_CORRECTED_RIGHT),
        corrections,
        unmatched,
        suggest(errors, backers, len(answers), audit),
    )


def _stacked(frames: Mapping[str, pl.DataFrame]) -> pl.DataFrame:
    named = (rows.select(pl.lit(name).alias("system"), pl.all()) for name, rows in frames.items())
    return pl.concat(named)


def _changed_items(gold: Gold) -> int:
    """The items that are left out, or take any other answer than the gold's."""
    items = gold.items.join(gold.accepted, on="item", how="left")
    differs = pl.col("answer").ne_missing(pl.col("gold")) | pl.col("marked_lemma").is_not_null()
    return items.filter(differs)["item"].n_unique()


def _corrections(gold: Gold, backers: pl.DataFrame) -> pl.DataFrame:
    answers = gold.accepted.unique("item", keep="first").select("item", corrected_gold="answer")
    return (
        gold.items.drop_nulls("fault")
        .join(answers, on="item", how="left", maintain_order="left")
        .join(backers, on="item", maintain_order="left")
        .select(
            *_ROW,
            "corrected_gold",
            "rule",
            subcategory="fault",
            explanation="reason",
            repeated_by="backers",
        )
    )


def _counts(scored: pl.DataFrame, errors: pl.DataFrame, unmatched: pl.DataFrame) -> pl.DataFrame:
    def each(column: str, values: tuple[str, ...]) -> list[pl.Expr]:
        return [(pl.col(column) == value).sum().alias(value.replace("-", "_")) for value in values]

    counts = scored.group_by("system").agg(
        correct=_RIGHT.sum(),
        corrected_correct=_CORRECTED_RIGHT.sum(),
        gained=(~_RIGHT & _CORRECTED_RIGHT).sum(),
        lost=(_RIGHT & ~_CORRECTED_RIGHT).sum(),
    )
    kinds = errors.group_by("system").agg(
        pl.len().alias("errors"), *each("category", CATEGORIES), *each("subcategory", TARGET_KINDS)
    )
    strays = unmatched.group_by("system").agg(each("problem", ("missing", "extra", "repeated")))
    for more in (kinds, strays):
        counts = counts.join(more, on="system", how="left")
    return counts.fill_null(0)


def _with_overlap(comparisons: pl.DataFrame, errors: pl.DataFrame) -> pl.DataFrame:
    """Of the items that either system gets wrong, the share that both do."""
    wrong = {name: set(items) for name, items in errors.group_by("system").agg("item").iter_rows()}
    pairs = (
        (wrong.get(system, set()), wrong.get(other, set()))
        for system, other in comparisons.select("system", "other").iter_rows()
    )
    shares = [len(a & b) / len(a | b) if a or b else None for a, b in pairs]
    return comparisons.with_columns(overlap=pl.Series(shares, dtype=pl.Float64))
