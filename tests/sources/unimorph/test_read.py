import io
import re
import tarfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xopen import xopen

from morphaudit.errors import InputError
from morphaudit.sources import compression
from morphaudit.sources.unimorph import read as unimorph
from morphaudit.sources.unimorph.discovery import discover
from morphaudit.sources.unimorph.names import language_of
from morphaudit.sources.unimorph.read import parse_dataset, read_dataset

ROWS = [("café", "cafés", "N;PL"), ('say "no"', 'said "no"', "V;PST"), ("#tag", "#tags", "N;PL")]


def laid_out(template, head=""):
    return head + "".join(template.format(*row) for row in ROWS)


TEXT = laid_out("{0}\t{1}\t{2}\n")


def parsed(content):
    content = content.encode() if isinstance(content, str) else content
    return parse_dataset(content, Path("data.tsv"), None, "data")


def triples(dataset):
    return dataset.rows.select("lemma", "form", "features").rows()


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


SAVED = {
    "plain": TEXT,
    "no last line end": TEXT.rstrip(),
    "bom and crlf": "\ufeff" + TEXT.replace("\n", "\r\n"),
    "mixed line ends": TEXT.replace("\n", "\r\n", 1),
    "blank rows": laid_out("\n\t\t\n{0}\t{1}\t{2}\n \n"),
    "comments": laid_out("{0}\t{1}\t{2}\n# a\tnote\there\n", "#English\n"),
    "header": "lemma\tform\tfeatures\n" + TEXT,
    "foreign header": "Lemma\tWortform\tMerkmale\n" + TEXT,
    "title": "My words\t\t\n\t\t\n" + TEXT,
    "title and header": "My words\nExported\ttoday\n\nLemma\tInflected form\tMSD\n" + TEXT,
    "columns by header": laid_out("{2}\tx\t{1}\t{0}\n", "tags\tgloss\tform\tlemma\n"),
    "header as a comment": laid_out("{1}\t{0}\t{2}\n", "# form\tlemma\tfeatures\n"),
    "bundle second": laid_out("{0}\t{2}\t{1}\n"),
    "empty first column": laid_out("\t{0}\t{1}\t{2}\n"),
    "numbered rows": laid_out("7\t{0}\t{1}\t{2}\n"),
    "trailing tabs": laid_out("{0}\t{1}\t{2}\t\t\n"),
    "fourth column": laid_out("{0}\t{1}\t{2}\t12\n"),
    "conllu": laid_out("1\t{1}\t{0}\t_\t_\t{2}\t_\t_\t_\t_\n", "# text\n1-2" + "\t_" * 9 + "\n"),
}


@pytest.mark.parametrize("how", SAVED)
def test_files_as_people_save_them(how):
    assert triples(parsed(SAVED[how])) == ROWS


def test_forms_before_lemmas():
    rows = [(f"{c}ak", f"{c}ak{end}", "N;PL") for c in "bdfgklmnp" for end in ("a", "e", "o")]
    assert triples(parsed("".join(f"{b}\t{a}\t{c}\n" for a, b, c in rows))) == rows


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        ("\n\n# only a comment\n", "no rows"),
        ("lemma\tform\tfeatures\n", "no rows"),
        ((TEXT * 3).encode("cp1252"), "not UTF-8"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "Git LFS"),
        ("<!DOCTYPE html>\n<p>a\tb\tN</p>", "web page"),
        (bytes(range(256)) * 9, "binary"),
        (laid_out("{0}\t{2}\n"), "no forms"),
        (laid_out("{0}\t{1}\t{1}\n") * 10, "no column holds"),
        (laid_out("{2}\t{0}\t{1}\n"), "header row"),
        (laid_out("{0}\t{1}\tgloss\t{2}\n"), "header row"),
        (laid_out("1\t{1}\t{0}\tNOUN\t_\tNumber=Plur\t0\troot\t_\t_\n"), "--treebank"),
        (TEXT + "x" * 70_000, "line 4 is longer than"),
    ],
    ids=lambda value: value if len(value) < 22 and isinstance(value, str) else "",
)
def test_what_is_not_unimorph_gets_its_cause(content, cause):
    with pytest.raises(InputError, match=rf"^data\.tsv: .*{cause}"):
        parsed(content)


@pytest.mark.parametrize("suffix", ["gz", "xz", "bz2", "zst"])
def test_compressed_files_whole_and_cut_off(tmp_path, suffix):
    path = tmp_path / f"eng.tsv.{suffix}"
    with xopen(path, "wb", threads=0) as stream:
        stream.write(TEXT.encode())
    dataset = read_dataset(path)
    assert (dataset.name, dataset.lang, triples(dataset)) == ("eng", "eng", ROWS)
    whole = path.read_bytes()
    for damaged in (whole[:-9], whole[:4] + b"\xff" * 30 + whole[34:]):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="damaged or cut off"):
            read_dataset(path)


def test_archives(tmp_path):
    path = tmp_path / "eng.zip"
    path.write_bytes(zipped({"a/eng": TEXT, "a/README.md": "", "a/eng.gloss": "", "a/.x": ""}))
    assert triples(read_dataset(path)) == ROWS
    for members, cause in [
        ({"a": TEXT, "b": TEXT}, "2 data files"),
        ({"[Content_Types].xml": ""}, "office document"),
    ]:
        path.write_bytes(zipped(members))
        with pytest.raises(InputError, match=cause):
            read_dataset(path)
    with tarfile.open(tmp_path / "eng.tar.gz", "w:gz") as archive:
        archive.add(path, "eng")
    with pytest.raises(InputError, match="tar archive"):
        read_dataset(tmp_path / "eng.tar.gz")


def test_expansion_is_limited(tmp_path):
    path = tmp_path / "eng.zip"
    path.write_bytes(zipped({"eng": b"\n" * (70 << 20)}))
    with pytest.raises(InputError, match=f"over {compression.MAX_EXPANSION} times"):
        read_dataset(path)


FIELD = st.text(st.sampled_from("ab é\\,\r\x0b\x85\u2028#"), max_size=4)
LINE = st.lists(FIELD, max_size=5).map("\t".join)


@given(st.lists(LINE), st.integers(60, 200))
def test_every_line_is_a_row_a_blank_or_a_comment(lines, block):
    lines = ["a\tb\tN;PL"] * 60 + lines
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(unimorph, "_BLOCK_BYTES", block)
        rows = parsed("\n".join(lines)).rows
    read = {line: "\t".join(c for c in cells if c is not None) for line, *cells in rows.rows()}
    for number, line in enumerate(lines, 1):
        if number in read:
            assert read[number] == line.rstrip("\r")
        else:
            assert not line.strip() or line.startswith("#")


@settings(max_examples=150)
@given(
    st.sampled_from(sorted(SAVED)), st.lists(st.tuples(st.integers(0, 200), st.binary(max_size=3)))
)
def test_damaged_files_are_read_or_refused(how, edits):
    content = SAVED[how].encode()
    for position, patch in edits:
        content = content[:position] + patch + content[position + 1 :]
    try:
        dataset = parsed(content)
    except InputError as error:
        assert re.fullmatch(r"data\.tsv: .+", str(error))
    else:
        assert dataset.content == content
        assert dataset.rows["line"].is_sorted()
        assert not set(dataset.rows["line"]) & dataset.headings.keys()


def test_folders(tmp_path):
    names = [
        *("ron/ron", "ron/ron.args", "ron/ron.derivations", "ron/README.md", "ron/.git/HEAD"),
        *("old/ron.tsv", "out/ron/findings.jsonl", "out/ron/summary.json", "out/ron/corrected.tsv"),
        *("old/eng", "old/eng.xz"),
    ]
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(TEXT, "utf-8")
    (tmp_path / "old/loop").symlink_to(tmp_path)
    found = discover([tmp_path])
    assert {name: str(path.relative_to(tmp_path)) for name, path in found.files.items()} == {
        "ron-ron": "ron/ron",
        "ron.args": "ron/ron.args",
        "old-ron": "old/ron.tsv",
        "eng": "old/eng",
        "eng-xz": "old/eng.xz",
    }
    assert {path.name for path in found.skipped} == {"ron.derivations", "README.md", "ron", "loop"}
    assert discover([tmp_path / "ron", tmp_path / "old", tmp_path / "ron/ron"]).files == found.files
    with pytest.raises(InputError, match="no inflection file"):
        discover([tmp_path / "out"])


@pytest.mark.parametrize(
    ("path", "lang"),
    [
        ("/a/ron.args", "ron"),
        ("/a/heb/from_UD", "heb"),
        ("/a/latin-train-high", "lat"),
        ("/a/ro_rrt-um-dev.conllu", "ron"),
        ("/a/my-words.tsv", None),
    ],
)
def test_language_from_the_name(path, lang):
    assert language_of(Path(path)) == lang
