"""The same rows, as spreadsheets, R and pandas save them, through every command that reads data."""

import csv
import io
import json
import random
import re
import zipfile
from importlib.resources import files
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from openpyxl import Workbook

import morphaudit
from morphaudit.errors import InputError
from morphaudit.sources.unimorph.formats import as_tab_separated
from morphaudit.sources.unimorph.read import FIRST_READING, parse_dataset, read_dataset
from morphaudit.validators.run import check

EXAMPLE = Path(str(files("morphaudit") / "example"))
HEADER = ("lemma", "form", "features")
WORDS = [
    ("café", "cafés", "N;PL"),
    ("книга", "книги", "N;NOM(1,SG)"),
    ("in", "ins", "N;PL"),
    ("walk", "walk", "V"),
    ("walk", "walked", "V;;PST"),
    ("#tag", "#tags", "N;PL"),
]
PHRASES = [
    ('say "no"', 'said "no"', "V;PST"),
    ("# sign", "# signs", "N;PL"),
    ("dream", "dreamt, dreamed", "V;PST"),
    ("give up", "gave up ", "V;PST"),
]
ROWS = WORDS + PHRASES


def joined(rows, separator="\t", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def written(rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


def from_r(rows, separator, header=HEADER, quote='"'):
    rows = [header, *((str(n), *row) for n, row in enumerate(rows, 1))]
    escaped = ([quote + cell.replace('"', '\\"') + quote for cell in row] for row in rows)
    return joined(escaped, separator)


def workbook(**sheets):
    book, stream = Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def numbered(rows):
    return [(n, *row) for n, row in enumerate(rows)]


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def parsed(content, reading=None):
    return parse_dataset(as_bytes(content), Path("data.csv"), None, "data", reading)


def triples(dataset):
    return dataset.rows.select(HEADER).rows()


# How each is saved, and the lines above its first row.
ANY_TEXT = {
    "utf-16 from Excel": (lambda rows: written(rows, delimiter="\t").encode("utf-16"), 0),
    "utf-16 with no mark": (lambda rows: joined(rows).encode("utf-16-be"), 0),
    "utf-32": (lambda rows: joined(rows).encode("utf-32"), 0),
    "bare CR": (lambda rows: joined(rows, end="\r"), 0),
    "one bare CR": (lambda rows: joined(rows).replace("\n", "\r", 1), 0),
    "commas": (written, 0),
    "commas, BOM and CR": (lambda rows: "\ufeff" + written(rows, lineterminator="\r"), 0),
    "semicolons": (lambda rows: written(rows, delimiter=";"), 0),
    "sep line": (lambda rows: "sep=;\r\n" + written(rows, delimiter=";"), 1),
    "title and padding": (
        lambda rows: "Words,,,\n,,,\nLEMMA,Form,Tags,\n" + written((*row, "") for row in rows),
        3,
    ),
    "tabs, all quoted": (lambda rows: written(rows, delimiter="\t", quoting=csv.QUOTE_ALL), 0),
    "tabs, quoted as needed": (lambda rows: written(rows, delimiter="\t"), 0),
    "write.table": (lambda rows: from_r(rows, " "), 1),
    "write.table, tabs": (lambda rows: from_r(rows, "\t"), 1),
    "write.table, commas": (lambda rows: from_r(rows, ","), 1),
    "write.table, no names": (lambda rows: from_r(rows, "\t", ("V1", "V2", "V3")), 1),
    "write.table, in French": (lambda rows: from_r(rows, "\t", ("lemme", "forme", "traits")), 1),
    "write.table, words quoted": (
        lambda rows: re.sub(r'"([^\t]*)"\n', r"\1\n", from_r(rows, "\t")),
        1,
    ),
    "polars, no names": (lambda rows: written([[f"column_{n}" for n in "123"], *rows]), 1),
    "pandas": (lambda rows: written([("", *HEADER), *numbered(rows)]), 1),
    "pandas, no names": (lambda rows: written([("", 0, 1, 2), *numbered(rows)]), 1),
    "workbook": (lambda rows: workbook(notes=[("a", "b", 1)], words=rows), 0),
    "workbook, offset": (lambda rows: workbook(a=[(), *((None, None, *r) for r in rows)]), 1),
}
PLAIN_WORDS = {
    "spaces": (lambda rows: joined(rows, " "), 0),
    "spaces under a title": (lambda rows: "Some of my words\n# a note\n" + joined(rows, "  "), 2),
    "unquoted commas": (lambda rows: joined(rows, ","), 0),
    "commas and spaces": (lambda rows: joined(rows, ", "), 0),
    "unquoted semicolons": (lambda rows: joined(rows, ";"), 0),
    "semicolons, bundle second": (lambda rows: joined(((a, c, b) for a, b, c in rows), ";"), 0),
    "semicolons, notes": (lambda rows: joined([(*r, "note") for r in [HEADER, *rows]], ";"), 1),
    "bars": (lambda rows: joined(rows, " | "), 0),
    "write.table, no quotes": (lambda rows: from_r(rows, "\t", quote=""), 1),
    "write.table, spaces, no quotes": (lambda rows: from_r(rows, " ", quote=""), 1),
}
SAVED = ANY_TEXT | PLAIN_WORDS


def faults(dataset, above=0):
    found = check(dataset).remove(severity="info").select("line", "rule", *HEADER)
    return [(line - above, *rest) for line, *rest in found.rows()]


@pytest.mark.parametrize("how", SAVED)
def test_the_clean_files_rows_lines_and_findings(how):
    (save, above), rows = SAVED[how], ROWS if how in ANY_TEXT else WORDS
    dataset = parsed(save(rows))
    assert triples(dataset) == rows
    assert dataset.rows["line"].to_list() == [above + n + 1 for n in range(len(rows))]
    assert faults(dataset, above) == faults(parsed(joined(rows))) != []
    assert parsed(dataset.content).rows.equals(dataset.rows)
    again = parsed(dataset.content, json.loads(json.dumps(dataset.reading)))
    assert (again.rows.equals(dataset.rows), again.saved_as) == (True, dataset.saved_as)


WORD = st.text("ab é,;|'\"", max_size=5).map("x{}y".format)


@given(
    st.sampled_from(sorted(ANY_TEXT)),
    st.lists(st.tuples(WORD, WORD, st.sampled_from(["N;PL", "V;NOM(1,SG)"])), min_size=2),
)
@example("write.table", [WORDS[0], ("say", 'said "no" again', "V;PST")])
@example("write.table, commas", [WORDS[0], ("say", 'said no", again', "V;PST")])
@example("write.table", [WORDS[0], ("say", 'said no" again', "V;PST")])
def test_any_words_come_through_any_format(how, rows):
    assert triples(parsed(ANY_TEXT[how][0](rows))) == rows


@given(st.sampled_from(sorted(SAVED)), st.integers(0, 400), st.binary(max_size=3))
def test_a_damaged_file_is_read_or_refused(how, position, patch):
    content = as_bytes(SAVED[how][0](WORDS))
    try:
        dataset = parsed(content[:position] + patch + content[position + 1 :])
    except InputError as error:
        assert str(error).startswith("data.csv: ")
    else:
        assert parsed(dataset.content).rows.equals(dataset.rows)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (joined([*WORDS, PHRASES[3]], " "), "line 7 has 5 words"),
        (joined([*WORDS, ("a", "b;c", "N;PL")], ";"), "line 7: semicolons .* “c”"),
        (joined([(*row, "gloss") for row in WORDS], ";"), "line 1: semicolons"),
        (joined([(*row, "120") for row in WORDS], ";"), "number that ends each row"),
        (joined([*WORDS, ('"a', "b", "N;PL")], ","), "line 7 .* quotes"),
        ("walk,walked,V,PST\ncat,cats,N,PL\n", "commas seem to separate both"),
        (written([WORDS[0]] * 3).encode("cp1252"), "not UTF-8"),
        (json.dumps([dict(zip(HEADER, row, strict=True)) for row in WORDS]).encode(), "JSON"),
        (joined(WORDS).encode("utf-16")[:-1], "cut off"),
        (workbook(nouns=WORDS, verbs=WORDS), "“nouns”, “verbs”"),
        (workbook(prices=[("tea", "cup", 3)]), "no sheet"),
        (workbook(words=WORDS)[:-40], "can't be read as a workbook"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_what_is_ambiguous_gets_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        parsed(content)


def test_padding_is_no_tag_and_a_form_may_be_withheld():
    rows = [("go", "", "V;PST"), ("go", "", "V;PRS;3;SG"), ("be", "", "V;PRS;3;SG")]
    assert triples(parsed(joined(rows, ";").replace("PST", "PST;;"))) == rows


def test_cells_that_a_spreadsheet_typed_are_read_as_it_shows_them():
    rows = [("true", True, "ADJ"), (7, 7.5, 1), ("-ism", "#NAME?", "N;PL")]
    assert triples(parsed(workbook(words=WORDS + rows)))[-3:] == [
        ("true", "TRUE", "ADJ"),
        ("7", "7.5", "1"),
        ("-ism", "#NAME?", "N;PL"),
    ]


def test_a_line_break_in_a_cell_is_a_fault_of_its_row_alone():
    rows = [("go", "went\ngone", "V;PST"), ("go", "goes ", "V;PRS")]
    tabs = written(rows, delimiter="\t")
    for content, last in (
        (written(rows), 3),
        (workbook(words=rows), 2),
        (tabs, 3),
        (tabs.encode("utf-16"), 3),
        (tabs.replace("went\n", "went\t"), 2),
        (written(rows, delimiter="\t", quoting=csv.QUOTE_ALL), 3),
    ):
        found = [fault[:2] for fault in faults(parsed(content))]
        assert found == [(1, "invisible-character"), (last, "stray-space")]


def test_a_note_of_several_lines_is_no_row():
    rows = [(*HEADER, "note"), *((*row, 'see\n"a"\tb') for row in ROWS)]
    assert triples(parsed(written(rows, delimiter="\t"))) == ROWS


@pytest.mark.parametrize(
    "strays",
    [
        [('"go', 'went"', "V;PST")],
        [('"', '"', "PUNCT", "2")],
        [('"go', "_", "_"), ('on"', "_", "_")],
        [("go", '"went', "V;PST"), ('go"', "goes", "V;PRS")],
        [('"go', "went", "V;PST"), WORDS[0], ("go", 'goes"', "V;PRS")],
    ],
)
def test_two_stray_quotes_make_no_field(strays):
    dataset = parsed(content := joined(WORDS + strays))
    assert triples(dataset) == [row[:3] for row in WORDS + strays]
    assert dataset.content == content.encode()


def test_damage_in_utf8_is_a_fault_of_its_rows_and_no_older_encoding():
    plain, damaged = joined(sparse(12_000)).encode(), b"caf\xe9\tcaf\xe9s\tN;PL\n" * 3
    replaced = damaged.decode(errors="replace").encode()
    for content in (replaced + plain, damaged + plain + joined(WORDS).encode()):
        assert check(parsed(content)).filter(rule="damaged-text")["line"].n_unique() == 3
    with pytest.raises(InputError, match=r"not UTF-8 \(first at line 4\)"):
        parsed(replaced + damaged * 3 + plain)


def test_a_workbook_may_not_expand_without_limit():
    stream = io.BytesIO(workbook(words=WORDS))
    with zipfile.ZipFile(stream, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings2.xml", b" " * (70 << 20))
    with pytest.raises(InputError, match="300 times"):
        parsed(stream.getvalue())


def test_quotes_that_spell_a_word_stay():
    rows = [*WORDS, ('"ok"', '"oks"', "N;PL"), ('ח"כ', 'ח"כים', "N;PL"), ('"', '"', "N")]
    assert triples(parsed(joined(rows))) == rows


def test_a_row_that_is_commented_out_is_noted():
    dataset = parsed(joined([*WORDS, PHRASES[1], ("# go", "went", "V;PST"), ("# a", "b", "c")]))
    assert triples(dataset) == [*WORDS, PHRASES[1]]
    assert check(dataset).filter(rule="heading")["line"].to_list() == [8]


def sparse(count):
    choose = random.Random(0).choice
    endings = {"N;NOM;PL": "ok", "N;DAT;SG": "nak", "N;ACC;SG": "at", "N;INS;SG": "val"}
    lemmas = ("".join(choose("bdklmrs") + choose("aeiou") for _ in "abc") for _ in range(count))
    return [(lemma, lemma + endings[tags := choose(list(endings))], tags) for lemma in lemmas]


def form_first(rows):
    return joined((form, lemma, features) for lemma, form, features in rows)


def test_a_sparse_file_with_the_form_first_is_read_so_and_says_so(cli, tmp_path, caplog):
    rows, path = sparse(60), tmp_path / "hun.tsv"
    assert triples(parsed(joined(rows))) == rows
    path.write_text(form_first(rows))
    assert triples(read_dataset(path)) == rows
    assert "form stands before the lemma" in caplog.text
    assert "The form stands before the lemma" in cli("audit", path, "--out", tmp_path / "out").out
    cli("split", path, "--out", tmp_path / "sets")
    sets = [triples(read_dataset(part)) for part in (tmp_path / "sets").iterdir()]
    assert sorted(row for part in sets for row in part) == sorted(rows)


def test_length_alone_raises_a_doubt_and_swaps_nothing():
    rows = [(f"{lemma}re", lemma, "V;PRS;3;SG") for lemma, *_ in sparse(200)]
    dataset = parsed(joined(rows))
    assert triples(dataset) == rows
    assert "may be swapped" in check(dataset)["message"].item()


def test_lemmas_that_show_their_gender_and_a_poor_systems_forms_are_not_swapped():
    stems = [lemma for lemma, *_ in sparse(300)]
    plurals = [(f"{s}o", f"{s}i", "N;MASC;PL") for s in stems[::2]]
    plurals += [(f"{s}a", f"{s}i", "N;FEM;PL") for s in stems[1::2]]
    aspects = [(f"po{s}", "x", "V;PFV") if s < "l" else (s, "xx", "V;IPFV") for s in stems]
    for rows in (plurals, aspects):
        assert triples(parsed(joined(rows))) == rows


@pytest.mark.parametrize("laid_out", [joined, form_first])
def test_the_gold_settles_the_order_of_predictions(cli, tmp_path, caplog, laid_out):
    rows, gold, said = sparse(90), tmp_path / "hun.tsv", tmp_path / "system.tsv"
    gold.write_text(joined(rows))
    poor = [(lemma, "abc"[n % 3], tags) for n, (lemma, _, tags) in enumerate(rows[9:])]
    said.write_text(laid_out(rows[:9] + poor))
    assert "10.00" in cli("evaluate", gold, said, "--resamples", "5").out
    assert morphaudit.evaluate(gold, said, resamples=5).scores["accuracy"][0] == 0.1
    assert not caplog.text


def test_a_column_that_the_header_names_is_no_fault():
    rows = [(*HEADER, "note"), (*WORDS[0], "rare"), *WORDS[1:4]]
    assert faults(parsed(workbook(words=rows))) == []


def test_the_shared_tasks_files_are_read_the_right_way_round(corpus):
    for path in sorted((corpus / "conll2017").glob("*.tsv")):
        rows = [tuple(line.split("\t")) for line in path.read_text("utf-8").splitlines()[:100]]
        assert triples(parsed(joined(rows))) == triples(parsed(form_first(rows))) == rows


def test_real_files_with_quotes_keep_their_bytes(corpus):
    paths = [*corpus.glob("tasks/201[89]/**/*"), *corpus.glob("history/bra-*/*")]
    for path in filter(Path.is_file, paths):
        content = path.read_bytes()
        assert as_tab_separated(content) == (content, None), path


def test_the_first_reading_gives_the_rows_that_old_findings_are_about():
    rows = sparse(60)
    assert triples(parsed(form_first(rows), FIRST_READING))[0][0] == rows[0][1]
    assert triples(parsed(joined([WORDS[0], PHRASES[1]]), FIRST_READING)) == [WORDS[0]]
    assert triples(parsed(from_r(WORDS, "\t"), FIRST_READING))[0] == ('"1"', '"café"', '"cafés"')
