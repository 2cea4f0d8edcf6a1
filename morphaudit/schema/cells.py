"""A file's bundles taken together: which of them are the same cell, and their parts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations

import polars as pl

from morphaudit.schema import bundle, tokens
from morphaudit.schema.frames import by_distinct
from morphaudit.schema.inventory import PARTS_OF_SPEECH

# What this many lemmas show is the file's way, and no accident.
SYSTEMATIC_LEMMAS = 2


def told_apart(rows: pl.DataFrame, merged: dict[str, str]) -> dict[str, bool]:
    """Of the bundles that `merged` maps to one value, those that the rows keep apart, each with
    whether they do so systematically.

    They do where several lemmas have both, and mostly with different forms. One such lemma keeps
    them apart too, if no other has either bundle.
    """
    uses = Counter(merged.values())
    shared = {text: key for text, key in merged.items() if uses[key] > 1}
    if not shared:
        return {}
    features, forms = pl.col("features"), pl.col("forms")
    differs = forms.explode().n_unique() > forms.list.len().max()  # no one bundle has them all
    least = pl.col("lemmas").clip(upper_bound=SYSTEMATIC_LEMMAS)
    apart = (
        rows.lazy()
        .filter(features.is_in(list(shared)))
        .group_by("lemma", "features")
        .agg(forms=pl.col("form").str.strip_chars().hash().unique())
        .group_by("lemma", key=features.replace_strict(shared))
        .agg(differs=differs, bundles=pl.len())
        .group_by("key")
        .agg(differing=pl.col("differs").sum(), both=(pl.col("bundles") > 1).sum(), lemmas=pl.len())
        .filter(pl.col("differing") >= least, 2 * pl.col("differing") > pl.col("both"))
        .collect()
    )
    keys = dict(apart.select("key", pl.col("differing") >= SYSTEMATIC_LEMMAS).iter_rows())
    return {text: keys[key] for text, key in shared.items() if key in keys}


def ordered_cells(*files: pl.DataFrame) -> frozenset[str]:
    """The cells that some file splits by how it writes them, as `CAUS;PASS` and `PASS;CAUS`.

    Where the order of just two tags does so, it does in every cell that has them.
    """
    split: set[str] = set()
    for rows in files:
        cells = {text: bundle.cell(text) for text in rows["features"].unique().drop_nulls()}
        apart = told_apart(rows, cells)
        split |= {cells[text] for text, is_systematic in apart.items() if is_systematic}
        # For each cell, which tag has stood before which. The part of speech may stand anywhere.
        orders = defaultdict[str, set[tuple[str, str]]](set)
        for text in apart:
            tags = (tag for tag in tokens.tags(text) if tag not in PARTS_OF_SPEECH)
            orders[cells[text]] |= set(combinations(tags, 2))
        swapped = {
            cell: {frozenset(pair) for pair in seen if pair[::-1] in seen and pair[0] != pair[1]}
            for cell, seen in orders.items()
        }
        split |= {cell for cell, pairs in swapped.items() if pairs}
        for pair in {min(pairs) for pairs in swapped.values() if len(pairs) == 1}:
            split |= {cell for text, cell in cells.items() if pair <= set(tokens.tags(text))}
    return frozenset(split)


def cells_in(*files: pl.DataFrame) -> Callable[[str], str]:
    """Gives a bundle's cell, where each way of writing one of the `ordered_cells` is a cell."""
    split = ordered_cells(*files)

    def cell_of(text: str) -> str:
        cell = bundle.cell(text)
        return "".join(text.split()) if cell in split else cell

    return cell_of


def split_bundles(bundles: pl.Series, split: Callable[[str], Sequence[str]]) -> pl.Series:
    """A list for each bundle, such as its `tokens.slot_texts`. Each distinct one is split once."""
    # polars is slow to take lists from Python, so the parts pass as lines of one text.
    return by_distinct(bundles, lambda text: "\n".join(split(text))).str.extract_all(r"[^\n]+")
