"""What every Wiktionary reader gives, and the builder that collects it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any

import polars as pl

from morphaudit.schema.frames import ATTESTATIONS, FIELDS, LEXEMES, WHOLE_FIELD, conform

_FORMS = pl.Schema({n: t for n, t in ATTESTATIONS.items() if n not in ("source", "count")})
_BATCH_ROWS = 50_000


@dataclass
class Coverage:
    """What was and wasn't read. Two of them add up with `add`."""

    pages: int = 0  # that have the language
    bad_pages: int = 0
    tables_read: int = 0
    tables_unread: int = 0
    templates_read: int = 0
    forms_left_out: int = 0
    unread_templates: Counter[str] = field(default_factory=Counter)
    unknown_headers: Counter[str] = field(default_factory=Counter)  # or tags

    def add(self, other: "Coverage") -> None:
        for name in (item.name for item in fields(self)):
            total = getattr(self, name)
            total += getattr(other, name)
            setattr(self, name, total)

    def as_json(self) -> dict[str, Any]:
        """Counters list their commonest keys first."""
        return {
            name: dict(sorted(value.items(), key=lambda item: (-item[1], item[0])))
            if isinstance(value, Counter)
            else value
            for name, value in vars(self).items()
        }


@dataclass(frozen=True)
class Reading:
    attestations: pl.DataFrame  # frames.ATTESTATIONS
    lexemes: pl.DataFrame  # frames.LEXEMES
    coverage: Coverage

    @staticmethod
    def concat(readings: Iterable["Reading"]) -> "Reading":
        """Joins the readings of a dump's parts, in the order given."""
        attestations, lexemes = [ATTESTATIONS.to_frame()], [LEXEMES.to_frame()]
        coverage = Coverage()
        for reading in readings:
            attestations.append(reading.attestations)
            lexemes.append(reading.lexemes)
            coverage.add(reading.coverage)
        return Reading(pl.concat(attestations), pl.concat(lexemes), coverage)


# lemma, form, features, where, revision, lexeme, origin, qualifier
FormRow = tuple[str, str, str, str, int | None, int | None, str, str | None]
# lemma, pos, gender, animacy, aspect, inflection_class, page, lexeme
LexemeRow = tuple[str, str | None, str | None, str | None, str | None, str | None, str, int]


class ReadingBuilder:
    """Takes a page's rows at a time, and packs them into frames so that few stay Python objects."""

    def __init__(self, source: str = "wiktionary") -> None:
        self.coverage = Coverage()
        self._source = source
        self._forms: list[FormRow] = []
        self._lexemes: list[LexemeRow] = []
        self._batches: list[Reading] = []

    def add(self, forms: Iterable[FormRow] = (), lexemes: Iterable[LexemeRow] = ()) -> None:
        self._forms += forms
        self._lexemes += lexemes
        if len(self._forms) + len(self._lexemes) >= _BATCH_ROWS:
            self._pack()

    def finish(self) -> Reading:
        self._pack()
        whole = Reading.concat(self._batches)
        return Reading(whole.attestations, whole.lexemes, self.coverage)

    def _pack(self) -> None:
        forms = pl.DataFrame(list(zip(*self._forms, strict=True)), schema=_FORMS, orient="col")
        # One odd page must not fail a whole dump when its reading is validated.
        forms = forms.filter(pl.all_horizontal(pl.col(FIELDS).str.contains(WHOLE_FIELD)))
        self.coverage.forms_left_out += len(self._forms) - forms.height
        forms = forms.unique(maintain_order=True).with_columns(source=pl.lit(self._source), count=1)
        lexemes = pl.DataFrame(self._lexemes, schema=LEXEMES, orient="row")
        self._batches.append(Reading(conform(forms, ATTESTATIONS), lexemes, Coverage()))
        self._forms, self._lexemes = [], []
