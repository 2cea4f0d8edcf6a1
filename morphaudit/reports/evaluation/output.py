"""An evaluation as terminal text, Markdown, HTML and JSON. The files list every error."""

import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import orjson
import polars as pl
from rich.cells import cell_len

from morphaudit.curation.audit.folder import SUGGESTIONS_FILE
from morphaudit.evaluation.evaluate import Evaluation
from morphaudit.evaluation.taxonomy import CATEGORIES
from morphaudit.reports.evaluation import tables
from morphaudit.reports.evaluation.tables import Table
from morphaudit.reports.html import render
from morphaudit.reports.markdown import code, prose
from morphaudit.reports.wording import printable

HTML_FILE = "evaluation.html"
MARKDOWN_FILE = "evaluation.md"
JSON_FILE = "evaluation.json"
FILES = (HTML_FILE, MARKDOWN_FILE, JSON_FILE, SUGGESTIONS_FILE)

_WORDS = ("lemma", "features", "gold", "prediction", "corrected", "form")
_MEANINGS = {
    "target": "The audit finds the gold wrong or incomplete, whatever the system said.",
    "silly": "No edit in the evidence gives the form.",
    "allomorphy": "The language inflects in this way, but not for this lemma or this cell.",
    "spelling": "The right form, but for a convention of spelling.",
}


class Listing(NamedTuple):
    title: str
    note: str
    rows: pl.DataFrame  # its column names are the headings


def listings(evaluation: Evaluation) -> list[Listing]:
    """Systems that make the same error share a row."""
    item = ("line", "lemma", "features", "gold")
    errors = (
        evaluation.errors.group_by(*item, "prediction", maintain_order=True)
        .agg(
            pl.col("category").first(),
            corrected=pl.col("corrected_gold").first(),
            systems=pl.col("system").str.join(", "),
            kind=pl.col("subcategory").first(),
            why=pl.col("explanation").first(),
        )
        .sort("line", maintain_order=True)
    )
    found = [
        Listing(
            f"{category.capitalize()} errors",
            _MEANINGS[category],
            errors.filter(category=category).drop(
                "category", *["corrected"] * (category != "target")
            ),
        )
        for category in CATEGORIES
    ]
    found += [
        Listing(
            "Faults in the gold",
            "All that the audit finds, also where every system repeats the fault.",
            evaluation.corrections.select(
                *item, corrected="corrected_gold", kind="subcategory", why="explanation"
            ),
        ),
        Listing(
            "Suggestions for review",
            "Several systems agree against the gold. Most often they share a mistake.",
            evaluation.suggestions.select(
                "lemma", "features", gold="form", prediction="new_form", why="evidence"
            ),
        ),
        Listing(
            "Missing, extra and repeated rows",
            "The line is the gold's for a missing row, and otherwise the system's.",
            evaluation.unmatched,
        ),
    ]
    return [listing for listing in found if listing.rows.height]


def _all_tables(evaluation: Evaluation) -> list[Table]:
    pairs = tables.comparison_table(evaluation)
    every = [*tables.score_tables(evaluation), pairs, *tables.paper_tables(evaluation)]
    return [table for table in every if table.rows]


def as_text(evaluation: Evaluation) -> str:
    def wrapped(sentences: Iterable[str]) -> str:
        return "\n".join(textwrap.fill(printable(sentence), 100) for sentence in sentences)

    blocks = [
        *map(_text_table, tables.score_tables(evaluation)),
        wrapped(tables.ranking(evaluation)),
        *map(_text_table, tables.paper_tables(evaluation)[1:]),
        wrapped(tables.basis(evaluation)),
    ]
    return "\n\n".join(filter(None, blocks))


def _text_table(table: Table) -> str:
    rows = [list(map(printable, row)) for row in (table.header, *table.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(at: int, text: str) -> str:
        padding = " " * (widths[at] - cell_len(text))
        return text + padding if at < table.labels else padding + text

    lines = ("  " + "  ".join(padded(*cell) for cell in enumerate(row)) for row in rows)
    return "\n".join((table.title, *lines))


def _markdown_lines(evaluation: Evaluation) -> Iterator[str]:
    def row(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    def shown(name: str, value: Any) -> str:
        if value is None:
            return "left out" if name == "corrected" else ""
        return code(value, in_table=True) if name in _WORDS else prose(value)

    yield f"# Evaluation: {prose(tables.language(evaluation))}"
    yield ""
    yield from map(prose, (*tables.ranking(evaluation), *tables.basis(evaluation)))
    for table in _all_tables(evaluation):
        yield from ("", f"## {table.title}", "", row(map(prose, table.header)))
        yield row("---" if at < table.labels else "--:" for at in range(len(table.header)))
        yield from (row(map(prose, cells)) for cells in table.rows)
        yield from ("", table.note)
    for title, note, rows in listings(evaluation):
        names = rows.columns
        yield from ("", f"## {title}", "", note, "", row(names), row(["---"] * len(names)))
        yield from (row(map(shown, names, values)) for values in rows.iter_rows())


def _json(evaluation: Evaluation) -> bytes:
    """A record a line. The frames write themselves, which is far quicker for many errors."""
    frames = {
        name: orjson.Fragment("[\n" + rows.write_ndjson().rstrip().replace("\n", ",\n") + "\n]")
        for name in ("comparisons", "errors", "corrections", "unmatched", "suggestions")
        for rows in [getattr(evaluation, name)]
    }
    head = {"ranking_changes": evaluation.ranking_changes, "scores": evaluation.scores.to_dicts()}
    whole = evaluation.summary | head | frames
    return orjson.dumps(whole, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def write_reports(evaluation: Evaluation, folder: Path) -> None:
    """Writes into a staging folder."""
    page = render(
        "evaluation/report.html",
        language=tables.language(evaluation),
        ranking=tables.ranking(evaluation),
        basis=tables.basis(evaluation),
        tables=_all_tables(evaluation),
        listings=listings(evaluation),
        words=_WORDS,
    )
    (folder / HTML_FILE).write_bytes(page.encode())
    with (folder / MARKDOWN_FILE).open("wb") as stream:
        stream.writelines(f"{line}\n".encode() for line in _markdown_lines(evaluation))
    (folder / JSON_FILE).write_bytes(_json(evaluation))
    with (folder / SUGGESTIONS_FILE).open("wb") as stream:
        evaluation.suggestions.write_ndjson(stream)
