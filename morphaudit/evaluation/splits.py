"""Training, development and test sets that don't leak into each other."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from morphaudit.errors import InputError
from morphaudit.schema.dataset import Dataset
from morphaudit.schema.frames import with_cells
from morphaudit.text.letters import tidy

PARTS = ("train", "dev", "test")
Unit = Literal["lemma", "form"]


class Overlap(NamedTuple):
    first: Dataset
    second: Dataset
    lemmas: list[str]
    triples: int


def _tidy_rows(dataset: Dataset) -> pl.DataFrame:
    """Rows whose spelling can't hide that two lemmas are one."""
    words = tidy(pl.col("lemma", "form").fill_null(""))
    return with_cells(dataset.rows.with_columns(words, pl.col("features").fill_null("")))


def split(dataset: Dataset, shares: Sequence[float], by: Unit, seed: int) -> pl.DataFrame:
    """Each row's line, lemma and `part`. By form, a cell's variants still stay together."""
    if dataset.layout.kind == "sentences":
        raise InputError(f"{dataset.path} is running text, which can't be split by {by}")
    key = ["lemma"] if by == "lemma" else ["lemma", "cell"]
    rows = _tidy_rows(dataset)
    units = rows.group_by(key).len().sort(key)
    wanted = [(part, share) for part, share in zip(PARTS, shares, strict=True) if share]
    if units.height < len(wanted):
        raise InputError(f"{dataset.path} has too few {by}s ({units.height}) to fill each set")
    # RandomState's stream is frozen, so a seed gives the same sets under every NumPy.
    units = units[np.random.RandomState(seed).permutation(units.height)]
    reached = units["len"].cast(pl.Int64).cum_sum().to_numpy() / rows.height
    parts: list[pl.Series] = []
    start, goal = 0, 0.0
    for number, (part, share) in enumerate(wanted):
        goal += share / sum(shares)
        latest = units.height - (len(wanted) - number - 1)
        end = min(max(int(np.abs(reached - goal).argmin()) + 1, start + 1), latest)
        parts.append(pl.repeat(part, end - start, eager=True))
        start = end
    placed = units.with_columns(part=pl.concat(parts))
    return rows.join(placed, on=key, maintain_order="left").select("line", "lemma", "part")


def overlaps(datasets: Sequence[Dataset]) -> Iterator[Overlap]:
    """What each pair of data sets has in common."""
    tidied = [
        (data, _tidy_rows(data).select("lemma", "form", "cell").unique()) for data in datasets
    ]
    for (first, ours), (second, theirs) in combinations(tidied, 2):
        lemmas = ours.select("lemma").unique().join(theirs, on="lemma", how="semi")
        triples = ours.join(theirs, on=ours.columns, how="semi")
        yield Overlap(first, second, lemmas["lemma"].sort().to_list(), triples.height)
