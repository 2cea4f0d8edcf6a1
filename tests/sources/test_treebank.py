import gzip

import pytest

from morphaudit.errors import InputError
from morphaudit.schema.profile import load_profile
from morphaudit.sources.reference import read_reference
from morphaudit.sources.treebank import read_treebanks

ROMANIAN = load_profile("ron")
NOUN = "Case=Acc,Nom|Definite=Def|Gender=Masc|Number=Sing"


def token(index, form, lemma, word_class, features):
    return f"{index}\t{form}\t{lemma}\t{word_class}\t_\t{features}\t0\tdep\t_\t_\n"


SENTENCES = (
    "# text = Lupul vede lupul.\n"
    + token(1, "Lupul", "lup", "NOUN", NOUN)
    + token("2-3", "vede-l", "_", "_", "_")
    + token(2, "vedea", "vedea", "VERB", "Mood=Ind|Number=Sing|Person=3|Tense=Imp|VerbForm=Fin")
    + token(3, "lupul", "lup", "NOUN", NOUN)
    + token("3.1", "lupul", "lup", "NOUN", NOUN)
    + token(4, "luppul", "lup", "NOUN", f"{NOUN}|Typo=Yes")
    + token(5, ".", ".", "PUNCT", "_")
    + "\n"
)
READ = [
    ("lup", "lupul", "N;ACC/NOM;MASC;SG;DEF", 2),
    ("vedea", "vedea", "V;IND;PST;IPFV;3;SG", 1),
]


def said(*paths, profile=ROMANIAN):
    attestations = read_treebanks(paths, profile).attestations
    return attestations.select("lemma", "form", "features", "count").rows()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.conllu", SENTENCES.encode()),
        ("a.conllu", SENTENCES.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.conllu.gz", gzip.compress(SENTENCES.encode())),
    ],
)
def test_tokens_are_counted_in_unimorph_tags(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)

    assert said(tmp_path / name) == said(tmp_path) == said(tmp_path, tmp_path / name) == READ
    witness = read_treebanks([tmp_path], ROMANIAN)
    assert witness.attestations["where"][0] == f"{name}:2"
    assert (witness.coverage["tokens"], witness.coverage["tokens_used"]) == (5, 3)


def test_a_folder_of_many_languages_gives_only_the_audited_one(tmp_path):
    (tmp_path / "ro_tiny-ud-test.conllu").write_text(SENTENCES)
    (tmp_path / "fi_tiny-ud-test.conllu").write_text(
        token(1, "talolta", "talo", "NOUN", "Case=Abl|Number=Sing|Number[psor]=Plur|Person[psor]=1")
    )

    assert said(tmp_path) == READ
    assert said(tmp_path, profile=load_profile("fin")) == [
        ("talo", "talolta", "N;AT+ABL;SG;PSS1P", 1)
    ]
    assert said(tmp_path, profile=load_profile("deu")) == []


def test_in_context_files_keep_their_unimorph_tags(tmp_path):
    (tmp_path / "um.conllu").write_text(token(1, "Lupii", "lup", "_", "PL;N;DEF"))
    sentence = "Lupii\tlup\tN;PL;DEF\n_\tvedea\t_\nlupii\tlup\tN;PL;DEF\n.\t.\tPUNCT\n\n"
    (tmp_path / "ro-track1-covered").write_text(sentence * 10)

    assert said(tmp_path / "um.conllu") == [("lup", "lupii", "PL;N;DEF", 1)]
    assert said(tmp_path / "ro-track1-covered") == [("lup", "lupii", "N;PL;DEF", 20)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (SENTENCES.encode("utf-16"), "UTF-16"),
        (SENTENCES.replace("lup", "lúp").encode("latin-1"), "UTF-8"),
        (b"lup\tlupul\tN;SG;DEF\nlup\tlupii\tN;PL;DEF\n", "--reference"),
    ],
)
def test_what_is_no_treebank_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "a.conllu").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        said(tmp_path / "a.conllu")


def test_a_missing_path_and_an_empty_folder_are_refused(tmp_path):
    with pytest.raises(InputError, match="no such"):
        said(tmp_path / "absent")
    with pytest.raises(InputError, match="holds no"):
        said(tmp_path)
    with pytest.raises(InputError, match="not a folder"):
        read_reference(tmp_path, ROMANIAN)


def test_a_reference_saved_with_quotes_is_refused(write_rows):
    path = write_rows([('"lup"', '"lupul"', '"N;SG;DEF"'), ('"om"', '"oameni"', '"N;PL;INDF"')])
    with pytest.raises(InputError, match="quot"):
        read_reference(path, ROMANIAN)


def test_a_reference_leaves_out_its_broken_rows(write_rows):
    path = write_rows([("lup", "lupul ", "N;SG"), ("lup", "", "N;PL"), ("om", "oameni", "N;PL")])

    witness = read_reference(path, ROMANIAN)

    assert witness.attestations.select("form", "where").rows() == [
        ("lupul", "data.tsv:1"),
        ("oameni", "data.tsv:3"),
    ]
    assert witness.coverage == {"rows": 3, "rows_used": 2}
