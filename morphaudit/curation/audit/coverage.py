"""What a data set covers: its tags, its paradigms, and how much of running text."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import polars as pl

from morphaudit.schema import bundle
from morphaudit.schema.compatibility import all_values, compatible
from morphaudit.schema.dataset import Dataset, Source
from morphaudit.schema.frames import FIELDS, by_distinct
from morphaudit.schema.inventory import dimension, standard
from morphaudit.schema.profile import load_profile
from morphaudit.schema.tokens import tags

_MOST_MISSING = 15
_PACKED_OBJECTS = ("ARGAC", "ARGAB", "ARGDA", "ARGBE", "ARGIO")
_NO_OBJECTS = ("NOM", "ERG", "PSS")
_PERSONS = ("1", "2", "3", "4")


def coverage(dataset: Dataset, sources: Sequence[Source] = ()) -> dict[str, Any]:
    rows = dataset.rows.select(FIELDS).drop_nulls()
    bundles = rows["features"].unique().to_list()
    written = {tag for text in bundles for tag in tags(text)}
    spellings: dict[str, list[str]] = defaultdict(list)
    dimensions: dict[str, set[str]] = defaultdict(set)
    for tag in sorted(written):
        if name := dimension(tag):
            spellings[standard(tag)].append(tag)
            dimensions[name].add(standard(tag))
    verbal = (text for text in bundles if bundle.word_class(text) in ("V", "AUX", None))
    several_words = rows["form"].str.contains(r"\S \S").mean()
    treebanks = [source.attestations for source in sources if source.kind == "treebank"]
    return {
        "dimensions": {name: sorted(used) for name, used in sorted(dimensions.items())},
        "spellings": dict(spellings),
        "paradigms": _paradigms(rows) if dataset.layout.kind != "sentences" else [],
        "multi_word": round(several_words, 4) if isinstance(several_words, float) else 0,
        "negation": "NEG" in spellings,
        "questions": bool({"INT", "Q"} & {standard(tag) for tag in written}),
        "object_agreement": any(_has_object(bundle.cell(text)) for text in verbal),
        "treebank": _of_tokens(rows, pl.concat(treebanks), dataset.lang) if treebanks else None,
    }


def _paradigms(rows: pl.DataFrame) -> list[dict[str, Any]]:
    """By word class: the cells in use, and how many of them a lemma has."""
    bundles = rows["features"].unique()
    cells = pl.DataFrame(
        {
            "features": bundles,
            "pos": by_distinct(bundles, bundle.word_class).fill_null("none").cast(pl.Categorical),
            "cell": by_distinct(bundles, bundle.cell).rank("dense"),
        }
    )
    sizes = (
        rows.lazy()
        .select(pl.col("lemma").hash(), "features")
        .join(cells.lazy(), on="features")
        .group_by("pos", "lemma")
        .agg(size=pl.col("cell").n_unique())
        .group_by("pos")
        .agg(lemmas=pl.len(), median_size=pl.col("size").median(), mean=pl.col("size").mean())
        .join(cells.lazy().group_by("pos").agg(cells=pl.col("cell").n_unique()), on="pos")
        .with_columns(
            pl.col("pos").cast(pl.String), completeness=(pl.col("mean") / pl.col("cells")).round(4)
        )
    )
    return sizes.drop("mean").sort("lemmas", "pos", descending=[True, False]).collect().to_dicts()


def _of_tokens(rows: pl.DataFrame, tokens: pl.DataFrame, lang: str | None) -> dict[str, Any]:
    """How a treebank's inflecting words fare. Running text has no macrons or stress marks."""
    plain = load_profile(lang).title(pl.col("lemma", "form")).str.to_lowercase()
    tokens = tokens.with_row_index().with_columns(plain)
    bundles = rows["features"].unique().to_list()
    ours = rows.with_columns(plain).join(tokens.select("lemma"), on="lemma", how="semi")
    pairs = tokens.join(ours, on=["lemma", "form"], suffix="_ours")
    distinct = pairs.select("features", "features_ours").unique()
    agreeing = distinct.filter(
        pl.Series([_agree(*pair) for pair in distinct.iter_rows()], dtype=pl.Boolean)
    )
    agreed = pairs.join(agreeing, on=agreeing.columns, how="semi")
    unmatched = tokens.filter(~pl.col("index").is_in(agreed["index"].implode()))
    absent = (
        (text, count)
        for text, count in _commonest(unmatched, "features")[: 10 * _MOST_MISSING]
        if not any(_agree(text, own) for own in bundles)
    )
    return {
        "tokens": tokens["count"].sum(),
        "covered": pairs.unique("index")["count"].sum(),
        "agreeing": agreed.unique("index")["count"].sum(),
        "missing_cells": [list(entry) for entry in absent][:_MOST_MISSING],
        "missing_lemmas": [
            list(entry)
            for entry in _commonest(tokens.join(ours, on="lemma", how="anti"), "lemma")[
                :_MOST_MISSING
            ]
        ],
    }


def _commonest(tokens: pl.DataFrame, column: str) -> list[tuple[Any, ...]]:
    counts = tokens.group_by(column).agg(pl.col("count").sum())
    return counts.sort("count", column, descending=[True, False]).rows()


def _agree(first: str, second: str) -> bool:
    return compatible(all_values(first), all_values(second))


def _has_object(cell: str) -> bool:
    """Whether a packed tag, or a layer with a person, is no subject's or possessor's."""
    layers = (slot for level in bundle.levels(cell) for slot in level if slot.children)
    return any(tag.startswith(_PACKED_OBJECTS) for tag in tags(cell)) or any(
        child.text in _PERSONS
        for slot in layers
        if not slot.text.startswith(_NO_OBJECTS)
        for child in slot.children
    )
