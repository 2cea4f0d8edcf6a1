"""A dash, a question mark or the like stands in place of a value.

Wiktionary shows a dash in a cell that has no form. In UniMorph such a cell has no row, so dropping
the row is safe. So it is for another sign that several lemmas have. But `∅` may be a form of no
sound, and is never dropped by default, and an affix may have it or a dash as a form. `_` is allowed
in the shared tasks' sentences, where it marks what is withheld. A file whose forms are all withheld
gets one note.

Wrong:
    must | - | V;PST
    must | must | V;PRS

Right:
    must | must | V;PRS
"""

import polars as pl

from morphaudit.schema.cells import SYSTEMATIC_LEMMAS
from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.validators.evidence.bundles import bundles, rows_with
from morphaudit.validators.evidence.conventions import is_convention, note, together
from morphaudit.validators.evidence.mending import FIELD, FIELD_NAME, MENDED, quoted, words_with
from morphaudit.validators.evidence.suspect_rows import is_blank
from morphaudit.validators.rule import Subject, findings

_SIGNS = r"^[\p{Pd}\s−?_*.…/\\∅()\[\]×`]+$"
_DASHES = r"^[\p{Pd}\s−?]+$|^(N/A|n/a)$"
_WORD = r"[\p{L}\p{N}]"


def find(subject: Subject) -> pl.DataFrame:
    layout, claims = subject.dataset.layout, []
    rows = words_with(subject, _SIGNS + "|^(N/A|n/a)$")
    if rows.height and layout.kind != "sentences":
        # A punctuation mark may be its own lemma.
        rows = rows.filter(pl.col("other").str.contains(_WORD), pl.col("other") != MENDED)
        is_affix = pl.col("other").str.contains(r"^[\p{Pd}=]|[\p{Pd}=]$")
        rows = rows.filter(~(is_affix & MENDED.str.contains(r"^[\p{Pd}=∅]+$")))
        if is_convention(subject, rows.height, 0.9):
            return note(rows["line"][0], "form", "withheld", "Forms are withheld.", rows.height)
        recurs = pl.col("other").n_unique().over("field", "mended") >= SYSTEMATIC_LEMMAS
        rows = rows.with_columns(
            is_sure=~MENDED.str.contains("∅") & (recurs | MENDED.str.contains(_DASHES))
        )
        claims.append(
            _claims(rows, FIELD == "form", pl.col("is_sure") & MENDED.str.contains(_SIGNS))
        )
    untagged = bundles(subject).frame.filter(
        ~is_blank(MENDED), ~MENDED.str.contains(_WORD + "|\ufffd")
    )
    if layout.has_gaps:
        untagged = untagged.filter(MENDED != "_")
    if untagged.height:
        rows = rows_with(subject, untagged.select("text", "mended"))
        lines = subject.rows.lazy().filter(pl.col("line").is_in(rows["line"].implode()))
        words = lines.select("line", is_word=pl.col("form").str.contains(_WORD)).collect()
        rows = rows.join(words, on="line", maintain_order="left").with_columns(
            field=pl.lit("features"), is_sure=True
        )
        claims.append(_claims(rows, drop=~pl.col("is_word"), safe=pl.lit(False)))
    return together(*claims)


def _claims(rows: pl.DataFrame, drop: pl.Expr, safe: pl.Expr) -> pl.DataFrame:
    return findings(
        rows,
        cause=pl.format("{} {} {}", FIELD, MENDED.str.head(10), drop),
        message=pl.format("The {} is a placeholder, {}.", FIELD_NAME, quoted(MENDED.str.head(10))),
        category=Category.FORMAT,
        severity=pl.when("is_sure")
        .then(pl.lit(Severity.ERROR))
        .otherwise(pl.lit(Severity.WARNING)),
        confidence=pl.when("is_sure").then(1.0).otherwise(0.6),
        action=pl.when(drop).then(pl.lit(Action.DROP)),
        safe=safe,
    )
