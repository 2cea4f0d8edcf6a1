"""Each paradigm rule's own example, among invented words that inflect as its language does."""

import random
import re
from pathlib import Path

import polars as pl
import pytest

from morphaudit.sources.lexicons.hunspell import open_hunspell
from morphaudit.sources.unimorph.read import parse_dataset
from morphaudit.validators.registry import rules
from morphaudit.validators.run import validate

VERB_CELLS = "NFIN IND;PRS;1;SG IND;PRS;2;SG IND;PRS;1;PL IND;PST;3;PL SBJV;PRS;1;PL SBJV;PRS;2;SG"
NOUN_CELLS = "NOM;SG ACC;SG DAT;SG GEN;SG NOM;PL ACC;PL DAT;PL"


def table(word_class, cells, endings):
    """The first ending is the lemma's. A slash parts variants, and `-` is no ending."""
    pairs = zip(cells.split(), endings.replace("-", "").split(" "), strict=True)
    return [(end, f"{word_class};{cell}") for cell, ends in pairs for end in ends.split("/")]


SPANISH = [
    table("V", VERB_CELLS, "ar o as amos aban emos es"),
    table("V", VERB_CELLS, "er o es emos ían amos as"),
]
HUNGARIAN = [table("N", NOUN_CELLS, "a át ának áé ák ákat áknak")]
LATIN = [
    table("N", NOUN_CELLS, "a am ae ae ae ās īs"),
    table("N", NOUN_CELLS, "us um ō ī ī ōs īs"),
]
DEFINITE = "INDF;NOM;SG DEF;NOM;SG DEF;DAT;SG INDF;NOM;PL DEF;NOM;PL DEF;GEN;PL"
LANGUAGES = {
    "header-as-form": HUNGARIAN,
    "missing-cells": HUNGARIAN,
    "shifted-cells": HUNGARIAN,
    "lost-marks": LATIN,
    "split-lemma": LATIN,
    "stray-character": LATIN,
    "wrong-class": [LATIN[1], table("N", NOUN_CELLS, "us um uī ūs ūs ūs ibus")],
    "merged-cells": [table("N", NOUN_CELLS, "- ı a ın lar ları lara")],
    "missing-variant": [table("V", "NFIN PRS PST IMP", "e er et/a -")],
    "run-together": [table("N", DEFINITE, "- en ene er erne ernes")],
    "wrong-word-class": [
        table("N", DEFINITE, "ur urinn inum ar arnir anna"),
        table("V", "NFIN IND;PST;1;SG IND;PST;2;SG IND;PRS;1;PL IND;PRS;2;PL", "a aði aðir um ið"),
    ],
}


def paradigm(stem, endings):
    return [(stem + endings[0][0], re.sub("c(?=[eí])", "qu", stem + e), c) for e, c in endings]


def invented(classes):
    chance = random.Random(1)
    onsets = [*"bcdfglmnprstv", "gr", "tr", "pl", "st"]
    for number in range(400):
        syllables = (chance.choice(onsets) + chance.choice("aeiou") for _ in range(2 + number % 2))
        stem = "".join(syllables) + chance.choice("cclmnrst" if classes is SPANISH else "lmnrst")
        yield from paradigm(stem, classes[number % len(classes)])


def example(rule, label):
    block = re.search(rf"{label}:\n((?:    .*\n?)+)", rule.explanation)[1]
    return [tuple(row.strip().split(" | ")) for row in block.splitlines()]


@pytest.mark.parametrize("rule", rules("paradigm"), ids=lambda rule: rule.name)
def test_a_rules_own_example(rule, tmp_path):
    classes = LANGUAGES.get(rule.name, SPANISH)
    wrong, right = example(rule, "Wrong"), example(rule, "Right")
    lemma, shown = right[0][0], {cell for _, _, cell in wrong + right}
    endings = next(each for each in classes if lemma.endswith(each[0][0]))
    stem = lemma.removesuffix(endings[0][0])
    rest = [row for row in paradigm(stem, endings) if row[2] not in shown]
    others = list(dict.fromkeys(invented(classes)))
    spell_checker = None
    if "--hunspell" in rule.explanation:
        words = sorted({row[1] for row in others + rest + right})
        (tmp_path / "xx.aff").write_text("SET UTF-8\n")
        (tmp_path / "xx.dic").write_text("\n".join([str(len(words)), *words, ""]), "utf-8")
        spell_checker = open_hunspell(tmp_path / "xx.dic")

    def found_in(rows):
        # Where the example is of a wrong lemma, all the word's rows have it.
        lemmas = {row[0] for row in rows[:2]}
        own = [(rows[0][0] if len(lemmas) == 1 else a, b, c) for a, b, c in rest]
        content = "".join("\t".join(row) + "\n" for row in rows + own + others).encode()
        found = validate(parse_dataset(content, Path("data.tsv"), None, "data"), (), spell_checker)
        return set(found.filter(pl.col("lemma").is_in([row[0] for row in rows]))["rule"])

    assert rule.name in found_in(wrong)
    assert rule.name not in found_in(right)
