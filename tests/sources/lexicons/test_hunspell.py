import unicodedata

import polars as pl
import pytest

from morphaudit.errors import InputError
from morphaudit.sources.lexicons.hunspell import open_hunspell


@pytest.fixture
def dictionary(tmp_path):
    affixes = "SET ISO8859-2\nSFX P Y 1\nSFX P 0 y .\n"
    (tmp_path / "x.y.aff").write_text(affixes, "iso8859-2")
    (tmp_path / "x.y.dic").write_text("3\nkot/P\npłot/P\nnie\n", "iso8859-2")
    return tmp_path / "x.y.dic"


def test_words_and_phrases_are_checked_in_order(dictionary):
    expected = {"koty": True, "kotu": False, "płoty": True, "nie kot": True, "nie kotu": False}
    expected |= {"": False, " ": False, None: False, "кот": False, "kot\0u": False}
    words = pl.Series([*expected, *expected])
    assert open_hunspell(dictionary).accepts(words).to_list() == [*expected.values()] * 2


def test_no_words_give_no_verdicts(dictionary):
    verdicts = open_hunspell(dictionary).accepts(pl.Series([], dtype=pl.String))
    assert (verdicts.dtype, len(verdicts)) == (pl.Boolean, 0)


@pytest.mark.parametrize("name", ["x.y.dic", "x.y.aff", "x.y"])
def test_either_file_or_their_common_name_opens_it_and_nothing_is_written(dictionary, name):
    spell_checker = open_hunspell(dictionary.with_name(name))
    assert (spell_checker.name, spell_checker.accepts(pl.Series(["koty"])).item()) == ("x.y", True)
    assert sorted(path.name for path in dictionary.parent.iterdir()) == ["x.y.aff", "x.y.dic"]


def test_a_byte_order_mark_crlf_and_decomposed_words_change_nothing(tmp_path):
    (tmp_path / "é.aff").write_bytes("\ufeffSET UTF-8\r\n".encode())
    (tmp_path / "é.dic").write_bytes("\ufeff1\r\ncafé\r\n".encode())
    assert open_hunspell(tmp_path / "é.dic").accepts(pl.Series(["café", "cafe\u0301"])).all()


@pytest.mark.parametrize("content", [b"", b"kot\n", b"0\n", b"\x1f\x8b\x08", "1".encode("utf-16")])
def test_another_kind_of_file_is_refused(dictionary, content):
    dictionary.write_bytes(content)
    with pytest.raises(InputError, match="number of its words"):
        open_hunspell(dictionary)


def test_line_ends_that_hunspell_misreads_are_refused(dictionary):
    dictionary.write_bytes(b"2\rkot\rnie\r")
    with pytest.raises(InputError, match="bare CR"):
        open_hunspell(dictionary)


def test_a_character_set_that_cannot_be_written_is_refused(dictionary):
    dictionary.with_suffix(".aff").write_text("SET ISCII-DEVANAGARI\n")
    with pytest.raises(InputError, match="character set"):
        open_hunspell(dictionary)


def test_what_is_missing_is_named(dictionary):
    with pytest.raises(InputError, match="is a folder"):
        open_hunspell(dictionary.parent)
    with pytest.raises(InputError, match=r"no file .*absent\.dic"):
        open_hunspell(dictionary.with_name("absent.dic"))
    dictionary.with_suffix(".aff").unlink()
    with pytest.raises(InputError, match=r"affix file, .*x\.y\.aff"):
        open_hunspell(dictionary)


def jamo(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize("converts", [True, False])
def test_a_dictionary_of_decomposed_letters_with_an_overlong_word_is_read(tmp_path, converts):
    table = "ICONV 4\n" + "".join(f"ICONV {each} {jamo(each)}\n" for each in "사람들은")
    affixes = f"SET UTF-8\n{table * converts}SFX P Y 1\nSFX P 0 {jamo('들')} .\n"
    (tmp_path / "ko.aff").write_text(affixes, "utf-8")
    entries = f"3\n{'사람' * 20}/P\n사람/P\n은 po:{'x' * 300}\n"
    (tmp_path / "ko.dic").write_text(jamo(entries), "utf-8")
    verdicts = open_hunspell(tmp_path / "ko.dic").accepts(pl.Series(["사람들", "은", "들사람"]))
    assert verdicts.to_list() == [True, True, False]


def test_a_dictionarys_own_input_conversion_is_made(tmp_path):
    (tmp_path / "ro.aff").write_text("SET UTF-8\nICONV 1\nICONV ş ș\n", "utf-8")
    (tmp_path / "ro.dic").write_text("1\nși", "utf-8")
    verdicts = open_hunspell(tmp_path / "ro.dic").accepts(pl.Series(["şi", "si", "qqxqq"]))
    assert verdicts.to_list() == [True, False, False]


def test_a_dictionary_that_hunspell_gives_up_on_is_refused(dictionary):
    dictionary.write_text(f"2\nkot/{'P' * 40_000}\nnie\n")
    with pytest.raises(InputError, match="could not load"):
        open_hunspell(dictionary)
