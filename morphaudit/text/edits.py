"""How two words differ.

- `difference` takes off the start and the end that they share, and gives what lies between.
- `align` finds their stem, wherever it stands, and gives the edit around it.
- `templates` finds their root, whose consonants need not stand together.
- `distances` counts the letters that differ, and `letter_by_letter` shows which they are.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import polars as pl
from rapidfuzz.distance import OSA, Indel, LCSseq, Levenshtein, Postfix, Prefix
from rapidfuzz.process import cpdist, extract

from morphaudit.text.letters import is_vowel, split_letters

EDIT = ("cut_start", "add_start", "cut_end", "add_end")


class Difference(NamedTuple):
    """Two words as `before + old + after` and `before + new + after`.

    A shared letter that could go with either end goes with the start: `hug` in hug, hugg.
    """

    before: str
    old: str
    new: str
    after: str


def difference(old: str, new: str) -> Difference:
    start = Prefix.similarity(old, new)
    end = min(Postfix.similarity(old, new), len(old) - start, len(new) - start)
    old_end, new_end = len(old) - end, len(new) - end
    return Difference(old[:start], old[start:old_end], new[start:new_end], old[old_end:])


def differences(olds: pl.Series, news: pl.Series) -> pl.DataFrame:
    """The `difference` of each pair, with a column for each of its fields."""
    old, new, start = pl.col("old"), pl.col("new"), pl.col("start")
    old_rest, new_rest = old.str.len_chars() - start, new.str.len_chars() - start
    end = pl.min_horizontal("end", old_rest, new_rest)
    shared = {"start": shared_start(olds, news), "end": _pairwise(Postfix.similarity, olds, news)}
    return pl.DataFrame({"old": olds, "new": news, **shared}).select(
        before=old.str.head(start),
        old=old.str.slice(start, old_rest - end),
        new=new.str.slice(start, new_rest - end),
        after=old.str.slice(start + old_rest - end),
    )


def shared_start(left: pl.Series, right: pl.Series) -> pl.Series:
    """For each pair, how many characters the two words begin with in common."""
    return _pairwise(Prefix.similarity, left, right).cast(pl.Int64)


def align(lemmas: pl.Series, forms: pl.Series) -> pl.DataFrame:
    """Splits each pair around `stem`, the first longest stretch that the two have in common.

    The lemma is `cut_start + stem + cut_end`, and the form is `add_start + stem + add_end`.
    Where they share nothing, the whole of each is at the end.
    """
    from morphaudit.text.code_points import longest_shared  # `check` seldom needs NumPy

    start, size = longest_shared(lemmas, forms)
    lemma, form, stem = pl.col("lemma"), pl.col("form"), pl.col("stem")
    pairs = pl.DataFrame({"lemma": lemmas, "form": forms, "start": start, "size": size})
    around = form.str.splitn(stem, 2).struct.rename_fields(["before", "after"])
    return (
        pairs.lazy()
        .with_columns(stem=lemma.str.slice("start", "size"))
        .with_columns(around.struct.unnest())
        .select(
            stem,
            cut_start=lemma.str.head("start"),
            cut_end=lemma.str.slice(pl.col("start") + pl.col("size")),
            add_start=pl.when(stem != "").then("before").otherwise(pl.lit("")),
            add_end=pl.when(stem != "").then("after").otherwise(form),
        )
        .collect()
    )


def templates(lemma: str, form: str) -> tuple[str, str]:
    """Both words with a blank for each consonant that they share: (katab, yiktob) as in _a_a_."""
    old, new = list(lemma), list(form)
    consonants = [[at for at, c in enumerate(word) if not is_vowel(c)] for word in (old, new)]
    left, right = (
        [word[at] for at in ats] for word, ats in zip((old, new), consonants, strict=True)
    )
    for block in LCSseq.editops(left, right).as_matching_blocks():
        for step in range(block.size):
            old[consonants[0][block.a + step]] = new[consonants[1][block.b + step]] = "_"
    return "".join(old), "".join(new)


def distances(left: pl.Series, right: pl.Series, *, swaps: bool = False) -> pl.Series:
    """For each pair, how many characters are added, lost or replaced.

    With `swaps`, two neighbours that change places count once, as one slip of the pen.
    """
    return _pairwise(_distance(swaps), left, right).cast(pl.Int64)


def words_near(
    word: str, others: Sequence[str], most: int, *, swaps: bool = False
) -> list[tuple[str, int]]:
    """Those of `others` that are at `most` so far from the word, each with its distance."""
    near = extract(word, others, scorer=_distance(swaps), score_cutoff=most, limit=None)
    return [(other, int(distance)) for other, distance, _ in near]


def likeness(left: pl.Series, right: pl.Series) -> pl.Series:
    """For each pair, the share of their characters that both words have, in the same order."""
    return _pairwise(Indel.normalized_similarity, left, right)


def letter_by_letter(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Both texts in matching pieces, which are the same or else show an edit of least distance.

    No letter is parted from its marks.
    """
    left, right = split_letters(old), split_letters(new)
    for _, start, end, new_start, new_end in Levenshtein.opcodes(left, right).as_list():
        yield "".join(left[start:end]), "".join(right[new_start:new_end])


def _distance(swaps: bool) -> Callable[..., int]:
    return OSA.distance if swaps else Levenshtein.distance


def _pairwise(scorer: Callable[..., Any], left: pl.Series, right: pl.Series) -> pl.Series:
    return pl.Series(cpdist(left.to_list(), right.to_list(), scorer=scorer))
