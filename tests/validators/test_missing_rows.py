"""Cells and variants that a paradigm lacks."""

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
