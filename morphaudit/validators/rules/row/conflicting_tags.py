"""A bundle has two values that exclude each other, such as SG and PL, or V and PROPN.

A form that is either is written `SG/PL`. The values of two arguments belong in layers, as in
`NOM(1,SG);ACC(3,PL)`. Where a file sets several such pairs side by side throughout, it gets
one note.

Wrong:
    sheep | sheep | N;SG;PL

Right:
    sheep | sheep | N;SG/PL
"""

from collections import defaultdict

import polars as pl

from morphaudit.schema.bundle import conflicts
from morphaudit.schema.enums import Severity
from morphaudit.validators.evidence.bundles import bundle_claims, bundles
from morphaudit.validators.evidence.conventions import is_convention, note, together
from morphaudit.validators.rule import Subject


def find(subject: Subject) -> pl.DataFrame:
    found = defaultdict(list)
    for written in bundles(subject).readable:
        for contrast, values in conflicts(written.mended).items():
            # A file that joins two word classes on purpose may still join two others by mistake.
            kind = (
                f"{contrast}, {' and '.join(values)}," if contrast == "part of speech" else contrast
            )
            found[kind].append((written, values))
    notes = []
    claims: list[dict[str, str | None]] = []
    for contrast, having in found.items():
        rows = sum(written.rows for written, _ in having)
        # A slip hits a cell or two; a way of writing runs through many.
        is_usual = is_convention(subject, rows, 0.25) or (
            len(having) >= 5 and is_convention(subject, rows, 0.01)
        )
        if is_usual or subject.dataset.layout.kind == "sentences":
            title = (
                f"Bundles have two values of {contrast} side by side, as in {having[0][0].mended}."
            )
            notes.append(note(having[0][0].line, "features", contrast, title, rows))
            continue
        claims += (
            {
                "text": written.text,
                "cause": ";".join(values),
                "title": f"The bundle has {' and '.join(values)}, which exclude each other.",
                "severity": Severity.WARNING,
            }
            for written, values in having
        )
    return together(*notes, bundle_claims(subject, claims))
