import pytest

from morphaudit.schema.frames import with_cells
from morphaudit.schema.profile import load_profile
from morphaudit.sources.unimorph.read import read_dataset
from morphaudit.validators.rule import Subject
from morphaudit.validators.rules.paradigm.stray_character import find

STEMS = [f"{a}{b}'{c}{d}t" for a in "klmnprs" for b in "aeiou" for c in "klmn" for d in "ao"]
ENDINGS = {"N;NOM;SG": "us", "N;GEN;SG": "ī", "N;DAT;PL": "īs"}


def noun(stem, **forms):
    rows = ((cell, forms.get(cell.split(";")[1], stem + end)) for cell, end in ENDINGS.items())
    return [(f"{stem}us", form, cell) for cell, form in rows]


@pytest.fixture
def claims(write_rows):
    def of(rows):
        dataset = read_dataset(write_rows([*rows, *(row for stem in STEMS for row in noun(stem))]))
        return find(Subject(dataset, with_cells(dataset.rows), load_profile(None)))

    return of


@pytest.mark.parametrize(
    ("rows", "fixes"),
    [
        (noun("ta'kant", GEN="ta¡kantī"), ["ta'kantī"]),
        (noun("ta'kant", GEN="ka¡kantī"), ["ka'kantī"]),
        (noun("takant", GEN="ta``kantī"), ["takantī"]),
        (noun("takant", GEN="mu¿rī"), [None]),
        (noun("takant", GEN="takäntī"), ["takantī"]),
        (noun("takant", GEN="taqantī"), ["takantī"]),
        ([("kortus", "kortís", "N;DAT;PL")], ["kortīs"]),
        ([("kortus", "korti\u0301s", "N;DAT;PL")], ["korti\u0304s"]),
    ],
)
def test_the_fix_is_what_the_file_has_at_that_place(claims, rows, fixes):
    assert claims(rows)["new_form"].to_list() == fixes


def test_a_symbol_in_the_lemma_is_mended_in_all_its_rows(claims):
    found = claims([("ta¡kantus", *row[1:]) for row in noun("ta'kant")])
    assert found["new_lemma"].to_list() == ["ta'kantus"] * 3
    assert "1 of 281 lemmas. The lemma's other words have U+0027" in found["evidence"][0]


@pytest.mark.parametrize(
    "rows",
    [
        noun("qüzat"),
        noun("ka°lat"),
        noun("takét", GEN="taketī"),
        noun("takant", GEN="zurī"),
        [("rex", "latüs", "N;NOM;SG")],
        [row for n in "klmnp" for row in noun(f"t{n}akant", GEN=f"t{n}äkantī")],
        noun("takant", GEN="takаntī"),  # with a Cyrillic letter, for mixed-script
    ],
)
def test_loans_and_alternations_are_right(claims, rows):
    assert claims(rows).is_empty()
