import json
import unicodedata
from importlib.resources import files

import pytest
from openpyxl import load_workbook
from selectolax.lexbor import LexborHTMLParser

import morphaudit

EXAMPLE = files("morphaudit") / "example"


def with_forms(rows, forms):
    """The rows with other forms at these indexes."""
    return [(lemma, forms.get(at, form), cell) for at, (lemma, form, cell) in enumerate(rows)]


def pick(record, *names):
    return tuple(record[name] for name in names)


def test_scores_count_a_missing_prediction_as_empty(evaluated, nouns):
    said = [*with_forms(nouns, {1: "taladak", 2: ""})[:-1], ("zuz", "zuzok", "N;NOM;PL")]
    report = evaluated(nouns, one=[("talad", "x", "N;NOM;SG"), *said])
    scores = report["by_system"]["one"]
    assert scores["accuracy"] == pytest.approx(237 / 240)
    assert scores["distance"] == pytest.approx((1 + len("taladnu") + len("lemivoknu")) / 240)
    assert scores["accuracy_low"] < scores["accuracy"] < scores["accuracy_high"] <= 1
    assert pick(scores, "missing", "extra", "repeated", "errors") == (1, 1, 1, 2)
    assert [pick(row, "problem", "line", "form") for row in report["unmatched"]] == [
        ("missing", 240, "lemivoknu"),
        ("repeated", 1, "x"),
        ("extra", 241, "zuzok"),
    ]
    assert pick(report["errors"][1], "category", "subcategory") == ("silly", "empty")


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda lemma, form, cell: (lemma, form, ";".join(reversed(cell.split(";")))),
        lambda lemma, form, cell: (lemma, cell, form),
        lambda lemma, form, cell: (form, lemma, cell),
        lambda lemma, form, cell: (lemma, f" {form} ", f"{cell.lower()}\r"),
        lambda lemma, form, cell: (lemma, form, cell, "-0.25"),
        lambda *fields: [f'"{field}"' for field in fields],
        lambda *fields: [unicodedata.normalize("NFD", field) for field in fields],
    ],
    ids=[
        "tag order",
        "form last",
        "form first",
        "spaces and case",
        "score column",
        "quoted",
        "NFD",
    ],
)
def test_how_predictions_are_written_does_not_matter(evaluated, nouns, rewrite):
    gold = [(f"é{lemma}", f"é{form}", cell) for lemma, form, cell in nouns]
    said = with_forms(gold, {1: "étaladnu", 6: ""})
    report = evaluated(gold, plain=said, other=[rewrite(*row) for row in reversed(said)])
    plain, other = (scores | {"system": ""} for scores in report["scores"])
    assert plain == other
    assert pick(plain, "correct", "missing", "allomorphy", "silly") == (238, 0, 1, 1)


def test_a_system_that_always_says_the_same_is_not_read_backwards(evaluated, nouns):
    said = [(lemma, f"ab{'cde'[at % 3]}", cell) for at, (lemma, _, cell) in enumerate(nouns)]
    assert pick(evaluated(nouns, a=said)["scores"][0], "missing", "silly") == (0, 240)


def test_a_question_with_two_gold_forms_is_two_items(evaluated, nouns):
    gold = [*nouns, ("talad", "taladim", "N;NOM;PL")]
    hedging = [("talad", form, "N;NOM;PL") for form in ("taladok", "taladim", "x", "y")]
    report = evaluated(gold, copy=gold[::-1], one_form=nouns, hedging=nouns + hedging)
    scores = {
        name: pick(s, "correct", "corrected_correct") for name, s in report["by_system"].items()
    }
    assert scores == {"copy": (241, 241), "one_form": (240, 241), "hedging": (239, 239)}
    assert report["target_errors"]["free-variation"] == 1


def test_corrected_gold_can_change_the_ranking(evaluated, nouns):
    gold = with_forms(nouns, {1: "talad\u200bok", 5: "talep\u200bok", 9: "{{{2}}}"})
    report = evaluated(gold, parrot=gold, learner=nouns)
    parrot, learner = report["scores"]
    assert pick(report, "items", "corrected_items", "faulty_items") == (240, 239, 3)
    assert pick(parrot, "rank", "corrected_rank", "lost", "errors") == (1, 2, 2, 0)
    assert pick(learner, "rank", "corrected_rank", "gained", "target") == (2, 1, 2, 3)
    assert learner["corrected_accuracy"] == 1
    assert report["ranking_changes"]
    assert "learner now leads parrot by 0.84 points, which may be chance." in report["printed"]
    assert [row["corrected_gold"] for row in report["corrections"]] == ["taladok", "talepok", None]


def test_overlap_is_shared_errors_over_all_errors(evaluated, nouns):
    a, b = with_forms(nouns, {1: "x", 2: "x"}), with_forms(nouns, {2: "y", 3: "y", 4: "y"})
    report = evaluated(nouns, a=a, b=b)
    assert report["overlap"] == report["comparisons"][0]["overlap"] == 1 / 4
    assert not report["ranking_changes"]


def test_a_row_from_another_cell_is_a_target_error_and_left_out(evaluated, cli, tmp_path):
    cli("audit", EXAMPLE / "hun.tsv", "--out", tmp_path / "audit")
    moved = morphaudit.audit(EXAMPLE / "hun.tsv").findings.filter(
        field="features", action="replace"
    )
    gold = moved.select("lemma", "form", "features").rows()[:10]
    said = [(lemma, lemma, cell) for lemma, _, cell in gold]
    report = evaluated(gold, "--audit", tmp_path / "audit", a=said)
    assert report["target_errors"]["extraction"] == len(report["errors"]) > 5
    assert all(error["corrected_gold"] != error["gold"] for error in report["errors"])
    assert report["lang"] == "hun"


def test_lost_macrons_and_attested_variants_are_target_errors(evaluated, cli, tmp_path):
    sources = {"wiktionary": EXAMPLE / "wiktionary.ndjson"}
    cli("audit", EXAMPLE, "--wiktionary", sources["wiktionary"], "--out", tmp_path / "audit")
    found = morphaudit.audit(EXAMPLE / "lat.tsv", **sources).findings
    varied = found.filter(category="free-variation").row(0, named=True)
    long = found.filter(found["new_lemma"].str.contains("^.ē"), field="lemma").row(0, named=True)
    gold = [pick(row, "lemma", "form", "features") for row in (varied, long)]
    said = with_forms(gold, {0: varied["new_form"], 1: long["form"].replace("ē", "e", 1)})
    report = evaluated(gold, "--audit", tmp_path / "audit", "--lang", "lat", a=said)
    assert [pick(error, "subcategory", "accepted") for error in report["errors"]] == [
        ("free-variation", True),
        ("extraction", True),
    ]
    assert pick(report["scores"][0], "accuracy", "corrected_accuracy") == (0, 1)


def test_training_data_is_evidence(evaluated, nouns, write_rows):
    said = with_forms(nouns, {1: "taladim"})
    assert evaluated(nouns, a=said)["errors"][0]["category"] == "silly"
    train = write_rows([("berad", "beradim", "N;NOM;PL")], "train.tsv")
    error = evaluated(nouns, "--train", train, a=said)["errors"][0]
    assert pick(error, "category", "example_lemma", "example_form") == (
        "allomorphy",
        "berad",
        "beradim",
    )


def test_agreement_reaches_the_queue_only_when_asked(evaluated, cli, nouns, write_rows, tmp_path):
    whole = write_rows([("zuz", "zuzok", "N;NOM;PL"), *nouns], "whole.tsv")
    audit, queue = tmp_path / "audit", tmp_path / "audit/whole/suggestions.jsonl"
    cli("audit", whole, "--out", audit)
    agreed, lone = with_forms(nouns, {1: "taladak"}), with_forms(nouns, {1: "taladak", 5: "x"})
    report = evaluated(nouns, "--audit", audit, a=agreed, b=lone, c=nouns)
    assert [pick(s, "line", "form", "new_form", "safe") for s in report["suggestions"]] == [
        (3, "taladok", "taladak", False)
    ]
    assert not queue.exists()

    other = with_forms(nouns, {5: "talepak"})
    for rows in (agreed, other, agreed):
        evaluated(nouns, "--audit", audit, "--suggest", a=rows, b=rows)
    queued = [json.loads(line)["new_form"] for line in queue.read_text().splitlines()]
    assert queued == ["taladak", "talepak"]


def test_an_accepted_suggestion_corrects_the_gold(evaluated, cli, nouns, write_rows, tmp_path):
    audit, sheet = tmp_path / "audit", tmp_path / "queue.xlsx"
    cli("audit", write_rows(nouns), "--out", audit)
    said = with_forms(nouns, {1: "taladak"})
    evaluated(nouns, "--audit", audit, "--suggest", a=said, b=said)
    cli("review", audit, "--export", sheet)
    book = load_workbook(sheet)
    header, row = book["Rows"].iter_rows()
    row[[cell.value for cell in header].index("decision")].value = "accept"
    book.save(sheet)
    assert cli("review", audit, "--import", sheet, "--reviewer", "a").status == 0
    report = evaluated(nouns, "--audit", audit, a=said, b=said)
    assert pick(report["scores"][0], "target", "corrected_accuracy") == (1, 1)
    assert not report["suggestions"]


def test_suggestions_name_the_golds_own_lines(evaluated, nouns):
    said = with_forms(nouns, {1: "taladak"})
    report = evaluated(["lemma\tform\tfeatures", "", *nouns], a=said, b=said)
    assert report["suggestions"][0]["line"] == report["errors"][0]["line"] == 4


def test_one_question_with_endless_answers_is_no_burden(evaluated):
    gold = [("kat", f"kat{a}{b}", "N;PL") for a in "aeiou" for b in "bcdfghklmnprst"]
    assert evaluated(gold, a=gold)["scores"][0]["corrected_accuracy"] == 1


def test_reports_list_every_error_as_text(evaluated, nouns, tmp_path):
    forms = {at: f"<b>|{at}`" for at in range(0, 240, 2)}
    report = evaluated(nouns, a=[*with_forms(nouns, forms), ("<u>", "<u>", "N;<u>")])
    assert [error["prediction"] for error in report["errors"]] == list(forms.values())
    page = LexborHTMLParser((tmp_path / "report/evaluation.html").read_text())
    shown = [row.css("td")[4].text().strip() for row in page.css("details tbody tr")][:-1]
    assert not page.css("details td b, u")
    assert shown == list(forms.values())
    markdown = (tmp_path / "report/evaluation.md").read_text()
    assert all(form.replace("|", "\\|") in markdown for form in forms.values())
    assert all(f"Table {number}:" in text for number in "245" for text in (markdown, page.text()))


def test_clauses(evaluated):
    people = {"I": "1,SG", "we": "1,PL", "they": "3,PL"}
    gold = [
        (verb, f"IND;{tense};NOM({tags})", f"{who} {form}.")
        for verb in ("walk", "jump", "call")
        for who, tags in people.items()
        for tense, form in (("PST", f"{verb}ed"), ("FUT", f"will {verb}"))
    ]
    said = [("walk", "NOM(SG,1);PST;IND", "we walked."), ("walk", gold[1][1], "I wlil walk.")]
    report = evaluated(gold, a=said + gold[2:])
    assert [error["category"] for error in report["errors"]] == ["allomorphy", "silly"]


def test_the_same_inputs_give_the_same_report(evaluated, nouns):
    said = with_forms(nouns, {at: nouns[at - 1][1] for at in range(1, 240, 7)})
    first = evaluated(nouns, a=said, b=said[:200])
    assert evaluated(nouns, a=said, b=said[:200]) == first
    assert evaluated(nouns, "--seed", 1, a=said, b=said[:200])["scores"] != first["scores"]


def test_systems_are_named_by_what_tells_them_apart(cli, nouns, write_rows):
    gold = write_rows(nouns)
    paths = [write_rows(nouns, f"runs/{name}/final/test.tsv") for name in ("lstm", "rules")]
    printed = cli("evaluate", gold, *paths, f"oracle={gold}").out
    assert [line.split()[0] for line in printed.splitlines()[2:5]] == ["lstm", "rules", "oracle"]


def test_bad_input_is_refused_with_its_cause(cli, nouns, write_rows, tmp_path):
    gold, other = write_rows(nouns), write_rows([("zuz", "zuzok", "N;NOM;PL")], "other.tsv")
    covered = write_rows([(lemma, "", cell) for lemma, _, cell in nouns], "covered.tsv")
    notes = write_rows(["my notes"], "mine/evaluation.md")
    cli("audit", other, "--lang", "fin", "--out", tmp_path / "audit")
    for arguments, cause in [
        ((gold, other), "no prediction has the lemma and features of a gold row"),
        ((covered, gold), "has no forms"),
        ((gold, gold, gold), "name each as NAME=FILE"),
        ((gold, tmp_path / "absent"), "No such file"),
        ((gold, gold, "--suggest"), "needs --audit"),
        ((gold, gold, "--resamples", 0), "resamples must be"),
        ((gold, gold, "--audit", tmp_path / "audit"), "has only 0 of the 240 rows"),
        ((gold, gold, "--audit", tmp_path / "audit", "--lang", "hun"), "no audit of the language"),
        ((gold, gold, "--out", tmp_path / "audit/other"), "is an audit's folder"),
        ((gold, gold, "--out", notes.parent), "is not from an evaluation"),
    ]:
        done = cli("evaluate", *arguments)
        assert done.status == 2
        assert cause in done.err
    assert notes.read_text() == "my notes\n"


def test_real_submissions_score_as_line_by_line(cli, corpus, tmp_path):
    gold = corpus / "tasks/2022/development_languages/kat.gold"
    said = corpus / "predictions/2022/cluzh/part1/kat_large.test"
    assert cli("evaluate", gold, said, "--out", tmp_path).status == 0
    lines = (path.read_text(encoding="utf-8").splitlines() for path in (gold, said))
    right = [a.split("\t")[1] == b.split("\t")[1] for a, b in zip(*lines, strict=True)]
    scores = json.loads((tmp_path / "evaluation.json").read_bytes())["scores"][0]
    assert scores["accuracy"] == sum(right) / len(right)
