"""Makes the changes in the file's own bytes, so that all else stays exactly as it was."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from heapq import merge
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Any

import numpy as np
import polars as pl

from morphaudit.schema.dataset import Dataset
from morphaudit.schema.enums import Change
from morphaudit.schema.frames import FIELDS, NEW_FIELDS
from morphaudit.sources.unimorph.quoting import unquoted_bytes

_CONTEXT_LINES = 3
_SCAN_BYTES = 1 << 26
_BATCH_LINES = 100_000


class Rewrite:
    """With `unquote`, a file that a program has quoted throughout loses its quotes too."""

    def __init__(self, dataset: Dataset, changes: pl.DataFrame, unquote: bool = False) -> None:
        self._content = dataset.content
        self._layout = dataset.layout
        self._saved_as = dataset.saved_as
        # Only the fields that differ are written, so that a damaged byte in another survives.
        differing = (
            pl.when((pl.col("change") == Change.ADD) | pl.col(new).ne_missing(pl.col(old))).then(
                new
            )
            for old, new in zip(FIELDS, NEW_FIELDS, strict=True)
        )
        records: Iterator[tuple[Any, ...]]
        records = changes.select("line", "change", "new_text", *differing).iter_rows()
        if unquote and self._layout.quoting == "all":
            self._layout = replace(self._layout, quoting="none")
            every = ((line, "unquote", None) for line in range(1, len(self._ends)))
            records = merge(every, records, key=itemgetter(0))
        rewritten = self._rewritten(records)
        batches = iter(lambda: list(islice(rewritten, _BATCH_LINES)), [])
        self._after = pl.concat(
            pl.DataFrame(batch, {"line": pl.Int64, "text": pl.Binary}, orient="row")
            for batch in chain([[]], batches)
        )

    @cached_property
    def _ends(self) -> memoryview:
        """The offset at which each line ends, after a 0 for the start of the file."""
        data = np.frombuffer(self._content, np.uint8)
        ends = [
            np.flatnonzero(data[start : start + _SCAN_BYTES] == ord("\n")) + start + 1
            for start in range(0, len(data), _SCAN_BYTES)
        ]
        if not self._content.endswith(b"\n"):
            ends.append(np.array([len(data)]))
        return np.concatenate([np.array([0]), *ends]).data

    def _lines(self, first: int, last: int) -> bytes:
        return self._content[self._ends[first - 1] : self._ends[last]]

    def _rewritten(self, records: Iterator[tuple[Any, ...]]) -> Iterator[tuple[int, bytes]]:
        """Each changed line's number, and the lines that take its place."""
        usual_end = (
            b"\r\n" if self._content.endswith(b"\r", 0, self._content.find(b"\n")) else b"\n"
        )
        for line, changes in groupby(records, itemgetter(0)):
            raw = self._lines(line, line)
            body = raw.rstrip(b"\r\n")
            line_end = raw[len(body) :]
            bom = BOM_UTF8 if line == 1 and body.startswith(BOM_UTF8) else b""
            kept, added = [body[len(bom) :]], []
            for _, change, text, *values in changes:
                if change == Change.ADD:
                    added.append(self._with_fields(b"", values))
                elif change == Change.REPLACE:
                    kept = [self._with_fields(text.encode() if text else kept[0], values)]
                elif change == "unquote":
                    kept = [unquoted_bytes(kept[0])]
                else:
                    kept = []
            lines = kept + added
            after = bom + (line_end or usual_end).join(lines) + line_end if lines else b""
            if after != raw:
                yield line, after

    def _with_fields(self, text: bytes, values: list[str | None]) -> bytes:
        for name, value in zip(FIELDS, values, strict=True):
            if value is not None:
                text = self._layout.with_field(text, name, value)
        return text

    def corrected(self) -> Iterator[bytes | memoryview]:
        """The corrected file, in pieces."""
        content, position = memoryview(self._content), 0
        for line, text in self._after.iter_rows():
            yield content[position : self._ends[line - 1]]
            yield text
            position = self._ends[line]
        yield content[position:]

    def patch(self, file_name: str) -> Iterator[bytes]:
        """A unified diff for `git apply`, in pieces; nothing where nothing changed.

        No patch fits a file that is not tab-separated UTF-8, so that file's name is left out.
        """
        if self._after.is_empty():
            return
        if self._saved_as:
            file_name = "corrected.tsv"
            yield (
                f"The input is {self._saved_as}, so this patch does not apply to it.\n"
                "It applies to the input as tab-separated UTF-8, which is the corrected.tsv\n"
                "that `morphaudit audit --apply none` writes.\n\n"
            ).encode()
        yield b"--- %b\n+++ %b\n" % (_quoted(f"a/{file_name}"), _quoted(f"b/{file_name}"))
        changed = self._after["line"].to_numpy()
        gaps = np.flatnonzero(np.diff(changed) > 2 * _CONTEXT_LINES + 1) + 1
        texts, growth = iter(self._after["text"]), 0
        for hunk in np.split(changed, gaps):
            lines: list[int] = hunk.tolist()
            first = position = max(lines[0] - _CONTEXT_LINES, 1)
            last = min(lines[-1] + _CONTEXT_LINES, len(self._ends) - 1)
            body, old_size = [], last - first + 1
            new_size = old_size
            for line in lines:
                after = next(texts)
                body += [
                    _marked(b" ", self._lines(position, line - 1)),
                    _marked(b"-", self._lines(line, line)),
                    _marked(b"+", after),
                ]
                new_size += after[:-1].count(b"\n") if after else -1
                position = line + 1
            body.append(_marked(b" ", self._lines(position, last)))
            new_first = first + growth - (new_size == 0)
            yield b"@@ -%d,%d +%d,%d @@\n" % (first, old_size, new_first, new_size)
            yield b"".join(body)
            growth += new_size - old_size


def _marked(mark: bytes, lines: bytes) -> bytes:
    if not lines:
        return b""
    if not lines.endswith(b"\n"):
        return _marked(mark, lines + b"\n") + b"\\ No newline at end of file\n"
    return mark + lines[:-1].replace(b"\n", b"\n" + mark) + b"\n"


def _quoted(path: str) -> bytes:
    """A path as git writes it: C-quoted where it holds anything but plain characters."""
    name = path.encode(errors="surrogateescape")
    spelt = (
        b"%c" % byte if 32 < byte < 127 and byte not in b'"\\' else b"\\%03o" % byte
        for byte in name
    )
    escaped = b"".join(spelt)
    return name if escaped == name else b'"%b"' % escaped
