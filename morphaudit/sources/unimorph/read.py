"""Reads a UniMorph file as it is, so that rules can report what a CSV parser would hide."""

import logging
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import polars as pl

from morphaudit.errors import InputError
from morphaudit.schema.dataset import ORDER_NOTES, READING_VERSION, Dataset, Layout
from morphaudit.sources.compression import read_whole
from morphaudit.sources.unimorph.column_order import find_order
from morphaudit.sources.unimorph.first_lines import (
    COMMENT,
    QUOTED_COMMENT,
    ROW_LIKE,
    SECOND_HASH,
    read_head,
)
from morphaudit.sources.unimorph.formats import as_tab_separated
from morphaudit.sources.unimorph.layout import CONLLU
from morphaudit.sources.unimorph.names import dataset_name, language_of
from morphaudit.sources.unimorph.quoting import unquoted_column

MAX_LINE_BYTES = 1 << 16
# For an audit that was stored with no record of how its input was read.
FIRST_READING: Mapping[str, Any] = {"version": 1}
_BLOCK_BYTES = 8 << 20


def read_dataset(path: Path, lang: str | None = None, name: str | None = None) -> Dataset:
    """Raises InputError, naming the cause, for a file that isn't UniMorph."""
    content = read_whole(path)
    dataset = parse_dataset(content, path, lang or language_of(path), name or dataset_name(path))
    if note := ORDER_NOTES.get(dataset.layout.order):
        logging.getLogger("morphaudit").warning("morphaudit: %s: %s", path, note)
    return dataset


def parse_dataset(
    content: bytes,
    path: Path,
    lang: str | None,
    name: str,
    reading: Mapping[str, Any] | None = None,
) -> Dataset:
    """Every line becomes a row, except blank lines, comments, and headings above the data.

    With a data set's `reading`, its `content` is read as it was then, also once it is corrected.
    """
    known = reading or {}
    version, saved_as = known.get("version", READING_VERSION), known.get("saved_as")
    try:
        if not reading:
            content, saved_as = as_tab_separated(content)
        layout, headings = read_head(content, version)
        layout = Layout(**known["layout"]) if "layout" in known else layout
        with ThreadPoolExecutor(min(4, pl.thread_pool_size())) as pool:
            parts = list(pool.map(partial(_rows, content, layout, version), list(_blocks(content))))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    rows = pl.concat([rows for rows, _ in parts], rechunk=False)
    rows = rows.slice(rows["line"].search_sorted(max(headings), "right") if headings else 0)
    if not reading and _may_be_backwards(layout):
        layout = replace(layout, order=find_order(rows))
        if layout.order == "inferred":
            layout = replace(layout, lemma=layout.form, form=layout.lemma)
            rows = rows.with_columns(lemma="form", form="lemma")
    commented_out = {line: text for _, lines in parts for line, text in lines.items()}
    return Dataset(
        name, path, lang, layout, content, rows, headings, commented_out, saved_as, version
    )


def _may_be_backwards(layout: Layout) -> bool:
    is_usual = layout.lemma < layout.form and layout.lemma < layout.features
    return is_usual and layout.kind == "paradigms" and layout.order == "usual"


@cache
def _nulls() -> pl.Series:
    """Even nulls take 16 bytes a row, so the blocks of a file share one column of them."""
    return pl.repeat(None, _BLOCK_BYTES // 16, dtype=pl.String, eager=True)


def _too_long(line: int) -> InputError:
    return InputError(f"line {line} is longer than the limit of {MAX_LINE_BYTES:,} bytes")


def _blocks(content: bytes) -> Iterator[tuple[int, int, int]]:
    """Runs of whole lines, so that only a little of a large file is ever held twice."""
    start, line = len(BOM_UTF8) * content.startswith(BOM_UTF8), 1
    while start < len(content):
        end = start + _BLOCK_BYTES
        if end < len(content) and not (end := content.rfind(b"\n", start, end) + 1):
            raise _too_long(line)
        yield start, end, line
        start, line = end, line + content.count(b"\n", start, end)


def _lines(block: bytes, first_line: int) -> pl.DataFrame:
    text = pl.Series("text", [block.decode(errors="replace")])
    lines = text.str.split("\n").explode().to_frame().with_row_index("line", first_line)
    long = lines.filter(pl.col("text").str.len_bytes() > MAX_LINE_BYTES)
    if long.height:
        raise _too_long(long["line"][0])
    return lines


def _rows(
    content: bytes, layout: Layout, version: int, span: tuple[int, int, int]
) -> tuple[pl.DataFrame, dict[int, str]]:
    """A block's rows, and those that are commented out."""
    start, end, first_line = span
    block = content[start:end]
    lines, text = _lines(block, first_line), pl.col("text")
    is_quoted = layout.quoting != "none"
    is_row = ~text.str.contains(r'^(\s|"")*$') if is_quoted else text.str.contains(r"\S")
    commented_out = {}
    if b"#" in block:
        is_comment = text.str.contains(COMMENT)
        if version > 1:
            row_like = lines.filter(is_comment).filter(text.str.contains(ROW_LIKE))
            is_word = text.str.contains(SECOND_HASH)
            commented_out = dict(row_like.filter(~is_word).iter_rows())
            is_comment &= ~pl.col("line").is_in(row_like.filter(is_word)["line"].implode())
            is_comment |= text.str.contains(QUOTED_COMMENT)
        is_row &= ~is_comment
    if layout == CONLLU:
        # Contractions and elided words repeat what the tokens' own lines say.
        is_row &= ~text.str.contains(r"^\d+[-.]\d+\t")
    if b"\r" in block:
        text = text.str.strip_chars_end("\r")
    width = max(layout.columns.values()) + 1
    cells = lines.filter(is_row).select("line", text.str.splitn("\t", width + 1)).unnest("text")
    fields = {name: pl.col(f"field_{column}") for name, column in layout.columns.items()}
    if is_quoted:
        fields = {name: unquoted_column(field) for name, field in fields.items()}
    if layout.lemma == layout.features:
        both = fields["lemma"].str.extract_groups(r"^(.*?)(?: ([^ ]*))?$").struct
        fields |= {"lemma": both.field("1"), "features": both.field("2")}
    rows = cells.select(
        "line",
        lemma=fields["lemma"],
        form=fields["form"],
        features=fields["features"],
        extra=pl.lit(None, pl.String) if layout == CONLLU else f"field_{width}",
    )
    if rows["extra"].null_count() == rows.height <= len(_nulls()):
        rows = rows.with_columns(extra=_nulls().head(rows.height))
    # Rows of one bundle then point to one copy of it.
    bundles = rows["features"].unique()
    shared = pl.Series(bundles.to_list(), dtype=pl.String)
    features = pl.col("features").replace_strict(bundles, shared, default=None)
    return rows.with_columns(features), commented_out
