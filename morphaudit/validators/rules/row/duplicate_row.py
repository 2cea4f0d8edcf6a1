"""A row repeats an earlier one.

A row with the same tags in another order or spelling is a repeat too, unless the order tells two
arguments or two cells apart. Dropping it is safe. Two different forms in one cell are variants, and
tokens in running text may repeat.

Wrong:
    walk | walked | V;PST
    walk | walked | PST;V

Right:
    walk | walked | V;PST
"""

import polars as pl

from morphaudit.schema import bundle
from morphaudit.schema.cells import ordered_cells
from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.schema.frames import FIELDS
from morphaudit.validators.evidence.bundles import bundles
from morphaudit.validators.evidence.suspect_rows import in_place
from morphaudit.validators.rule import Subject, findings, nothing


def find(subject: Subject) -> pl.DataFrame:
    layout = subject.dataset.layout
    # Rows with a column that is not read may differ in just that column.
    read = set(layout.columns.values())
    is_whole = read == set(range(layout.is_numbered, max(read) + 1))
    if layout.kind == "sentences" or (layout.kind == "clauses" and not is_whole):
        return nothing()
    cell = _cell(subject)
    rows = in_place(subject, _sharing_a_hash(subject.rows, cell))
    if not rows.height:
        return nothing()
    key = pl.struct(
        "lemma", "form", cell=cell, extra=pl.col("extra").str.strip_chars().fill_null("")
    )
    rows = rows.with_columns(
        first=pl.col("line").first().over(key), written=pl.col("features").first().over(key)
    )
    is_exact = pl.col("features") == pl.col("written")
    return findings(
        rows.filter(pl.col("line") != pl.col("first")),
        cause=pl.when(is_exact).then(pl.lit("exact")).otherwise(pl.lit("reordered")),
        title=pl.when(is_exact)
        .then(pl.lit("Rows repeat earlier rows."))
        .otherwise(
            pl.lit("Rows repeat earlier rows, with their tags in another order or spelling.")
        ),
        message=pl.format("The row repeats line {}.", "first"),
        category=Category.FORMAT,
        field="row",
        severity=Severity.ERROR if is_whole else Severity.WARNING,
        action=Action.DROP,
        safe=~pl.concat_str(FIELDS).str.contains("\ufffd") & is_whole,
    )


def _cell(subject: Subject) -> pl.Expr:
    """One spelling for each cell."""
    cells = {written.text: bundle.cell(written.mended) for written in bundles(subject).readable}
    if len(set(cells.values())) == len(cells):
        return pl.col("features")
    split, first = ordered_cells(subject.rows), dict[str, str]()
    same = {text: first.setdefault(cell, text) for text, cell in cells.items() if cell not in split}
    respelt = {text: other for text, other in same.items() if text != other}
    return pl.col("features").replace(respelt)


def _sharing_a_hash(rows: pl.DataFrame, cell: pl.Expr) -> pl.DataFrame:
    """Sorting numbers takes far less time and memory than grouping the rows themselves."""
    mixed = pl.col("lemma").hash(1) * 3 + pl.col("form").hash(2) * 5 + cell.hash(3)
    hashes = rows.lazy().select(mixed).collect(engine="streaming").to_series()
    ordered = hashes.sort()
    repeated = ordered.tail(-1).filter(ordered.tail(-1) == ordered.head(-1))
    return rows.filter(hashes.is_in(repeated.implode())) if len(repeated) else rows.clear()
