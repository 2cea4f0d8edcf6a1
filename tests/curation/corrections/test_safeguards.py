from collections import defaultdict

from hypothesis import given
from hypothesis import strategies as st

from tests.curation.corrections.test_corrections import audited, corrected

VERBS = ("walk", "talk", "jump")


def lines(*rows):
    return "".join("\t".join(row) + "\n" for row in rows).encode()


def paradigms(**endings):
    return lines(*((v, v + end, f"V;{tag}") for v in VERBS for tag, end in endings.items()))


def relabel(line, features, **more):
    return {"line": line, "field": "features", "new_features": features} | more


def test_a_cell_gets_no_second_form_without_evidence():
    content = paradigms(PRS="s", PST="ed")
    audit = audited(content, relabel(1, "V;PST"))
    assert audit.findings.select("safe", "applied", "severity").row(0) == (False, False, "warning")
    assert "a second form" in audit.findings["evidence"][0]
    moved = content.replace(b"walks\tV;PRS", b"walks\tV;PST")
    assert corrected(content, relabel(1, "V;PST", page="walk")) == moved
    assert corrected(content, relabel(1, "V;PST", status="accepted")) == moved
    assert corrected(content, relabel(1, "V;PST"), apply="all") == moved


def test_a_form_that_stays_holds_back_the_chain_behind_it():
    content = paradigms(PRS="s", PST="ed", PROG="ing")
    chain = [relabel(1, "V;PST"), relabel(2, "V;PROG"), relabel(3, "V;NFIN")]
    assert audited(content, *chain).findings["applied"].all()
    chain[2]["status"] = "rejected"
    assert corrected(content, *chain) == content


def test_an_added_form_needs_evidence_too():
    content = lines(("cykel", "cyklencykelen", "N;DEF"))
    first, second = ({"line": 1, "new_form": form} for form in ("cyklen", "cykelen"))
    assert corrected(content, first, second | {"action": "add"}).count(b"\n") == 2
    assert corrected(content, first, second | {"action": "add", "new_form": "cykla"}) == content


def test_homographs_are_not_merged_even_in_part():
    content = lines(
        ("bank", "bank", "N;SG"),
        ("bank", "banken", "N;PL"),
        ("bank²", "bank", "N;SG"),
        ("bank²", "bänke", "N;PL"),
    )
    fixes = ({"line": line, "field": "lemma", "new_lemma": "bank"} for line in (3, 4))
    assert corrected(content, *fixes) == content


def test_an_accepted_second_form_holds_back_no_other_fix():
    content = lines(("walk ", "walked", "V;PST"), ("walk ", "walkt", "V;PRS"))
    trims = ({"line": line, "field": "lemma", "new_lemma": "walk"} for line in (1, 2))
    fixed = corrected(content, *trims, relabel(2, "V;PST", status="accepted"))
    assert fixed == lines(("walk", "walked", "V;PST"), ("walk", "walkt", "V;PST"))


def test_two_cells_are_not_merged_whatever_the_evidence():
    content = paradigms(LGSPEC1="ed", LGSPEC2="t") + lines(("put", "put", "V;LGSPEC2"))
    fixes = [relabel(line, "V;LGSPEC1", page="page") for line in (2, 4, 6, 7)]
    audit = audited(content, *fixes)
    assert not audit.findings["applied"].any()
    assert "tells cells apart" in audit.findings["evidence"][0]


def test_what_alone_tells_two_cells_apart_stays_in_the_forms():
    content = paradigms(PRS="a", PST="a\u200b")
    fixes = [{"line": 2 * n + 2, "new_form": f"{verb}a"} for n, verb in enumerate(VERBS)]
    assert corrected(content, *fixes) == content
    assert corrected(paradigms(PRS="a", PST="a "), *fixes) == paradigms(PRS="a", PST="a")


def test_empty_slots_that_tell_cells_apart_stay(cli, write_rows, tmp_path):
    rows = [(v, v + end, tags) for v in VERBS for end, tags in (("i", "V;1;"), ("me", "V;;1"))]
    path = write_rows([*rows, ("put", "puts", "V;;PRS")])
    said = cli("check", path, "--limit", "0").out
    assert (said.count("Suggestion:"), said.count("Fix:")) == (6, 1)
    assert cli("audit", path, "--out", tmp_path / "out").status == 0
    assert (tmp_path / "out/data/corrected.tsv").read_bytes() == lines(
        *rows, ("put", "puts", "V;PRS")
    )


def test_a_row_with_a_gloss_of_its_own_is_not_merged():
    content = lines(("walk", "walked", "V;PST", "went"), ("walk", "walkd", "V;PST", "led"))
    assert corrected(content, {"line": 2, "new_form": "walked"}).count(b"walked") == 2


@given(st.dictionaries(st.integers(1, 9), st.sampled_from(["PRS", "PST", "PROG", "NFIN", "FUT"])))
def test_no_relabelling_leaves_two_forms_in_a_cell(moves):
    content = paradigms(PRS="s", PST="ed", PROG="ing")
    fixes = [relabel(line, f"V;{tag}") for line, tag in moves.items()]
    forms = defaultdict(set)
    for row in corrected(content, *fixes).splitlines():
        lemma, form, features = row.split(b"\t")
        forms[lemma, features].add(form)
    assert sorted(map(len, forms.values())) == [1] * 9
