"""A report claims only what its test set can show."""

import pytest


@pytest.fixture
def said(evaluated, tmp_path):
    """The terminal's text, the Markdown and the page of one evaluation, as one string."""

    def run(gold, *options, **systems):
        printed = evaluated(gold, *options, **systems)["printed"]
        files = (tmp_path / "report" / f"evaluation.{kind}" for kind in ("md", "html"))
        return " ".join(" ".join([printed, *(file.read_text("utf-8") for file in files)]).split())

    return run


def wrong_at(rows, *places):
    return [(a, "zzz" if at in places else b, c) for at, (a, b, c) in enumerate(rows)]


def starred(rows):
    """A gold whose second row has a fault with no certain fix."""
    return [rows[0], (rows[1][0], f"*{rows[1][1]}", rows[1][2]), *rows[2:]]


@pytest.mark.parametrize("variants", [[], [("talad", "taladek", "N;NOM;PL")]])
def test_nothing_is_said_of_a_correction_that_was_not_made(said, nouns, variants):
    gold = nouns + variants
    text = said(gold, one=gold, two=wrong_at(gold, 5))
    assert text.count("Nothing in the gold was corrected") == 3
    for claim in ("ranking", "On corrected gold", "when corrected", "0 items;", "left out"):
        assert claim not in text


def test_a_ranking_that_withstands_a_correction_says_how_large_that_was(said, nouns):
    text = said(starred(nouns), one=nouns, two=wrong_at(nouns, 5))
    assert "The ranking is the same on corrected gold, which differs in 1 item." in text
    assert "fault with 1 item, and corrects none. The corrected gold leaves out 1 item." in text


def test_a_tie_is_called_one(said, nouns):
    text = said(starred(nouns), one=nouns, two=nouns)
    assert "The systems tie" in text and "ranking" not in text


def test_one_faultless_system_is_compared_with_no_other(said, nouns):
    text = said(nouns, one=nouns)
    for claim in ("ranking", "Overlap", "total counts", "seem silly", "Edits are attested"):
        assert claim not in text
    assert "Only an outside source could show" in text


def test_missing_predictions_are_not_passed_off_as_no_errors(said, nouns):
    assert "count 40 missing predictions as wrong" in said(nouns, one=nouns[40:])


def test_a_source_that_lacks_the_lemmas_vouches_for_nothing(said, cli, write_rows, nouns, tmp_path):
    source = write_rows([*nouns[:4], ("other", "others", "N;NOM;PL")], "source.tsv")
    audit = tmp_path / "audit"
    cli("audit", write_rows(nouns, "all.tsv"), "--reference", source, "--out", audit)
    assert "have the lemma of 4 of 240 items" in said(nouns, "--audit", audit, one=nouns)


def test_a_handful_of_items_rules_out_no_chance(said, nouns):
    gold = [(lemma, f"*{form}", cell) for lemma, form, cell in nouns[:3]] + nouns[3:5]
    text = said(gold, one=wrong_at(gold, 3, 4), two=nouns[:5])
    assert "two now leads one by 100.00 points, which may be chance" in text


@pytest.mark.parametrize("cells", [("V;1;SG;3;PL", "V;3;SG;1;PL"), ("V;CAUS;PASS", "V;PASS;CAUS")])
def test_the_form_of_another_order_of_tags_is_no_variant(evaluated, nouns, cells):
    def conjugated(*endings):
        pairs = list(zip(endings, cells, strict=True))
        return [(stem, stem + end, cell) for stem, _, _ in nouns[::4] for end, cell in pairs]

    (scores,) = evaluated(conjugated("mi", "tu"), one=conjugated("tu", "tu"))["scores"]
    assert (scores["accuracy"], scores["corrected_accuracy"], scores["target"]) == (0.5, 0.5, 0)
