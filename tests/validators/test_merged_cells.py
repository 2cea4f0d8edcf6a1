"""A cell that is merged with another in all or most lemmas."""

from itertools import product

from tests.support.invented_nouns import findings_of, moved, nouns, stems


def test_a_cell_merged_in_all_lemmas_is_told_by_the_gap():
    right = nouns(stems(40))
    rows = [(a, b, c.replace("DAT;PL", "ACC;PL")) for a, b, c in right]
    found = findings_of("merged-cells", rows)
    assert moved(found) == set(right) - set(rows)
    assert not any(f["safe"] for f in found)


def test_a_merged_cell_gets_no_bundle_whose_tags_never_go_together():
    endings = {"PRS;IND": "ab", "PST;IND": "is", "PRS;COND": "uks"}
    helpers = {"PRS;IND": "on", "PST;IND": "olis", "PRS;COND": "oluks"}
    right = [
        row
        for lemma, (cell, ending) in product(stems(40), endings.items())
        for row in (
            (lemma, lemma + ending, f"V;{cell}"),
            (lemma, lemma + "tu" + ending, f"V;PASS;{cell}"),
            (lemma, f"{lemma}nud {helpers[cell]}", f"V;PRF;{cell}"),
        )
    ]
    rows = [(a, b, c.replace("PRF;PST;IND", "PRF;PRS;COND")) for a, b, c in right]
    assert moved(findings_of("merged-cells", rows)) == set(right) - set(rows)
