import gzip
import re
import tomllib
from pathlib import Path

import pytest

from morphaudit.errors import InputError
from morphaudit.schema.inventory import dimension
from morphaudit.schema.profile import load_profile
from morphaudit.sources import treebank
from morphaudit.sources.treebank import read_treebanks
from morphaudit.sources.unimorph.reference import read_reference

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
        ("a.conllu", SENTENCES.replace("\n", "\r").encode()),
        ("a.conllu", SENTENCES.encode("utf-16")),
        ("a.conllu.gz", gzip.compress(SENTENCES.encode())),
    ],
)
def test_tokens_are_counted_in_unimorph_tags(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)

    assert said(tmp_path / name) == said(tmp_path) == said(tmp_path, tmp_path / name) == READ
    source = read_treebanks([tmp_path], ROMANIAN)
    assert source.attestations["where"][0] == f"{name}:2"
    assert (source.coverage["tokens"], source.coverage["tokens_used"]) == (5, 3)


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


def test_a_reference_leaves_out_its_broken_rows(write_rows):
    path = write_rows([("lup", "lupul ", "N;SG"), ("lup", "", "N;PL"), ("om", "oameni", "N;PL")])

    source = read_reference(path, ROMANIAN)

    assert source.attestations.select("form", "where").rows() == [
        ("lupul", "data.tsv:1"),
        ("oameni", "data.tsv:3"),
    ]
    assert source.coverage == {"rows": 3, "rows_used": 2}


@pytest.mark.parametrize(
    ("iso", "read"),
    [
        ("nob", {"no_bokmaal"}),
        ("nno", {"no_nynorsk", "no_nynorsklia"}),
        ("nor", {"no_bokmaal", "no_nynorsk", "no_nynorsklia"}),
        ("hbs", {"hr_set", "sr_set"}),
        ("sme", {"sme_giella"}),
        ("heb", {"he_htb"}),
        ("ron", set()),
    ],
)
def test_a_treebank_serves_the_languages_that_its_name_stands_for(tmp_path, iso, read):
    names = "no_bokmaal no_nynorsk no_nynorsklia hr_set sr_set sme_giella he_htb hbo_ptnk"
    for name in names.split():
        (tmp_path / f"{name}-ud-dev.conllu").write_text(token(1, name, "a", "NOUN", "_"))
    assert {row[1] for row in said(tmp_path, profile=load_profile(iso))} == read


@pytest.mark.parametrize(
    ("word_class", "features", "expected"),
    [
        ("NOUN", "Case=Nom|Clitic=Kin|Number=Sing", None),
        ("NOUN", "Form=Len|Number=Sing", None),
        ("NOUN", "Case=Egr|Number=Sing", None),
        ("NOUN", "Case=Nom|Number=Sing|Number[psed]=Sing", None),
        ("VERB", "Person[cs]=1|Person[subj]=3", None),
        ("VERB", "Number[obj]=Plur|Person=3", None),
        ("NOUN", "Definite=Cons|Number=Plur", "N;PL;PSSD"),
        ("NOUN", "Gender[psor]=Fem|Number[psor]=Sing|Person[psor]=3", "N;PSS3SF"),
        ("ADJ", "Degree=Pos|Gender[psor]=Masc|Number=Sing|Poss=Yes", "ADJ;SG"),
        ("NOUN", "Case=Nom|Derivation=Ja|InflClass=IndEurA", "N;NOM"),
        ("NOUN", "Case=Nom|Style=Coll", "N;COL;NOM"),
        ("VERB", "Number[subj]=Plur|Person[subj]=1|VerbForm=Fin", "V;1;PL"),
        ("VERB", "Number[obj]=Sing|Person[obj]=3|Person[subj]=1", "V;1;ARGAC3S"),
        ("AUX", "Number[abs]=Plur|Person[abs]=3|Person[erg]=1", "V;ARGER1;ARGAB3P"),
    ],
)
def test_a_token_never_passes_for_a_plainer_form(tmp_path, word_class, features, expected):
    (tmp_path / "a.conllu").write_text(token(1, "form", "lemma", word_class, features))
    assert [row[2] for row in said(tmp_path / "a.conllu")] == ([expected] if expected else [])


def test_every_tag_that_a_treebank_gives_is_unimorphs(tmp_path):
    mapping = tomllib.loads(Path(treebank.__file__).with_suffix(".toml").read_text("utf-8"))
    pairs = [f"{name}={value}" for name, table in mapping["features"].items() for value in table]
    pairs += [f"Person[{layer}]=1" for layer in mapping["layers"]]
    (tmp_path / "a.conllu").write_text("".join(token(1, p, "a", "VERB", p) for p in pairs))
    bundles = [row[2] for row in said(tmp_path / "a.conllu")]
    tags = {tag for bundle in bundles for tag in re.split("[;+/]", bundle)}
    assert len(bundles) == len(pairs) and not {tag for tag in tags if not dimension(tag)}
