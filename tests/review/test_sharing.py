"""Workbooks, and the files for upstream."""

import csv
import subprocess
from datetime import datetime

import pytest
from openpyxl import load_workbook

RISKY = ["-a", "=n", "1-2", "007", "#N/A", "TRUE", "+x", "@y"]
TYPO = ("lup", "lpui", "N;PL;INDF")


class Sheets:
    def __init__(self, project, path, *options):
        self.project, self.path = project, path
        assert project.audit().command("--export", path, *options).status == 0
        self.book = load_workbook(path)

    def cell(self, sheet, column, **where):
        header, *rows = self.book[sheet].iter_rows()
        ((name, value),) = where.items()
        names = [cell.value for cell in header]
        return next(row for row in rows if row[names.index(name)].value == value)[
            names.index(column)
        ]

    def send_back(self):
        self.book.save(self.path)
        return self.project.command("--import", self.path)


@pytest.fixture
def export(project, tmp_path):
    return lambda *options: Sheets(project, tmp_path / "queue.xlsx", *options)


def test_forms_stay_text_there_and_back(project, export):
    for form in RISKY:
        project.claim(("x", form, "N;SG"), "odd")
    project.claim(("x", "bell\a", "N;SG"), "odd")
    sheets = export("--where", "rule=odd")
    for form in RISKY:
        cell = sheets.cell("Rows", "form", form=form)
        assert (cell.data_type, cell.number_format) == ("s", "@")
        typed = sheets.cell("Rows", "your form", form=form)
        assert typed.number_format == "@"
        typed.value, typed.data_type = f"{form}0", "s"
    sheets.cell("Rows", "decision", form="bell\\x07").value = "drop"
    assert "9 findings" in sheets.send_back().out
    assert [row[1] for row in project.audit().corrected[16:]] == [f"{form}0" for form in RISKY]


def test_a_pattern_with_exceptions_comes_back_from_a_rearranged_sheet(project, export):
    sheets = export()
    sheets.cell("Patterns", "decision", pattern="swapped").value = " Accepted "
    sheets.cell("Rows", "decision", lemma="masă").value = "REJECT"
    sheets.cell("Rows", "your category", lemma="țară").value = "Free variation"
    sheets.cell("Rows", "note", lemma="țară").value = 1984
    sheets.book["Rows"].insert_cols(1)
    sheets.book["Rows"].insert_rows(1, 2)
    sheets.book["Rows"].insert_rows(5)
    sheets.book["Rows"]["A1"] = "My review"
    sheets.book["Rows"].title = "Rânduri"
    project.rows = [row for row in reversed(project.rows) if row[0] != "casă"]
    project.add_noun("vacă")
    project.audit()
    assert "Rânduri row 4: skipped" in sheets.send_back().out
    assert project.audit().relabelled == ["școală", "țară"]
    assert project.findings.filter(lemma="țară")["category"].item() == "free-variation"
    assert (project.review["decisions"], project.review["new"]) == (1, 1)


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [
        ("decision", "perhaps", "Rows row 3: 'perhaps' is none of"),
        ("your form", datetime(2027, 1, 2), "Rows!G3 is a number, date or formula"),
        ("your form", "=n", "Rows!G3 is a number, date or formula"),
        ("your features", "N;(", "Rows row 3: the features can't be read"),
        ("proposed fix", "N;VOC", "Rows row 3 was changed outside the yellow columns"),
        ("form", "mesele", "Rows row 3 was changed outside the yellow columns"),
        ("id", "mine", "Rows row 3 has no id"),
    ],
)
def test_one_unreadable_answer_imports_nothing(project, export, column, value, cause):
    sheets = export()
    sheets.cell("Rows", "decision", lemma="casă").value = "accept"
    sheets.cell("Rows", column, lemma="masă").value = value
    run = sheets.send_back()
    assert (run.status, project.decisions.exists()) == (2, False)
    assert cause in run.err


def as_text(sheets, title, encoding="utf-8", separator=","):
    path = sheets.path.with_suffix(".csv")
    with path.open("w", encoding=encoding, errors="replace", newline="") as stream:
        csv.writer(stream, delimiter=separator).writerows(sheets.book[title].values)
    return sheets.project.command("--import", path)


@pytest.mark.parametrize(
    "saved",
    [
        ("utf-8", ","),
        ("utf-8-sig", ";"),
        ("utf-16", "\t"),
        ("utf-16-le", ","),
        ("utf-16-be", ";"),
        ("utf-32", "\t"),
    ],
)
def test_the_rows_sheet_comes_back_as_text(project, export, saved):
    sheets = export()
    sheets.cell("Rows", "decision", lemma="țară").value = "accept"
    assert "holds one sheet" in as_text(sheets, "Rows", *saved).out
    assert project.audit().relabelled == ["țară"]


def test_text_that_lost_letters_or_rows_is_refused(project, export):
    project.claim(TYPO, "odd")
    sheets = export("--where", "rule=odd")
    sheets.cell("Rows", "your form", lemma="lup").value = "lupșori"
    assert "a letter may be lost" in as_text(sheets, "Rows", "cp1252").err
    assert "without its rows" in as_text(sheets, "Patterns").err
    assert not project.decisions.exists()


def test_a_workbook_still_counts_once_its_rows_are_respelt_or_sorted(project, export):
    note = {"field": "features", "category": "schema", "cause": "convention: older spellings"}
    project.claim(project.rows[0], "older", **note)
    project.claim(project.rows[4], "gaps", field="row", category="extraction")
    sheets = export()
    for pattern in ("swapped", "older", "gaps"):
        sheets.cell("Patterns", "decision", pattern=pattern).value = "reject"
    moved = {row: row for row in project.rows} | {project.rows[2]: ("casa", "casa", "N;DEF;PL")}
    project.rows = list(moved.values())
    moved |= {project.rows[0]: project.rows[9], project.rows[4]: project.rows[5]}
    project.claims = [(moved[row], said) for row, said in project.claims]
    project.audit()
    assert "skipped" not in sheets.send_back().out
    assert project.audit().findings.is_empty()


def test_a_workbook_is_never_overwritten_and_other_files_are_refused(project, export):
    path = export().path
    assert "may hold decisions" in project.command("--export", path).err
    assert "no sheet has a decision column" in project.command("--import", project.input).err
    path.write_bytes(path.read_bytes()[:-100])
    assert "not an .xlsx" in project.command("--import", path).err
    assert "FACET=VALUE" in project.command("--export", path.with_stem("b"), "--where", "a=b").err


def test_patches_hold_only_what_was_accepted(project, tmp_path):
    project.claim(TYPO, "typo", action="replace", new_form="lupi", category="wiktionary")
    project.claim(("urs", "urs ", "N;SG"), "space", action="replace", new_form="urs", safe=True)
    project.audit().decide("accept", note="Ask @someone | *now*")
    project.decide("reject", lemma="masă")
    project.decide("accept", "typo")
    folder = tmp_path / "upstream"
    assert project.command("--upstream", folder).status == 0
    original = project.input.read_text("utf-8")
    for name, expected in {"swapped": (3, 0), "typo": (0, 1), "all": (3, 1)}.items():
        project.input.write_bytes(original.encode())
        subprocess.run(["git", "apply", folder / f"ron/{name}.patch"], cwd=tmp_path, check=True)
        text = project.input.read_text("utf-8")
        assert (text.count("N;SG;DEF"), text.count("lupi"), "urs \t" in text) == (*expected, True)
    issue = (folder / "ron/swapped.md").read_text("utf-8")
    assert "This affects 3 rows of 3 lemmas in `ron.tsv`" in issue
    assert "| 3 | `casă` | `casa` | `N;PL;DEF` | features `N;SG;DEF` |" in issue
    assert "> Ask @\N{WORD JOINER}someone \\| \\*now\\* (Ana)" in issue
    assert "left out: 1 similar finding" in issue
    assert (folder / "wiktionary-pages.md").read_text("utf-8").splitlines()[-2:] == [
        "- [ ] [lup](https://en.wiktionary.org/wiki/lup#Romanian)",
        "  - `lpui` as `N;PL;INDF`: form `lupi`",
    ]
    assert "not empty" in project.command("--upstream", folder).err
