"""A row has too few or too many columns.

A row is a lemma, a form and a bundle, with one tab between them. Tabs at the end of a row are
removed. Where spaces stand for tabs, or a tab is doubled, the mended row is suggested.

Wrong:
    walk | walked V;PST

Right:
    walk | walked | V;PST
"""

import polars as pl

from morphaudit.schema.bundle import is_bundle
from morphaudit.schema.dataset import Dataset
from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.schema.frames import FIELDS
from morphaudit.validators.evidence.conventions import is_convention, note, together
from morphaudit.validators.evidence.suspect_rows import is_blank, miscounted
from morphaudit.validators.rule import Subject, findings, nothing


def find(subject: Subject) -> pl.DataFrame:
    rows = miscounted(subject)
    if not rows.height:
        return nothing()
    columns = subject.dataset.layout.columns
    # With other columns in front or between, the line can't be rebuilt from its fields.
    can_mend = list(columns.values()) == [0, 1, 2]
    text = pl.concat_str(list(columns), separator="\t", ignore_nulls=True)
    intact = ~text.str.contains("\ufffd", literal=True) & can_mend
    shifted, rows = rows.filter("shifted"), rows.filter(~pl.col("shifted"))
    padded, longer = rows.filter(is_blank(pl.col("extra"))), rows.filter(~is_blank(pl.col("extra")))
    claims = [_shifted(shifted.with_columns(text=text, intact=intact), list(columns))]
    is_usual = is_convention(subject, longer.height, 0.1) or longer.height == subject.rows.height
    if is_usual or (longer.height and _is_in_the_header(subject.dataset)):
        title = "Rows have a further column, which is not checked."
        return together(*claims, note(longer["line"][0], "row", "more", title, longer.height))
    if is_convention(subject, padded.height, 0.9):
        title = "Rows end in a tab, as from a spreadsheet with an empty column."
        claims.append(note(padded["line"][0], "row", "trailing tabs", title, padded.height))
        padded = padded.clear()
    return together(
        *claims,
        findings(
            padded,
            cause="trailing tabs",
            message="The row ends in a tab.",
            category=Category.FORMAT,
            field="row",
            severity=pl.when(intact)
            .then(pl.lit(Severity.ERROR))
            .otherwise(pl.lit(Severity.WARNING)),
            action=pl.when(intact).then(pl.lit(Action.REPLACE)),
            new_text=pl.when(intact).then(text),
            safe=True,
        ),
        _further(longer),
    )


def _is_in_the_header(dataset: Dataset) -> bool:
    """Whether the header names a column after the last field, such as one for notes."""
    if dataset.layout.order != "named" or not dataset.headings:
        return False
    header = dataset.headings[max(dataset.headings)]
    return header.count("\t") > max(dataset.layout.columns.values())


def _further(rows: pl.DataFrame) -> pl.DataFrame:
    return findings(
        rows,
        cause="too many",
        title="Rows have more columns than the rest of the file.",
        message=pl.format(
            "The row goes on after its last field: “{}”.", pl.col("extra").str.head(60)
        ),
        category=Category.FORMAT,
        field="row",
        severity=Severity.ERROR,
    )


def _shifted(rows: pl.DataFrame, order: list[str]) -> pl.DataFrame:
    is_short = pl.col("extra").is_null()
    text = pl.concat_str("text", "extra", separator="\t", ignore_nulls=True)
    cells = text.str.extract_all(r"[^\t]*\S[^\t]*")
    rows = rows.with_columns(
        count=text.str.count_matches("\t") + 1,
        parts=pl.when(cells.list.len() >= 3).then(cells).otherwise(text.str.extract_all(r"\S+")),
    )
    part = {name: pl.col("parts").list.get(order.index(name), null_on_oob=True) for name in FIELDS}
    bundles = rows.select(part["features"].unique().drop_nulls()).to_series()
    fits = (
        pl.col("intact")
        & (pl.col("parts").list.len() == 3)
        & part["features"].is_in([text for text in bundles if is_bundle(text)])
    )
    which = pl.when(is_short).then(pl.lit("too few")).otherwise(pl.lit("too many"))
    return findings(
        rows,
        cause=pl.format(
            "{}, {}", which, pl.when(fits).then(pl.lit("mendable")).otherwise(pl.lit("shifted"))
        ),
        title=pl.format("Rows have {} columns.", which),
        message=pl.format("The row has {} tab-separated columns: {}, not 3.", which, "count"),
        category=Category.FORMAT,
        field="row",
        severity=Severity.ERROR,
        action=pl.when(fits).then(pl.lit(Action.REPLACE)),
        new_text=pl.when(fits).then(pl.col("parts").list.join("\t")),
        **{f"new_{name}": pl.when(fits).then(part[name]) for name in FIELDS},
    )
