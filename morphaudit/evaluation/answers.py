"""Finds a system's answer to each item, and how far it is from the gold's."""

from typing import NamedTuple

import polars as pl

from morphaudit.errors import InputError
from morphaudit.evaluation.gold import Gold, comparable
from morphaudit.text.edits import distances, shared_start
from morphaudit.text.letters import without_marks

_QUESTION = ("lemma", "cell")


class Answers(NamedTuple):
    """`scored` has a row an item. `corrected_distance` is null where the item is left out."""

    scored: pl.DataFrame
    unmatched: pl.DataFrame  # problem, line, lemma, form, features


def score(gold: Gold, system: str, predictions: pl.DataFrame) -> Answers:
    predicted = _lemmas_first(comparable(predictions, gold.cell), gold.items["lemma"])
    answers = _joined(gold.items, predicted)
    if answers["prediction"].is_null().all():
        lemma, features = gold.items.select("lemma", "features").row(0)
        raise InputError(
            f"{system}: no prediction has the lemma and features of a gold row, such as "
            f"“{lemma}” with {features}; are the files of one language and test set?"
        )
    answers = answers.with_columns(
        restored=_with_lemmas_marks(answers),
        distance=_distances(answers["prediction"], answers["gold"]),
    )
    nearest = gold.accepted.join(
        answers.select("item", "restored"), on="item", maintain_order="left"
    )
    nearest = (
        nearest.select(
            "item",
            "basis",
            corrected_gold="answer",
            corrected_distance=_distances(nearest["restored"], nearest["answer"]),
        )
        .sort("corrected_distance", maintain_order=True)
        .unique("item", keep="first")
    )
    scored = answers.join(nearest, on="item", how="left", maintain_order="left")
    return Answers(scored, _unmatched(answers, predicted))


def _lemmas_first(rows: pl.DataFrame, lemmas: pl.Series) -> pl.DataFrame:
    """The gold tells a file's lemmas from its forms better than the file itself can."""
    known = rows.select(pl.col("lemma", "form").is_in(lemmas.unique().implode()).sum())
    in_lemmas, in_forms = known.row(0)
    return rows.with_columns(lemma="form", form="lemma") if in_forms > in_lemmas else rows


def _joined(items: pl.DataFrame, predicted: pl.DataFrame) -> pl.DataFrame:
    """Adds `prediction` and its `source_line`. Of repeated predictions, the last counts."""
    given = predicted.select(*_QUESTION, "features", prediction="form", source_line="line")
    last = given.unique(_QUESTION, keep="last").drop("features")
    joined = items.join(last, on=_QUESTION, how="left", maintain_order="left")
    repeated = items.filter(pl.struct(_QUESTION).is_duplicated())
    return joined.update(_paired(repeated, given), on="item") if repeated.height else joined


def _paired(repeated: pl.DataFrame, given: pl.DataFrame) -> pl.DataFrame:
    """Where the gold asks a question several times, each prediction answers one of them."""
    given = given.join(repeated.group_by(_QUESTION).len(), on=_QUESTION, maintain_order="left")
    given = given.filter(
        pl.col("source_line").rank(descending=True).over(_QUESTION) <= pl.col("len")
    )
    given, pairs = given.with_columns(gold="prediction"), []
    for alike in (["features", "gold"], ["features"], ["gold"], []):
        key = [*_QUESTION, *alike]
        turn = pl.int_range(pl.len()).over(key).alias("turn")
        found = repeated.with_columns(turn).join(given.with_columns(turn), on=[*key, "turn"])
        pairs.append(found.select("item", "prediction", "source_line"))
        repeated = repeated.join(found, on="item", how="anti", maintain_order="left")
        given = given.join(found, on="source_line", how="anti", maintain_order="left")
    return pl.concat(pairs)


def _unmatched(answers: pl.DataFrame, predicted: pl.DataFrame) -> pl.DataFrame:
    missing = answers.filter(pl.col("prediction").is_null())
    unused = predicted.join(answers, left_on="line", right_on="source_line", how="anti").sort(
        "line"
    )
    asked = answers.select("lemma", "cell", problem=pl.lit("repeated")).unique()
    unused = unused.join(asked, on=["lemma", "cell"], how="left", maintain_order="left")
    return pl.concat(
        [
            missing.select(
                pl.lit("missing").alias("problem"),
                "line",
                "lemma",
                form="gold",
                features="features",
            ),
            unused.select(
                pl.col("problem").fill_null("extra"), "line", "lemma", "form", "features"
            ),
        ]
    )


def _with_lemmas_marks(answers: pl.DataFrame) -> pl.Series:
    """Each prediction, with the gold's marks in the stem where the lemma should have shown them."""
    prediction, gold = pl.col("prediction"), pl.col("gold")
    rows = answers.with_row_index("row").filter(
        pl.col("marked_lemma").is_not_null(), prediction != gold
    )
    bare = rows.select(without_marks(gold), without_marks(prediction))
    if rows.is_empty():
        return answers["prediction"]
    stem = pl.min_horizontal(shared_start(rows["marked_lemma"], rows["gold"]), shared_start(*bare))
    # A mark that is a character of its own would shift the letters after it.
    is_in_step = without_marks(gold.str.head(stem)) == without_marks(prediction.str.head(stem))
    restored = pl.when(is_in_step).then(gold.str.head(stem) + prediction.str.slice(stem))
    texts = rows.select(restored.otherwise(prediction)).to_series()
    return answers["prediction"].clone().scatter(rows["row"], texts)


def _distances(predictions: pl.Series, answers: pl.Series) -> pl.Series:
    """A missing prediction counts as empty."""
    given = predictions.fill_null("")
    wrong = (given != answers).arg_true()
    found = distances(given[wrong], answers[wrong]).cast(pl.UInt32)
    return pl.zeros(len(given), pl.UInt32, eager=True).scatter(wrong, found)
