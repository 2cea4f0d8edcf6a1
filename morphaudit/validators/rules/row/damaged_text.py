"""A field was damaged by a wrong encoding or by a spreadsheet.

This finds bytes that are not UTF-8, UTF-8 that was once read as Latin-1, and the error values that
a spreadsheet leaves where it took a word for a formula. The word must be typed in again.

Wrong:
    café | cafÃ©s | N;PL
    -ism | #NAME? | N;PL

Right:
    café | cafés | N;PL
    -ism | -isms | N;PL
"""

import polars as pl

from morphaudit.schema.enums import Category, Severity
from morphaudit.text.letters import any_of
from morphaudit.validators.evidence.bundles import bundles, rows_with
from morphaudit.validators.evidence.mending import FIELD_NAME, TEXT, quoted, words_with
from morphaudit.validators.rule import Subject, findings, nothing

_TRAIL = "[\u0080-\u00bf‚ƒ„…†‡ˆ‰‹‘“”•–—˜™›€]"
_TONES = "¹²³"


def _damage(subject: Subject) -> dict[str, str]:
    """The signs of each kind. A mark that follows plain letters too, as a tone digit does, is the
    file's own, and so is no sign after â."""
    after_plain = words_with(subject, f"[a-z]{_TRAIL}")["mended"].str.extract_all(f"[a-z]{_TRAIL}+")
    own = set("".join(after_plain.explode().drop_nulls().unique()))
    odd, odder = (f"[{_TRAIL}--{any_of(marks)}]" for marks in (own, own | set(_TONES)))
    two_bytes = rf"[ÂÃÄÅÎÏÐÑ]{odd}|\p{{Ll}}[ÂÃÄÅÎÏÐÑ]{_TRAIL}"
    three_bytes = f"[àáâ]({odder}{_TRAIL}|{_TRAIL}{odder})"
    return {
        "a byte that is not UTF-8, or the sign left for one": "\ufffd",
        "UTF-8 that was read as Latin-1 or Windows-1252": f"{two_bytes}|{three_bytes}",
        "a spreadsheet's error value": r"^(#(NAME\?|VALUE!|REF!|N/A|DIV/0!)|Err:5\d\d)$",
    }


def find(subject: Subject) -> pl.DataFrame:
    signs = _damage(subject)
    rows = words_with(subject, "|".join(signs.values())).select("line", "field", "text")
    damaged = bundles(subject).frame.filter(TEXT.str.contains("\ufffd")).select("text")
    if damaged.height:
        lines = rows_with(subject, damaged).select("line", field=pl.lit("features"), text="text")
        rows = pl.concat([rows, lines])
    if not rows.height:
        return nothing()
    cause = pl.coalesce(
        pl.when(TEXT.str.strip_chars().str.contains(sign)).then(pl.lit(name))
        for name, sign in signs.items()
    ).fill_null("damaged text")
    return findings(
        rows,
        cause=cause,
        title=pl.format("Fields hold {}.", cause),
        message=pl.format("The {} {} holds {}.", FIELD_NAME, quoted(TEXT), cause),
        category=Category.FORMAT,
        severity=Severity.ERROR,
    )
