"""Cells and variants that a paradigm lacks."""

import random

import polars as pl

from tests.support.invented_nouns import findings_of, nouns, stems


def test_free_variants_are_no_merger_and_a_missing_one_is_offered():
    lemmas = stems(60)
    rows = nouns(lemmas) + [(lemma, lemma + "ain", "N;GEN;SG") for lemma in lemmas[1:]]
    found = findings_of("missing-variant", rows)
    assert [(f["category"], f["action"], f["new_form"]) for f in found] == [
        ("free-variation", "add", lemmas[0] + "ain")
    ]
    assert not any(f["safe"] for f in found)


def test_a_missing_cell_is_a_note_and_a_missing_plural_is_not():
    lemmas = stems(30)
    rows = [row for row in nouns(lemmas)[:-1] if row[0] != lemmas[0] or "SG" in row[2]]
    (note,) = findings_of("missing-cells", rows)
    assert (note["lemma"], note["severity"]) == (lemmas[-1], "info")
    assert "N;ABL;PL" in note["message"]


def test_a_fragment_is_a_note_but_not_in_a_sample():
    rows = nouns(stems(60))
    (note,) = findings_of("missing-cells", rows[:-11])
    assert (note["lemma"], note["severity"]) == (rows[-1][0], "info")
    assert "and 7 more" in note["message"]
    assert findings_of("missing-cells", random.Random(0).sample(rows, 200)) == []


def test_a_source_supplies_the_rows_that_a_fragment_lacks(cli, write_rows, tmp_path):
    rows = nouns(stems(30))
    data, reference = write_rows(rows[:-11]), write_rows(rows, "reference.tsv")
    assert cli("audit", data, "--reference", reference, "--out", tmp_path / "out").status == 0
    found = pl.read_ndjson(tmp_path / "out/data/findings.jsonl").filter(action="add", safe=False)
    assert sorted(found.select("lemma", "new_form", "new_features").rows()) == sorted(rows[-11:])
