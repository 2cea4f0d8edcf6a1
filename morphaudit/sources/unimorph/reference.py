"""Reads another file in UniMorph's format, such as another release, as attestations."""

from pathlib import Path

import polars as pl

from morphaudit.errors import InputError
from morphaudit.schema.dataset import Source
from morphaudit.schema.frames import ATTESTATIONS, FIELDS, conform
from morphaudit.schema.profile import Profile
from morphaudit.sources.unimorph.read import read_dataset


def read_reference(path: Path, profile: Profile) -> Source:
    """Rows that lack a field are counted and left out; auditing the reference would name them."""
    if path.is_dir():
        raise InputError(f"{path}: a reference is one file in UniMorph's format, not a folder")
    dataset = read_dataset(path, profile.iso)
    if dataset.layout.kind == "sentences":
        raise InputError(f"{path}: this is running text, so give it as --treebank")
    rows = dataset.rows
    whole = rows.with_columns(pl.col(FIELDS).str.strip_chars()).filter(
        pl.col(name) != "" for name in FIELDS
    )
    attestations = whole.with_columns(
        source=pl.lit("reference"),
        where=pl.format("{}:{}", pl.lit(path.name), "line"),
        origin=pl.lit("row"),
        count=1,
    )
    coverage = {"rows": rows.height, "rows_used": whole.height}
    return Source(path.name, "reference", conform(attestations, ATTESTATIONS), coverage)
