"""Words from around a table's cells that stand in place of forms."""

from tests.support.invented_nouns import findings_of, nouns, stems


def test_a_pronoun_under_many_lemmas_is_only_suggested_and_words_like_terms_stay():
    lemmas = stems(25)
    right = [*nouns(lemmas), ("runnen", "gerund", "V.PTCP;PST"), ("passen", "past", "V;PRS;3;SG")]
    rows = [*right, *((lemma, "wir", "N;NOM;PL") for lemma in lemmas)]
    found = findings_of("header-as-form", rows)
    assert {(f["form"], f["action"]) for f in found} == {("wir", "drop")}
    assert not any(f["safe"] for f in found)
