import doctest
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import morphaudit

EXAMPLE = files("morphaudit") / "example"
FIELDS = ["lemma", "form", "features"]


def test_the_examples_in_the_docs():
    page = (Path(__file__).parents[1] / "docs/api.md").read_text(encoding="utf-8")
    examples = doctest.DocTestParser().get_doctest(page.replace("```", "\n"), {}, "api", None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert (failed, tried > 10) == (0, True)


@pytest.mark.parametrize("lang", ["eng", "hun", "lat", "ron"])
def test_a_frame_is_corrected_as_its_file_is(cli, tmp_path, lang):
    path, pages = EXAMPLE / f"{lang}.tsv", EXAMPLE / "wiktionary.ndjson"
    cli("audit", path, "--wiktionary", pages, "--apply", "all", "--out", tmp_path)
    result = morphaudit.audit(morphaudit.read(path), lang=lang, wiktionary=pages, apply="all")
    written = morphaudit.read(tmp_path / lang / "corrected.tsv")
    assert result.summary["applied"] > 0
    assert_frame_equal(result.corrected.select(FIELDS), written.select(FIELDS))


def test_findings_name_the_frames_own_lines():
    rows = pl.DataFrame({"lemma": "go", "form": ["goes", "went "], "features": ["V;PRS", "V;PST"]})
    for lines, expected in [([7, 9], 9), ([9, 7], 2), ([None, 9], 2), (["a", "b"], 2)]:
        found = morphaudit.audit(rows.with_columns(line=pl.Series(lines))).findings
        assert found["line"].to_list() == [expected]


def test_tokens_read_into_a_frame_stay_running_text(write_rows):
    sentence = ["dogs\tdog\tN;PL", "barked\tbark\tV;PST", ".\t.\tPUNCT", ""]
    tokens = morphaudit.read(write_rows(sentence * 5))
    assert morphaudit.audit(tokens).corrected.height == 15


def test_evaluate_takes_paths_frames_and_audits_alike(cli, tmp_path):
    path = EXAMPLE / "eng.tsv"
    cli("audit", path, "--out", tmp_path)
    result = morphaudit.audit(path)
    said = {"fixed": result.corrected}
    first, *others = (
        morphaudit.evaluate(gold, said, audit=audit).scores
        for gold, audit in [(path, None), (morphaudit.read(path), result), (str(path), tmp_path)]
    )
    assert first["corrected_accuracy"].item() > first["accuracy"].item()
    for other in others:
        assert_frame_equal(first, other)


ROW = pl.DataFrame({"lemma": ["go"], "form": ["went"], "features": ["V;PST"]})


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: morphaudit.read("absent.tsv"), "No such file"),
        (lambda: morphaudit.audit(ROW.drop("form")), "lacks the columns"),
        (lambda: morphaudit.audit(ROW.clear()), "has no rows"),
        (lambda: morphaudit.audit(ROW.with_columns(form=7)), "not text"),
        (lambda: morphaudit.audit(ROW.with_columns(form=pl.lit("a\tb"))), "line 1 has a tab"),
        (lambda: morphaudit.audit(ROW, lang="English"), "not an ISO 639-3 code"),
        (lambda: morphaudit.audit(ROW, apply="most"), "apply must be"),
        (lambda: morphaudit.audit(ROW, wiktionary="dump.zim"), "name the language"),
        (lambda: morphaudit.audit(ROW, decisions="absent.jsonl"), "no such file"),
        (lambda: morphaudit.evaluate(ROW, {}), "1 to 100 systems"),
        (lambda: morphaudit.evaluate(ROW, ROW.clear()), "no prediction has"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(morphaudit.InputError, match=cause):
        call()


def test_a_script_needs_no_main_guard_and_imports_polars_late(tmp_path):
    for number in range(6):  # enough files for worker processes to start
        (tmp_path / "pages").mkdir(exist_ok=True)
        shutil.copy(EXAMPLE / "wiktionary.ndjson", tmp_path / "pages" / f"{number}.ndjson")
    script = tmp_path / "script.py"
    script.write_text(
        "import sys, morphaudit\n"
        "print('polars' in sys.modules)\n"
        "print(morphaudit.audit(sys.argv[1], wiktionary=sys.argv[2]).summary['applied'] > 0)\n"
    )
    command = [sys.executable, script, EXAMPLE / "lat.tsv", tmp_path / "pages"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "False\nTrue\n"
