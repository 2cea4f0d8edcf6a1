"""A word has a letter from another script, such as a Latin `a` in Cyrillic.

Where a small letter inside a word has a twin of the same shape in the file's script, the fix is
safe. So it is where the lemma's other words show the right letter. Loans, Roman numerals and
abbreviations keep their script, as `Apexом` does. Greek letters in a phonetic transcription and
tone digits are not faults either, and a borrowed letter that the file always uses gets one note.

Wrong:
    вода | в<U+006F>ды | N;GEN;SG

Right:
    вода | воды | N;GEN;SG
"""

import polars as pl

from morphaudit.schema.enums import Category, Severity
from morphaudit.schema.frames import by_distinct
from morphaudit.text.letters import any_of, describe
from morphaudit.text.scripts import beside, foreign, in_script
from morphaudit.validators.evidence.alphabet import alphabet
from morphaudit.validators.evidence.conventions import CONVENTION_ROWS, note, together
from morphaudit.validators.evidence.mending import (
    FIELD,
    MENDED,
    TEXT,
    mend_claims,
    quoted,
    replacing,
    words_with,
)
from morphaudit.validators.evidence.wrong_script import is_loan
from morphaudit.validators.rule import Subject, findings, nothing


def find(subject: Subject) -> pl.DataFrame:
    letters = alphabet(subject)
    if not (script := letters.script):
        return nothing()
    twins = mend_claims(
        subject, "script", lambda rows: _with_wording(rows, script, any_of(letters.twins))
    )
    # Phonetic alphabets borrow from Greek, and so do the sciences, but not its twins.
    stray = f"[{foreign(script, ('Latin', 'Cyrillic'))}{any_of(letters.twins)}]"
    rows = words_with(subject, beside(script, stray))
    if rows.height:
        rows = rows.filter(~is_loan(script, MENDED))
    if not rows.height:
        return twins
    fix = in_script(script, letters.twins | letters.unsure_twins, MENDED)
    rows = _with_wording(rows.with_columns(text=MENDED), script, stray)
    usual = rows.filter(pl.len().over("name") >= CONVENTION_ROWS)
    usual = usual.group_by("name", maintain_order=True).agg(
        pl.col("line").min(), rows=pl.col("line").n_unique()
    )
    return together(
        twins,
        *(
            note(line, "form", name, f"The file writes {name} among its {script} letters.", count)
            for name, line, count in usual.iter_rows()
        ),
        findings(
            rows.filter(pl.len().over("name") < CONVENTION_ROWS),
            cause=pl.when(fix != MENDED).then(pl.lit("likely twins")).otherwise(pl.lit("no twins")),
            category=Category.FORMAT,
            severity=Severity.WARNING,
            confidence=0.9,
            **replacing(pl.when(fix != MENDED).then(fix)),
        ),
    )


def _with_wording(rows: pl.DataFrame, script: str, letter: str) -> pl.DataFrame:
    name = by_distinct(rows["text"].str.extract(f"({letter})"), describe)
    return rows.with_columns(name=name.fill_null("a letter of another script")).with_columns(
        cause=pl.lit("twins"),
        title=pl.lit(f"{script} words have letters from another script."),
        message=pl.format(f"The {script} {{}} {{}} has {{}}.", FIELD, quoted(TEXT), "name"),
    )
