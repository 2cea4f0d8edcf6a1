"""A bundle has the same tag twice.

The fix is safe where the forms are made just as those of the bundle without the repeat are. A
repeat that tells cells apart is a convention, and gets one note: Turkish has `PST;PST` and
`CAUS;CAUS`, and a verb that agrees with two arguments may have one person twice.

Wrong:
    walk | walked | V;PST;PST

Right:
    walk | walked | V;PST
"""

from collections import defaultdict

import polars as pl

from morphaudit.schema.enums import Category, Severity
from morphaudit.schema.frames import by_distinct
from morphaudit.validators.evidence.bundles import WRONG_SEPARATOR, bundle_claims, bundles
from morphaudit.validators.evidence.conventions import note, together
from morphaudit.validators.evidence.mending import TEXT, mend_claims, quoted
from morphaudit.validators.evidence.repeated_tags import repeated, without_repeats
from morphaudit.validators.rule import Subject


def find(subject: Subject) -> pl.DataFrame:
    known, meant = bundles(subject), defaultdict(list)
    doubtful: list[dict[str, str | None]] = []
    for written in (each for each in known.readable if each.mended in known.repeats):
        twice = _repeated(written.mended)
        if known.repeats[written.mended] == "meant":
            meant[twice].append(written)
            continue
        doubtful.append(
            {
                "text": written.text,
                "cause": f"{twice}, unlike",
                "title": f"The bundle repeats {twice}, but its form is unlike those with one.",
                "severity": Severity.WARNING,
                "new_features": without_repeats(written.mended),
            }
        )
    notes = (
        note(
            having[0].line,
            "features",
            twice,
            f"Bundles repeat “{twice}”, which is taken to be meant, as in {having[0].mended}.",
            sum(written.rows for written in having),
        )
        for twice, having in meant.items()
    )
    slips = mend_claims(subject, "repeats", _with_wording, Category.SCHEMA)
    return together(slips, bundle_claims(subject, doubtful), *notes)


def _repeated(text: str) -> str:
    """The tags that a bundle repeats, however they are parted."""
    return ", ".join(repeated(WRONG_SEPARATOR.sub(";", text))) or "a tag"


def _with_wording(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(cause=by_distinct(rows["text"], _repeated)).with_columns(
        title=pl.format("Bundles repeat {}.", "cause"),
        message=pl.format("The bundle {} repeats {}.", quoted(TEXT), "cause"),
    )
