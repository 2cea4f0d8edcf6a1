"""Reads a UniMorph file as it is, so that rules can report what a CSV parser would hide."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import polars as pl

from morphaudit.errors import InputError
from morphaudit.schema.dataset import Dataset, Layout
from morphaudit.sources.compression import read_whole
from morphaudit.sources.discovery import dataset_name, language_of
from morphaudit.sources.layout import CONLLU, find_layout

MAX_LINE_BYTES = 1 << 16
_BLOCK_BYTES = 8 << 20
_HEAD_BYTES = 1 << 18
_HEAD_LINES = 1000
# `#` and a space, or `#` on a line without three columns: a word may begin with `#` too.
_COMMENT = r"^#( |[^\t]*(\t[^\t]*)?\s*$)"
_NOT_TEXT = {
    rb"\A(\xff\xfe|\xfe\xff|(.\0){4}|(\0.){4})": "the text is UTF-16 or UTF-32; save it as UTF-8",
    rb"\Aversion https://git-lfs": "a Git LFS pointer, not the data; run `git lfs pull`",
    rb"\A\xd0\xcf\x11\xe0": "an Excel workbook; save it as tab-separated text in UTF-8",
    rb"(?s)\A.{257}ustar[ \0]": "a tar archive; unpack it and give the folder",
    rb"(?i)\A\s*<(!doctype|html|\?xml)": "a web page or XML, not the data; get the raw file",
    rb"\A%PDF|\A([^\0]*\0){8}": "a binary file, not text",
    rb"\A[^\n\r]*\r+[^\n\r]+\r[^\n]*\n?\Z": "the lines end in a bare carriage return "
    "(classic Mac); save the file with LF or CRLF line ends",
}


def read_dataset(path: Path, lang: str | None = None, name: str | None = None) -> Dataset:
    """Raises InputError, naming the cause, for a file that isn't UniMorph."""
    content = read_whole(path)
    return parse_dataset(content, path, lang or language_of(path), name or dataset_name(path))


def parse_dataset(content: bytes, path: Path, lang: str | None, name: str) -> Dataset:
    """Every line becomes a row, except blank lines, comments, and headings above the data."""
    try:
        layout, headings = _read_head(content)
        with ThreadPoolExecutor(min(4, pl.thread_pool_size())) as pool:
            parts = pool.map(partial(_rows, content, layout), list(_blocks(content)))
            rows = pl.concat(parts, rechunk=False)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return Dataset(name, path, lang, layout, content, rows.slice(len(headings)), headings)


def _read_head(content: bytes) -> tuple[Layout, dict[int, str]]:
    head = content[:_HEAD_BYTES].removeprefix(BOM_UTF8)
    if not head:
        raise InputError("the file is empty")
    for signature, cause in _NOT_TEXT.items():
        if re.search(signature, head[:4096]):
            raise InputError(cause)
    text = head.decode(errors="replace")
    damaged = text.count("\ufffd")
    if damaged > 3 and 2 * damaged > len(re.findall(r"[^\0-\x7f]", text)):
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        raise InputError(f"the text is not UTF-8 (first at line {line}); save it as UTF-8")
    lines = _lines(head, 1)
    comments = lines.head(10).filter(_is_comment())["text"].to_list()
    lines = lines.select(pl.when(~_is_comment()).then("text").otherwise(pl.lit("")))
    texts = lines.to_series().str.strip_chars_end("\r").to_list()
    filled = [index for index, line in enumerate(texts) if line.strip()][:_HEAD_LINES]
    return find_layout(texts[: filled[-1] + 1] if filled else [], comments)


@cache
def _nulls() -> pl.Series:
    """Even nulls take 16 bytes a row, so the blocks of a file share one column of them."""
    return pl.repeat(None, _BLOCK_BYTES // 16, dtype=pl.String, eager=True)


def _is_comment() -> pl.Expr:
    return pl.col("text").str.contains(_COMMENT)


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


def _rows(content: bytes, layout: Layout, span: tuple[int, int, int]) -> pl.DataFrame:
    start, end, first_line = span
    block = content[start:end]
    lines, text = _lines(block, first_line), pl.col("text")
    is_row = text.str.contains(r"\S")
    if b"#" in block:
        is_row &= ~_is_comment()
    if layout == CONLLU:
        # Contractions and elided words repeat what the tokens' own lines say.
        is_row &= ~text.str.contains(r"^\d+[-.]\d+\t")
    if b"\r" in block:
        text = text.str.strip_chars_end("\r")
    width = max(layout.columns.values()) + 1
    cells = lines.filter(is_row).select("line", text.str.splitn("\t", width + 1)).unnest("text")
    fields = {name: pl.col(f"field_{column}") for name, column in layout.columns.items()}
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
    return rows.with_columns(pl.col("features").replace_strict(bundles, shared, default=None))
