import pytest

ROWS = [
    (f"w{n}", f"w{n}{end}", tags) for n in range(50) for end, tags in (("", "N;SG"), ("s", "N;PL"))
]
PARTS = ("train", "dev", "test")


def sets(folder):
    return [(folder / f"{part}.tsv").read_text().splitlines() for part in PARTS]


def test_every_row_lands_once_and_no_lemma_is_shared(cli, write_rows, tmp_path):
    assert cli("split", write_rows(ROWS), "--out", tmp_path / "a").status == 0
    written = sets(tmp_path / "a")
    assert [len(lines) for lines in written] == [80, 10, 10]
    assert sorted(line for lines in written for line in lines) == sorted(map("\t".join, ROWS))
    assert cli("split", "--check", *(tmp_path / "a").iterdir()).status == 0


def test_the_seed_and_not_the_row_order_decides(cli, write_rows, tmp_path):
    cli("split", write_rows(ROWS), "--out", tmp_path / "a")
    cli("split", write_rows(ROWS[::-1]), "--out", tmp_path / "b")
    cli("split", write_rows(ROWS), "--out", tmp_path / "c", "--seed", 1)
    first, reordered, reseeded = (set(sets(tmp_path / name)[2]) for name in "abc")
    assert first == reordered != reseeded


def test_a_split_by_form_shares_lemmas_but_no_triples(cli, write_rows, tmp_path):
    cli("split", write_rows(ROWS), "--by", "form", "--out", tmp_path / "a")
    files = list((tmp_path / "a").iterdir())
    assert cli("split", "--check", *files).status == 1
    assert cli("split", "--check", "--by", "form", *files).status == 0


def test_check_sees_through_tag_order_and_normalisation(cli, write_rows):
    train = write_rows([("café", "cafés", "N;PL")], "train.tsv")
    test = write_rows([("cafe\u0301", "cafe\u0301s", "PL;N")], "test.tsv")
    assert "share 1 lemma and 1 triple" in cli("split", "--check", train, test).out


def test_three_lemmas_fill_three_sets(cli, write_rows, tmp_path):
    cli("split", write_rows(ROWS[:6]), "--out", tmp_path / "a")
    assert [len(lines) for lines in sets(tmp_path / "a")] == [2, 2, 2]


@pytest.mark.parametrize(
    ("rows", "name", "cause"), [(ROWS[:4], "x.tsv", "too few"), (ROWS, "train.tsv", "is an input")]
)
def test_refusals_leave_the_input_alone(cli, write_rows, tmp_path, rows, name, cause):
    path = write_rows(rows, name)
    before = path.read_bytes()
    run = cli("split", path, "--out", tmp_path)
    assert (run.status, cause in run.err, path.read_bytes()) == (2, True, before)


@pytest.mark.parametrize("header", ["MSD\tForm\tLemma", "# features\tform\tlemma"])
def test_each_set_keeps_the_header_that_names_the_columns(cli, write_rows, tmp_path, header):
    cli("split", write_rows([header, *(row[::-1] for row in ROWS)]), "--out", tmp_path / "a")
    assert {lines[0] for lines in sets(tmp_path / "a")} == {header}
    assert cli("split", "--check", *(tmp_path / "a").iterdir()).status == 0


def test_a_different_split_is_never_replaced(cli, write_rows, tmp_path):
    split = ("split", write_rows(ROWS), "--out", tmp_path / "a")
    assert cli(*split).status == cli(*split).status == 0
    before = sets(tmp_path / "a")
    run = cli(*split, "--seed", 1)
    assert (run.status, "another split" in run.err, sets(tmp_path / "a")) == (2, True, before)
