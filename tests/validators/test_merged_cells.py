"""A cell that is merged with another in all or most lemmas."""

from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.invented_nouns import BUILDS, findings_of, moved, nouns, stems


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


RARE_CASES = ("ESS", "PRIV", "TERM", "VOC")
SHARES = st.sampled_from([0, 0.02, 0.25, 0.5, 0.75, 0.98, 1])


@settings(max_examples=12)
@given(
    st.sampled_from(list(BUILDS)),
    st.sampled_from([["DAT;PL"], ["DAT;SG", "INS;PL"], ["DAT;PL", "INS;PL", "ABL;PL"]]),
    st.lists(SHARES, min_size=3, max_size=3),
    st.randoms(use_true_random=True),
)
def test_mending_any_share_of_lemmas_or_cells_leaves_the_rest_flagged(build, cells, shares, chance):
    lemmas = stems(50)
    right = nouns(lemmas, build)
    other_number = {"SG": "PL", "PL": "SG"}
    unmended = {
        (lemma, f"N;{cell}"): f"N;{cell[:4]}{other_number[cell[4:]]}"
        for cell, share in zip(cells, shares, strict=False)
        for lemma in chance.sample(lemmas, round(len(lemmas) * (1 - share)))
    }
    rows = [(a, b, unmended.get((a, c), c)) for a, b, c in right]
    assert moved(findings_of("merged-cells", rows)) == set(right) - set(rows)


def test_variants_of_a_lemma_that_lacks_a_cell_are_no_merger():
    lemmas = stems(40)
    rows = [row for row in nouns(lemmas) if row[0] != lemmas[0] or row[2] != "N;DAT;SG"]
    assert findings_of("merged-cells", [*rows, (lemmas[0], lemmas[0] + "ain", "N;GEN;SG")]) == []


def test_the_azerbaijani_rows_that_a_maintainer_left_stay_flagged(corpus):
    def flagged(name):
        text = (corpus / "history/aze-e4b0b78" / name).read_text("utf-8")
        rows = [tuple(line.split("\t")) for line in text.splitlines() if line.count("\t") == 2]
        found = findings_of("merged-cells", rows)
        return set(rows), {(f["lemma"], f["form"], f["features"]) for f in found}

    (_, before), (rows, after) = flagged("before"), flagged("after")
    assert after == before & rows
    assert len(after) > 300


def test_cells_that_few_lemmas_have_do_not_hide_a_half_mended_one():
    lemmas = stems(60)
    right = nouns(lemmas)
    rare = [(a, f"{a}ler{c.lower()}", f"N;{c};PL") for a in lemmas[:12] for c in RARE_CASES]
    rows = [(a, b, c.replace("DAT;PL", "ACC;PL") if a in lemmas[35:] else c) for a, b, c in right]
    assert moved(findings_of("merged-cells", rows + rare)) == set(right) - set(rows)
