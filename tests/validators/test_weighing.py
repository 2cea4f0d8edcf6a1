"""How the claims on one row are weighed against each other and against the sources."""

import polars as pl

from morphaudit.validators.rule import findings
from morphaudit.validators.weighing import weigh
from tests.support.made_up_language import STEMS, attested, paradigms, subject


def weighed(claims, *sources):
    """Weighs claims of data-alone rules, all on the row `bala balam N;ACC;SG`."""
    usual = {"category": "unattributed", "field": "form", "severity": "warning", "message": "Odd."}
    row = pl.DataFrame({"line": [3]})
    made = [
        findings(row, **usual | {"action": "replace"} | claim).with_columns(rule=pl.lit(rule))
        for rule, claim in claims
    ]
    return weigh(pl.concat(made), subject(paradigms(STEMS), *sources))


SLIP = ("slip", {"confidence": 0.85, "new_form": "balem", "safe": True})


def test_the_likeliest_claim_speaks_for_a_row_and_the_lemma_is_a_question_apart():
    found = weighed(
        [
            ("weaker", {"confidence": 0.6, "field": "features", "new_features": "N;ACC;PL"}),
            SLIP,
            ("lemma", {"confidence": 0.5, "field": "lemma", "new_lemma": "bāla"}),
            ("variant", {"severity": "info", "action": "add", "new_form": "balan"}),
        ]
    )
    assert sorted(found["rule"]) == ["lemma", "slip"]


def test_the_two_halves_of_a_split_stand_or_fall_together():
    halves = [SLIP, ("slip", {"action": "add", "new_form": "balim", "safe": True})]
    better = ("header", {"confidence": 0.999, "action": "drop", "safe": True})

    assert weighed(halves)["safe"].to_list() == [True, True]
    assert weighed([*halves, better])["rule"].to_list() == ["header"]
    assert weighed(halves, attested(paradigms(STEMS), "treebank")).is_empty()


def test_a_wrong_form_that_wiktionary_shares_is_wiktionarys_error():
    (found,) = weighed([SLIP], attested(paradigms(STEMS))).iter_rows(named=True)
    assert (found["category"], found["page"], found["safe"]) == ("wiktionary", "bala", False)


def test_running_text_clears_a_row_or_bears_out_its_fix():
    assert weighed([SLIP], attested([("bala", "balam", "N;ACC;SG")], "treebank")).is_empty()
    backed = weighed([SLIP], attested([("bala", "balem", "N;ACC;SG")], "treebank"))
    assert backed["confidence"][0] > 0.95


def test_a_headword_that_states_no_case_does_not_clear_a_misplaced_form():
    move = ("move", {"confidence": 0.9, "field": "features", "new_features": "N;NOM;SG"})
    vague = attested([("bala", "balam", "N;SG")], origin=pl.lit("headword"))
    assert weighed([move], vague).select("category", "confidence").rows() == [("unattributed", 0.9)]
