"""The safe fixes that a decision may have been meant for, where no finding has taken it over."""

import polars as pl

from morphaudit.curation.decisions.changed_rows import ROW_NOW, WORDS, CurrentRows, cells
from morphaudit.curation.decisions.keys import QUESTION, ROW
from morphaudit.schema.enums import Action
from morphaudit.schema.frames import ADDS, NEW_FIELDS, among
from morphaudit.text.edits import words_near

# The key of a decision's proposal, and that of a safe fix.
HELD_FIXES = pl.Schema({"key": pl.UInt64, "doubtful": pl.UInt64})
_LETTERS_A_SLIP = 5  # respelling changes one letter in so many at most, or one in each word


def fixes_to_hold(
    proposals: pl.DataFrame, successors: pl.DataFrame, safe: pl.DataFrame, rows: CurrentRows
) -> pl.DataFrame:
    """The safe fixes to the field in question, on any row that a proposal's may be."""
    places = pl.concat(
        [
            proposals.filter(~pl.col("gone")).select("row", now="row"),
            successors.select("row", now=ROW_NOW),
        ]
    ).unique()
    safe = safe.with_columns(now=ROW, doubtful="key", question=QUESTION)
    proposals = proposals.with_columns(question=QUESTION)
    pairs = proposals.drop("now").join(places, on="row").join(safe, on="now", suffix="_found")
    is_meant = pl.any_horizontal(
        pl.col("field") == pl.col("field_found"),
        pl.col("question") == pl.col("question_found"),
        *(pl.col(n).is_not_null() & pl.col(f"{n}_found").is_not_null() for n in NEW_FIELDS),
    )
    pairs = pairs.filter(is_meant, pl.col("action_found").eq_missing(Action.ADD) == ADDS)
    vanished = proposals.filter("gone", "own", "opposed", ~pl.col("sure"), ~rows.has_lemma)
    return pl.concat([pairs.select(HELD_FIXES.names()), _nearest(vanished, safe, rows)])


def _nearest(proposals: pl.DataFrame, safe: pl.DataFrame, rows: CurrentRows) -> pl.DataFrame:
    """Where a lemma may have been respelt with its forms: its rule's fixes to like words."""
    words = pl.concat_str(rows.letters(pl.col(WORDS)), separator=" ", ignore_nulls=True)
    proposals, safe = (
        frame.with_columns(words=words, cell=cells(frame, "features"))
        for frame in (proposals, safe.filter(among("rule", proposals["rule"])))
    )
    choices = safe.select("rule", "cell", "words", "key").partition_by("rule", "cell", as_dict=True)
    pairs = []
    for group, part in proposals.group_by("rule", "cell"):
        if (fixes := choices.get(group)) is None:
            continue
        keys = dict(fixes.group_by("words", maintain_order=True).agg("key").iter_rows())
        texts = list(keys)
        for key, text in part.select("key", "words").iter_rows():
            near = words_near(text, texts, most=max(len(WORDS), len(text) // _LETTERS_A_SLIP))
            pairs += [(key, fix) for words, _ in near for fix in keys[words]]
    return pl.DataFrame(pairs, HELD_FIXES, orient="row")
