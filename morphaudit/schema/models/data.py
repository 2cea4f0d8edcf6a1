"""Rows of inflection data, and what outside sources attest."""

import pandera.polars as pa
import polars as pl

from morphaudit.schema import bundle
from morphaudit.schema.frames import WHOLE_FIELD
from morphaudit.schema.models.base import Model, always, one_of, optional
from morphaudit.schema.tokens import tags

_LINE = pl.col("line")


class Triples(pa.DataFrameModel):
    """Well-formed UniMorph data: a lemma, a form and a bundle in every row.

    No field is blank or has a tab or a line break, and each bundle can be parsed. Further columns
    are allowed. Whether a tag is in the schema, or a form is right, is for an audit to say.
    """

    lemma: str = pa.Field(str_matches=WHOLE_FIELD)
    form: str = pa.Field(str_matches=WHOLE_FIELD)
    features: str = pa.Field(str_matches=WHOLE_FIELD)

    @pa.check("features")
    @classmethod
    def is_a_bundle(cls, data: pa.PolarsData) -> pl.LazyFrame:
        texts = data.lazyframe.select(pl.col("features").unique().drop_nulls()).collect()
        faulty = [text for text in texts.to_series() if not (bundle.levels(text) and tags(text))]
        return data.lazyframe.select(~pl.col("features").is_in(faulty))


class AnyTriple(Model):
    """A faulty field is for the rules to report, so any text will do. A missing one is null."""

    lemma: str = optional()
    form: str = optional()
    features: str = optional()


class _Numbered(Model):
    line: pl.UInt32 = pa.Field(ge=1)


class Rows(AnyTriple, _Numbered):
    """The data lines of a file, as read."""

    extra: str | None = optional()  # all that follows the last field

    _ascend = always("lines ascend", _LINE.shift() < _LINE)


class CorrectedRows(AnyTriple, _Numbered):
    """An added row has the line of the row before it."""

    _ascend = always("lines never descend", _LINE.shift() <= _LINE)


class ReleasedRows(AnyTriple):
    extra: str | None = optional()


class RefusedRows(AnyTriple):
    """The rows whose bundles `convert` can't put in the other schema."""

    reason: str


class Attestations(Model):
    """What an outside source says. The lemma is as the source writes it, with its marks."""

    lemma: str = pa.Field(ne="")
    form: str = pa.Field(ne="")
    features: str = pa.Field(ne="")
    source: str = one_of(("wiktionary", "kaikki", "treebank", "reference"))
    where: str  # a page title, or file:line
    revision: pl.Int64 = optional()
    lexeme: pl.UInt32 = optional()  # tells the lexemes on one page apart
    origin: str = one_of(("table", "headword", "form-of", "token", "row"))
    qualifier: str = optional()  # such as rare or archaic
    count: pl.UInt32 = pa.Field(ge=1)  # occurrences in running text

    _counted = always(
        "only running text has counts", (pl.col("origin") == "token") | (pl.col("count") == 1)
    )


class Lexemes(Model):
    """Wiktionary's headwords. `page` and `lexeme` join to an attestation's `where` and `lexeme`."""

    lemma: str
    pos: str = optional()  # a tag, as are the next three
    gender: str = optional()  # MASC/FEM where there are two
    animacy: str = optional()
    aspect: str = optional()
    inflection_class: str = optional()  # in Wiktionary's words
    page: str
    lexeme: pl.UInt32
