"""One field holds several forms.

The variants are parted by a comma, a slash, a bar, “or” or the like, or are shown by optional
letters, as in `gradskom(u/e)`. Forms that are nearly alike may also be parted by another language's
“or”, by a dash or by parentheses. Each needs a row of its own. Where the parts are whole forms, the
fix keeps the first and adds a row for each of the others. Punctuation that the lemma has too is
part of the word.

Wrong:
    dream | dreamed, dreamt | V;PST

Right:
    dream | dreamed | V;PST
    dream | dreamt | V;PST
"""

import polars as pl

from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.validators.evidence.conventions import is_convention, note, together
from morphaudit.validators.evidence.mending import MENDED, quoted, replacing
from morphaudit.validators.evidence.variants import IN_BRACKETS, MOST_PARTS, OPTIONAL, variants
from morphaudit.validators.rule import Subject, findings, nothing

_USUAL_ROWS = 100
_PARTS = pl.col("parts")


def find(subject: Subject) -> pl.DataFrame:
    rows = variants(subject)
    if not rows.height:
        return nothing()
    # The same optional letters in many rows, such as Greek's movable ν, are a way of writing.
    piece = MENDED.str.extract(f"({OPTIONAL})")
    is_usual = (pl.col("cause") == IN_BRACKETS) & (pl.len().over(piece) >= _USUAL_ROWS)
    usual, rows = rows.filter(is_usual), rows.filter(~is_usual)
    claims = []
    if usual.height:
        title = f"Forms show optional letters in parentheses, as in {usual['mended'][0]}."
        claims.append(note(usual["line"][0], "form", "optional letters", title, usual.height))
    for (cause,), group in rows.group_by("cause", maintain_order=True):
        title = f"One field holds several forms, {cause}."
        if is_convention(subject, group.height, 0.5):
            claims.append(note(group["line"][0], "form", cause, title, group.height))
        else:
            claims += _claims(group, title)
    return together(*claims)


def _claims(rows: pl.DataFrame, title: str) -> list[pl.DataFrame]:
    part = pl.element()
    lengths = _PARTS.list.eval(part.str.len_chars())
    # In `he/she walks` or `amigo/-a`, only a piece of the form varies.
    is_whole = (
        (_PARTS.list.eval(part.str.count_matches(" ")).list.n_unique() == 1)
        & (2 * lengths.list.min() > lengths.list.max())
        & ~_PARTS.list.eval(part.str.contains(r"^-|-$|[()\[\]*?]|^\P{L}*$")).list.any()
        & (_PARTS.list.eval(part.str.contains(r"\p{N}")).list.n_unique() == 1)
        & (_PARTS.list.len() <= MOST_PARTS)
    )
    rows = rows.with_columns(whole=is_whole).with_columns(
        cause=pl.format(
            "{}, {}", "cause", pl.when("whole").then(pl.lit("whole")).otherwise(pl.lit("in part"))
        ),
        title=pl.lit(title),
        category=pl.lit(Category.FORMAT),
        severity=pl.lit(Severity.WARNING),
        confidence=pl.lit(0.9),
    )
    others = (
        rows.filter("whole", _PARTS.list.len() > 1)
        .with_columns(_PARTS.list.slice(1))
        .explode("parts")
    )
    return [
        findings(
            rows,
            message=pl.format("{} seems to be several forms; each needs a row.", quoted(MENDED)),
            **replacing(pl.when("whole").then(_PARTS.list.first())),
        ),
        findings(
            others,
            message=pl.format("The variant {} needs a row of its own.", quoted(_PARTS)),
            confidence=0.89,
            action=Action.ADD,
            new_form=_PARTS,
        ),
    ]
