"""The verbs of a small invented language, in which tests plant faults."""

import random
import unicodedata
from itertools import product

ENDINGS = {
    "V;NFIN": "ar",
    "V;PRS;1;SG": "o",
    "V;PRS;2;SG": "as",
    "V;PRS;1;PL": "amus",
    "V;PST;1;SG": "avi",
    "V;SBJV;2;SG": "es",
    "V;SBJV;1;PL": "emus",
}
STEMS = random.Random(1).sample(
    ["".join(parts) for parts in product("bdfgp", "aiou", "lmnr", "aiou", "cdlmnst")], 300
)


def paradigm(stem):
    """Stems in c take qu before e."""
    return [
        (f"{stem}ar", (stem + ending).replace("ce", "que"), cell)
        for cell, ending in ENDINGS.items()
    ]


def language(*more, stems=STEMS):
    return [row for stem in (*stems, *more) for row in paradigm(stem)]


def marked(mark, vowels="ou"):
    """Rows whose stems have the mark on a first vowel, with their lemma as it should be."""
    stems = [s[:2] + mark * (s[1] in vowels) + s[2:] for s in STEMS]
    rows = language(stems=stems)
    return [tuple(unicodedata.normalize("NFC", field) for field in row) for row in rows]


def stripped(rows, mark):
    bare = (unicodedata.normalize("NFD", lemma).replace(mark, "") for lemma, _, _ in rows)
    return [(lemma, *row[1:]) for lemma, row in zip(bare, rows, strict=True)]
