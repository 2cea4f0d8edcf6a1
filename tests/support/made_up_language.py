"""A made-up language with regular paradigms, as a data set and as a source."""

from itertools import islice, product
from pathlib import Path

import polars as pl

from morphaudit.schema.dataset import Source
from morphaudit.schema.frames import ATTESTATIONS, FIELDS, conform, with_cells
from morphaudit.schema.profile import load_profile
from morphaudit.sources.unimorph.read import parse_dataset
from morphaudit.validators.rule import Subject

STEMS = ["".join(letters) for letters in islice(product("bdgkmpst", "aeiou", "lnr"), 60)]
NOUN = {"N;NOM;SG": "a", "N;NOM;PL": "ae", "N;ACC;SG": "am", "N;ACC;PL": "as"}
ORIGINS = {"wiktionary": "table", "kaikki": "table", "treebank": "token", "reference": "row"}


def paradigms(stems, endings=NOUN):
    return [(f"{s}a", s + ending, cell) for s in stems for cell, ending in endings.items()]


def relabelled(rows, labels):
    return [(lemma, form, labels.get(cell, cell)) for lemma, form, cell in rows]


def attested(rows, source="wiktionary", lang=None, **columns):
    frame = pl.DataFrame(rows, schema=dict.fromkeys(FIELDS, pl.String), orient="row")
    usual = {
        "source": pl.lit(source),
        "origin": pl.lit(ORIGINS[source]),
        "where": load_profile(lang).title(pl.col("lemma")),
        "lexeme": 0,
        "count": 1,
    }
    kind = "wiktionary" if source == "kaikki" else source
    return Source(source, kind, conform(frame.with_columns(**usual | columns), ATTESTATIONS))


def dataset(rows, lang=None):
    text = "".join("\t".join(row) + "\n" for row in rows)
    return parse_dataset(text.encode(), Path("data.tsv"), lang, "data")


def subject(rows, *sources, lang=None):
    data = dataset(rows, lang)
    return Subject(data, with_cells(data.rows.drop("extra")), load_profile(lang), sources)
