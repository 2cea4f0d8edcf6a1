"""Paradigms that are filed under the wrong part of speech."""

from tests.support.invented_nouns import CASES, findings_of, moved, nouns, stems


def test_paradigms_under_the_wrong_part_of_speech():
    lemmas = stems(62)
    persons = {"1;SG": "io", "2;SG": "ex", "3;SG": "yt", "1;PL": "um", "2;PL": "ic", "3;PL": "wn"}

    def verbs(chosen):
        return [(a, a + end, f"V;PRS;{cell}") for a in chosen for cell, end in persons.items()]

    nouns_cells = [(a, b, "V" + c[1:]) for a, b, c in nouns(lemmas[60:61])]
    verbs_forms = [
        (a, b, f"N;{case};SG") for (a, b, _), case in zip(verbs(lemmas[61:]), CASES, strict=True)
    ]
    found = findings_of(
        "wrong-word-class", nouns(lemmas[:30]) + verbs(lemmas[30:60]) + nouns_cells + verbs_forms
    )
    assert moved(found) == set(nouns(lemmas[60:61]))
    assert {f["lemma"] for f in found} == set(lemmas[60:])


def test_many_tables_of_another_word_class_are_told_by_their_headers():
    lemmas = stems(80)
    adjectives = [(a, b + "o", "ADJ" + c[1:]) for a, b, c in nouns(lemmas[30:70])]
    misfiled = [(a, "singular" if a == b else b, "ADJ" + c[1:]) for a, b, c in nouns(lemmas[70:])]
    found = findings_of("wrong-word-class", nouns(lemmas[:30]) + adjectives + misfiled)
    assert {f["lemma"] for f in found} == set(lemmas[70:])
