"""Which of a file's bundles are the same cell."""

from collections import Counter, defaultdict
from itertools import combinations

import polars as pl

from morphaudit.schema import bundle

# What this many lemmas show is the file's way, and no accident.
SYSTEMATIC_LEMMAS = 2


def told_apart(rows: pl.DataFrame, merged: dict[str, str]) -> set[str]:
    """Of the bundles that `merged` maps to one value, those that the rows keep apart.

    They are kept apart where several lemmas have both, and mostly with different forms.
    """
    uses = Counter(merged.values())
    shared = {text: key for text, key in merged.items() if uses[key] > 1}
    if not shared:
        return set()
    features, differs = pl.col("features"), pl.col("forms").n_unique() > 1
    apart = (
        rows.lazy()
        .filter(features.is_in(list(shared)))
        .group_by("lemma", "features")
        .agg(forms=pl.col("form").str.strip_chars().hash().unique().sum())
        .group_by("lemma", key=features.replace_strict(shared))
        .agg(differs=differs, bundles=pl.len())
        .filter(pl.col("bundles") > 1)
        .group_by("key")
        .agg(differing=pl.col("differs").sum(), both=pl.len())
        .filter(pl.col("differing") >= SYSTEMATIC_LEMMAS, 2 * pl.col("differing") > pl.col("both"))
        .collect()
    )
    keys = set(apart["key"])
    return {text for text, key in shared.items() if key in keys}


def ordered_cells(*files: pl.DataFrame) -> frozenset[str]:
    """The cells that some file splits by how it writes them, as `CAUS;PASS` and `PASS;CAUS`.

    Where the order of just two tags does so, it does in every cell that has them.
    """
    split: set[str] = set()
    for rows in files:
        cells = {text: bundle.cell(text) for text in rows["features"].unique().drop_nulls()}
        orders = defaultdict[str, set[tuple[str, str]]](
            set
        )  # for each cell, which tag has stood before which
        for text in told_apart(rows, cells):
            orders[cells[text]] |= set(combinations(bundle.TAG.findall(text), 2))
        split |= orders.keys()
        swapped = ({pair for pair in seen if pair[::-1] in seen} for seen in orders.values())
        for pair in {frozenset(min(pairs)) for pairs in swapped if len(pairs) == 2}:
            split |= {cell for text, cell in cells.items() if pair <= set(bundle.TAG.findall(text))}
    return frozenset(split)


def cell_among(split: frozenset[str], text: str) -> str:
    """A bundle's cell, where each way of writing one of the `ordered_cells` is a cell."""
    cell = bundle.cell(text)
    return "".join(text.split()) if cell in split else cell
