import gzip
import json
import random

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import morphaudit
from morphaudit.curation.diff.compare import diff_rows
from morphaudit.schema.frames import FIELDS, NEW_FIELDS

LEMMAS = ("kalo", "meru", "tisa", "bonu", "lupa", "deri")
ENDINGS = {"N;NOM;SG": "", "N;NOM;PL": "t", "N;GEN;SG": "n", "N;GEN;PL": "ten"}
ROWS = [(lemma, lemma + end, cell) for lemma in LEMMAS for cell, end in ENDINGS.items()]


def frame(rows):
    return pl.DataFrame(rows, dict.fromkeys(FIELDS, pl.String), orient="row")


def read_as(old, new):
    return diff_rows(frame(old), frame(new)).patterns.select("title", "rows").rows()


def edited(change, rows=ROWS):
    return [change(*row) for row in rows]


def swap_number(cell):
    return cell.replace("SG", "_").replace("PL", "SG").replace("_", "PL")


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (edited(lambda a, b, c: (a, b, c.replace("GEN", "DAT"))), ("relabelled: GEN → DAT", 12)),
        (edited(lambda a, b, c: (a, b, swap_number(c))), ("relabelled: PL ↔ SG", 24)),
        (edited(lambda a, b, c: (a, b, f"{c};INDF")), ("relabelled: INDF added", 24)),
        (edited(lambda a, b, c: (a, b, c.replace(";PL", ":PL"))), ("relabelled: “;” → “:”", 12)),
        (edited(lambda a, b, c: (a, b, f"N;{c[2:5]}({c[6:]})")), ("flat tags → layered tags", 24)),
        (edited(lambda a, b, c: (a, b.replace("ten", "den"), c)), ("Forms changed: “t” → “d”", 6)),
        (edited(lambda a, b, c: (a, b.title(), c)), ("Forms changed: letter case", 24)),
        (edited(lambda a, b, c: (a.replace("e", "ē"), b, c)), ("Lemmas changed: diacritics", 8)),
        (edited(lambda a, b, c: (a.replace("kalo", "zzz"), b, c)), ("“kalo” → “zzz”", 4)),
        (edited(lambda a, b, c: (a.upper(), b.upper(), c)), ("Forms changed: letter case", 24)),
        (edited(lambda *row: tuple(f'"{field}"' for field in row)), ("punctuation", 24)),
        ([*ROWS, ("kalo", "kaloi", "N;NOM;PL")], ("Variants added", 1)),
        ([*ROWS, ("kalo", "kaloa", "N;DAT;PL")], ("Cells added", 1)),
        ([*ROWS, ("suo", "suo", "N;NOM;SG")], ("Paradigms added", 1)),
        ([*ROWS, ("kalo", "—", "N;NOM;PL")], ("Rows added whose form is no word", 1)),
        (ROWS[4:], ("Paradigms removed", 4)),
        (ROWS[1:], ("Cells removed", 1)),
    ],
)
def test_one_edit_reads_as_one_pattern(new, expected):
    ((title, rows),) = read_as(ROWS, new)
    assert expected[0] in title
    assert rows == expected[1]


def test_a_removed_variant_is_not_a_removed_cell():
    ((title, _),) = read_as([*ROWS, ("kalo", "kaloi", "N;NOM;PL")], ROWS)
    assert title.startswith("Variants removed")


def test_a_variant_added_to_a_renamed_lemma_is_still_a_variant():
    new = edited(lambda a, b, c: (a.replace("kalo", "kālo"), b, c))
    changes = diff_rows(frame(ROWS), frame([*new, ("kālo", "kaloi", "N;NOM;PL")])).changes
    assert changes["kind"].to_list() == [*["changed-lemma"] * 4, "added-variant"]


def test_words_that_share_one_form_are_not_one_lemma():
    other = [
        ("kali", "kalo", "N;NOM;SG"),
        *[("kali", f"kali{n}", c) for n, c in enumerate(ENDINGS)],
    ]
    assert read_as(ROWS, ROWS[4:] + other) == [("Paradigms added", 5), ("Paradigms removed", 4)]


def test_syncretic_forms_go_to_the_nearest_cell():
    old = [("ovi", "ovi", cell) for cell in ("N;NOM;SG", "N;ACC;PL", "N;GEN;DU")]
    new = edited(lambda a, b, c: (a, b, f"DEF;{c}"), old[::-1])
    assert read_as(old, new) == [("Cells relabelled: DEF added", 3)]


def test_a_relabelling_stays_one_where_a_form_changes_too():
    new = edited(lambda a, b, c: (a, b.replace("kaloten", "kaloden"), swap_number(c)))
    assert read_as(ROWS, new)[0] == ("Cells relabelled: PL ↔ SG", 23)


@pytest.mark.parametrize("cells", [("V;1;SG;3;PL", "V;3;SG;1;PL"), ("V;CAUS;PASS", "V;PASS;CAUS")])
def test_forms_that_trade_an_order_of_tags_have_changed(cells):
    def conjugated(first, second):
        return [(a, a + end, cell) for a in LEMMAS for end, cell in (("m", first), ("t", second))]

    ((title, rows),) = read_as(conjugated(*cells), conjugated(*cells[::-1]))
    assert (title, rows) == ("Cells relabelled: tags in one order → the same tags in another", 12)


def test_a_repeated_tag_that_goes_is_named():
    old, new = ([("gel", "geldiydi", cell)] for cell in ("V;PST;PST", "V;PST"))
    assert read_as(old, new) == [("Cells relabelled: PST removed", 1)]


def pairs_of(old, new):
    return set(diff_rows(frame(old), frame(new)).changes.select("form", "new_form").rows())


@pytest.mark.parametrize(
    "forms",
    [
        {"haslenhasselen": "haslen", "haslenshasselens": "haslens"},
        {"aab": "a", "aabaab": "aab c", "aabaabaab": "aabaa c"},
        {"kalob": "KALOB", "kaloä": "KALOÄ", "kaloC": "KALOC", "Kaloy": "KALOY"},
    ],
)
def test_a_cells_forms_are_not_paired_crosswise(forms):
    old, new = ([("x", form, "N;SG") for form in side] for side in (forms, forms.values()))
    assert pairs_of(old, new[::-1]) == set(forms.items())


def declined(*lemmas):
    return [(lemma, lemma + end, cell) for lemma in lemmas for cell, end in ENDINGS.items()]


UNRELATED = ["".join(random.Random(n).choices("bdklmnprstaeiou", k=8)) for n in range(90)]


@pytest.mark.parametrize(
    ("lemmas", "others"),
    [
        ({"aйдoo": "айдоо"}, 0),
        ({"қaлу": "қалу", "қoлу": "қолу", "Iэ": "ӏэ"}, 45),
        ({"recieve": "receive", "adress": "address"}, 5),
        ({"straße": "strasse", "fuß": "fuss", "gruß": "gruss", "größe": "grösse"}, 45),
        ({"vîntdecîmp": "vântdecâmp", "mînă": "mână", "cîine": "câine"}, 45),
    ],
)
def test_a_paradigm_respelt_throughout_is_corrected_not_replaced(lemmas, others):
    old, new = declined(*lemmas), declined(*lemmas.values())
    gone, came = declined(*UNRELATED[:others]), declined(*UNRELATED[45 : 45 + others])
    paired = {pair for pair in pairs_of(old + gone, came + new) if all(pair)}
    assert paired == {(before[1], after[1]) for before, after in zip(old, new, strict=True)}


def test_among_many_lemmas_one_near_pair_is_chance():
    old, new = declined("lake", *UNRELATED[:45]), declined("like", *UNRELATED[45:])
    assert read_as(old, new) == [("Paradigms added", 184), ("Paradigms removed", 184)]


def test_a_form_tidied_and_moved_at_once_is_one_change():
    assert pairs_of([("ox", "*oxen", "N;SG")], [("ox", "oxen", "N;PL")]) == {("*oxen", "oxen")}


words = st.text("abá-", min_size=1, max_size=2)
tables = st.lists(st.tuples(words, words, st.sampled_from(list(ENDINGS))), max_size=25, unique=True)


def changes_of(old, new):
    return diff_rows(frame(old), frame(new)).changes.select("kind", *FIELDS, *NEW_FIELDS).rows()


@given(tables, tables)
def test_the_changes_turn_old_into_new_whatever_the_row_order(old, new):
    changes = changes_of(old, new)
    went = [change[1:4] for change in changes if change[1] is not None]
    came = [change[4:] for change in changes if change[4] is not None]
    assert sorted(went) == sorted(set(old) - set(new))
    assert sorted(came) == sorted(set(new) - set(old))
    assert set(changes_of(old[::-1], new[::-1])) == set(changes)


def test_order_spelling_and_line_ends_are_no_change(cli, write_rows, tmp_path):
    rows = [*ROWS, ("é", "é", "N;INS;SG")]
    other = [(a, b, ";".join(c.split(";")[::-1])) for a, b, c in ROWS]
    other += [("e\u0301", "e\u0301", "N;INST;SG"), other[0]]
    random.Random(1).shuffle(other)
    new = tmp_path / "new.tsv.gz"
    text = "\ufeff" + "".join(f"{a}\t{c}\t{b}\r\n\r\n" for a, b, c in other)
    new.write_bytes(gzip.compress(text.encode()))
    run = cli("diff", write_rows(rows), new)
    assert run.status == 0
    assert "no change in meaning" in run.out
    assert "1 repeated row more" in run.out
    assert "25 rows written otherwise" in run.out


def test_clauses_compare_by_their_layers(cli, write_rows):
    old = [
        ("see", "IND;PRS;NOM(1,SG);ACC(3,PL)", "I see them."),
        ("see", "IND;PST;NOM(1,PL);NEG", "we didn't see."),
        ("see", "IND;PRS;NOM(3,PL);ACC(1,PL)", "they sees us."),
    ]
    new = [
        ("they see us.", "see ACC(PL,1);NOM(3,PL);IND;PRS"),
        ("I see them.", "see PRS;IND;ACC(PL,3);NOM(SG,1)"),
        ("we didn't see.", "see IND;PST;NOM(1,DU);NEG"),
    ]
    run = cli("diff", write_rows(old, "a"), write_rows(new, "b"), "--format", "json")
    assert [pattern["title"] for pattern in json.loads(run.out)["datasets"][0]["patterns"]] == [
        "Cells relabelled: NOM(1,PL) → NOM(1,DU)",
        "Forms changed: “s” removed",
    ]


def test_folders_pair_their_files_by_name(cli, write_rows, tmp_path):
    for name in ("fin/fin", "est/est", "fin/train", "est/train", "vot/vot"):
        write_rows(ROWS, f"old/{name}")
    for name in ("fin.tsv", "est.tsv", "fin/train", "izh.tsv"):
        write_rows(ROWS, f"new/{name}")
    write_rows(ROWS[1:], "new/est/train")
    write_rows(["# Not data"], "new/README.md")
    run = cli("diff", tmp_path / "old", tmp_path / "new", "--format", "json")
    found = {d["name"]: (d["changes"], d["only_in"]) for d in json.loads(run.out)["datasets"]}
    assert found == {
        "izh": (24, "new"),
        "vot": (24, "old"),
        "est/train": (1, None),
        **dict.fromkeys(("est", "fin", "fin/train"), (0, None)),
    }
    assert cli("diff", tmp_path / "old/fin/fin", tmp_path / "new").out.startswith("fin: no change")
    assert "no one file named like" in cli("diff", tmp_path / "old/vot/vot", tmp_path / "new").err


def test_an_unreadable_file_is_named_and_stops_no_other(cli, write_rows, tmp_path):
    for name in ("old/fin", "old/est", "new/fin"):
        write_rows(ROWS, name)
    write_rows(["just some notes"], "new/est")
    run = cli("diff", tmp_path / "old", tmp_path / "new")
    assert run.status == 2
    assert "fin: no change" in run.out
    assert "not UniMorph" in run.err
    assert cli("diff", tmp_path / "old", tmp_path / "missing").status == 2


def test_an_emptied_file_has_lost_its_paradigms(cli, write_rows):
    assert "24  Paradigms removed" in cli("diff", write_rows(ROWS), write_rows([], "none")).out


def test_reports_keep_data_as_text(cli, write_rows, tmp_path):
    new = write_rows([("kalo", "<b>@ana|`\x1b[2J", "N;NOM;SG"), *ROWS[1:]], "new")
    run = cli("diff", write_rows(ROWS), new, "--out", tmp_path / "out")
    assert "\x1b" not in run.out
    assert "<b>@" not in (tmp_path / "out/diff.html").read_text("utf-8")
    markdown = (tmp_path / "out/diff.md").read_text("utf-8")
    assert "\\<b\\>@\N{WORD JOINER}ana\\|" in markdown
    assert "`` <b>@ana\\|`<U+001B>[2J ``" in markdown
    (change,) = pl.read_ndjson(tmp_path / "out/changes.jsonl").to_dicts()
    assert (change["kind"], change["line"], change["form"]) == ("changed-form", 1, "kalo")
    assert json.loads((tmp_path / "out/diff.json").read_bytes())["kinds"]["changed-form"] == 1


def test_markdown_fits_a_pull_request(cli, write_rows, tmp_path):
    rows = [("a" * 150, f"{'b' * 150}{n}", "N;SG") for n in range(30)]
    for number in range(8):
        write_rows(rows, f"old/{number}")
        write_rows([(a, b, f"{c};LGSPEC{b[150:]}") for a, b, c in rows], f"new/{number}")
    run = cli("diff", tmp_path / "old", tmp_path / "new", "--format", "markdown")
    assert "too long for a pull request" in run.out
    assert len(run.out) < 65_536


def test_only_its_own_reports_are_written_over(cli, write_rows, tmp_path):
    data, notes = write_rows(ROWS), write_rows(["my notes"], "mine/diff.md")
    assert [cli("diff", data, data, "--out", tmp_path / "out").status for _ in range(2)] == [0, 0]
    assert cli("diff", data, data, "--out", notes.parent).status == 2
    assert notes.read_text() == "my notes\n"


@pytest.mark.parametrize(
    ("pair", "done"),
    [
        ("aze-e4b0b78", ["ACC → DAT", "Paradigms removed"]),
        ("bra-03a2272", ["Rows removed whose form is no word"]),
        ("cat-30609a6", ["“:” → “;”"]),
        ("dan-4eba572", ["one kept of two forms"]),
        ("eng-2766660", ["“*” removed"]),
        ("gml-fcb8707", ["Lemmas changed: diacritics", "U+00A0"]),
        ("heb-922e6d5", ["Rows removed whose form is no word", "Cells removed"]),
        ("nav-385bcf2", ["Forms changed"]),
        ("nav-68d3462", ["N added"]),
        ("ron-14ca652", ["“ţ” (U+0163) → “ț” (U+021B)"]),
    ],
)
def test_a_maintainers_fix_reads_as_what_was_done(cli, corpus, pair, done):
    folder = corpus / "history" / pair
    report = json.loads(cli("diff", folder / "before", folder / "after", "--format", "json").out)
    largest = report["datasets"][0]["patterns"][: len(done)]
    assert all(words in pattern["title"] for words, pattern in zip(done, largest, strict=True))
    assert sum(pattern["rows"] for pattern in largest) >= 0.95 * report["changes"]


def test_the_danish_fix_keeps_each_row_on_its_line(corpus):
    changes = morphaudit.diff(*(corpus / "history/dan-4eba572" / n for n in ("before", "after")))
    assert changes.changes["line"].equals(changes.changes["new_line"])


@pytest.mark.parametrize("name", ["kir/kir", "kaz/kaz.sm", "ady/ady", "dan/dan", "est/est"])
def test_an_audits_fixes_are_paired_as_they_were_made(corpus, name):
    path = corpus / "unimorph" / name
    rows, corrected = morphaudit.read(path), morphaudit.audit(path, apply="all").corrected
    made = set(rows.join(corrected, on="line").select("form", "form_right").rows())
    changes = morphaudit.diff(rows, corrected.drop("line")).changes
    assert "added-paradigm" not in changes["kind"]
    assert set() < set(changes.select("form", "new_form").drop_nulls().rows()) <= made


def test_forms_that_differ_in_a_vowel_sign_are_not_one_form_relabelled():
    old = {"lemma": "लड़का", "form": ["लड़का", "लड़कों"], "features": ["N;SG", "N;VOC"]}
    new = {"lemma": "लड़का", "form": ["लड़के", "लड़कों"], "features": ["N;PL", "N;VOC"]}
    changes = diff_rows(pl.DataFrame(old), pl.DataFrame(new)).changes
    assert sorted(changes["kind"]) == ["added-cell", "removed-cell"]
