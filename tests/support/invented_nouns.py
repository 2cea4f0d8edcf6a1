"""The nouns of a small invented language, in which tests plant faults."""

import random
from itertools import product
from pathlib import Path

from morphaudit.sources.unimorph.read import parse_dataset
from morphaudit.validators.run import validate

CASES = {"NOM": "", "ACC": "et", "DAT": "nak", "GEN": "ov", "INS": "mi", "ABL": "dul"}
NUMBERS = {"SG": "", "PL": "ler"}
BUILDS = {
    "suffixing": lambda stem, number, case: stem + number + case,
    "prefixing": lambda stem, number, case: case + number + stem,
    "infixing": lambda stem, number, case: stem[:2] + case + stem[2:4] + number + stem[4:],
    "periphrastic": lambda stem, number, case: f"{case} {stem}{number}".strip(),
}


def stems(count, seed=0):
    every = [
        "".join(letters) + "a" for letters in product("bfghjpsz", "aou", "bfgpsz", "aou", "fpz")
    ]
    return random.Random(seed).sample(every, count)


def nouns(lemmas, build="suffixing", bundle="N;{};{}"):
    return [
        (lemma, BUILDS[build](lemma, NUMBERS[number], CASES[case]), bundle.format(case, number))
        for lemma, number, case in product(lemmas, NUMBERS, CASES)
    ]


def moved(found):
    return {(f["lemma"], f["form"], f["new_features"]) for f in found if f["new_features"]}


def findings_of(rule, rows, sources=(), lang=None):
    """What an audit of the rows finds under one rule."""
    content = "".join("\t".join(row) + "\n" for row in rows).encode()
    found = validate(parse_dataset(content, Path("data.tsv"), lang, "data"), sources)
    return found.filter(rule=rule).to_dicts()
