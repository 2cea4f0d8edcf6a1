import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from morphaudit.schema.bundle import cell
from morphaudit.schema.frames import with_cells
from morphaudit.schema.layers import Conventions, to_flat, to_layered
from morphaudit.schema.tag_order import canonical
from morphaudit.sources.unimorph.read import read_dataset


@pytest.fixture
def converted(cli, write_rows, tmp_path):
    def convert(bundles, target, lang="und"):
        source = write_rows([("a", "b", "V;NFIN")] * 3 + [("a", "b", text) for text in bundles])
        run = cli("convert", source, "--to", target, "--lang", lang, "--out", tmp_path / "out")
        lines = (tmp_path / "out").read_text().splitlines()[3:]
        return run, [line.split("\t")[2] for line in lines]

    return convert


@pytest.mark.parametrize(
    ("lang", "flat", "layered"),
    [
        ("und", "V;PRS;3;SG", "V;PRS;NOM(3,SG)"),
        ("und", "V;PRS;1+INCL;PL", "V;PRS;NOM(1,INCL,PL)"),
        ("und", "N;IN+ESS;PL", "N;IN+ESS(PL)"),
        ("und", "N;GEN;PL;PSS2S", "N;GEN(PL;PSS(2,SG))"),
        ("und", "N;SG;PSS3SF", "N;SG;PSS(3,SG,FEM)"),
        ("und", "V;FUT;ARGNO1P;ARGAC2S", "V;FUT;NOM(1,PL);ACC(2,SG)"),
        ("und", "V.PTCP;PST;GEN;FEM;SG", "V.PTCP;PST;GEN(FEM;SG)"),
        ("eus", "V;PRS;ARGABS3;ARGABSPL;ARGIO2;ARGIOSG", "V;PRS;ABS(3,PL);DAT(2,SG,FORM)"),
        ("gle", "V;PST;AUTO", "V;PST;NOM(0)"),
    ],
)
def test_both_ways(converted, lang, flat, layered):
    assert converted([flat], "layered", lang)[1] == [layered]
    assert converted([layered], "flat", lang)[1] == [flat]


@pytest.mark.parametrize(
    "bundle", ["N;DAT(GEN(SG))", "V;NOM(1,SG);ACC(3,PL,BANTU8)", "V;NOM(1,SG);INS(2,PL)", "V;NOM(1"]
)
def test_what_flat_cannot_say_is_refused_by_name(converted, tmp_path, bundle):
    run, written = converted([bundle], "flat")
    assert (run.status, written) == (1, [])
    assert f":4: a / b / {bundle}: " in run.err
    assert (tmp_path / "out.refused").read_text().startswith(f"a\tb\t{bundle}\t")


def test_canonical_order_takes_unknown_tags_layers_and_conflicts(converted):
    bundles = [
        "LGSPEC10;PRS;SG;LGSPEC02;3;IND;V",
        "XYZ;PST;V.PTCP;V",
        "PRS;NOM(3,SG);V",
        "N;SG;NOM/ACC",
    ]
    assert converted(bundles, "canonical")[1] == [
        "V;IND;SG;3;PRS;LGSPEC02;LGSPEC10",
        "V;V.PTCP;PST;XYZ",
        "V;NOM(SG,3);PRS",
        "N;NOM/ACC;SG",
    ]


def one_of(*tags):
    return st.sampled_from([*tags, ""])


FLAT = st.one_of(
    st.tuples(
        st.just("V"), one_of("PRS", "PST"), one_of("1", "3"), one_of("SG", "DU"), one_of("FEM")
    ),
    st.tuples(st.just("N"), one_of("NOM", "AT+ALL"), one_of("PL"), one_of("DEF"), one_of("PSS1PI")),
).flatmap(lambda tags: st.permutations([tag for tag in tags if tag]).map(";".join))


@given(FLAT)
def test_conversions_keep_the_meaning(flat):
    plain = Conventions()
    layered = to_layered(flat, plain)
    assert cell(to_flat(layered, plain)) == cell(flat)
    assert cell(canonical(layered)) == cell(layered)
    assert canonical(flat) == canonical(";".join(reversed(flat.split(";"))))


@pytest.mark.parametrize("target", ["layered", "flat"])
def test_conversions_match_unimorphs_own(cli, corpus, tmp_path, target):
    matched = shared = 0
    for layered in sorted(corpus.glob("unimorph/*/*.args")):
        if (flat := layered.with_suffix("")).exists():
            source, theirs = (flat, layered) if target == "layered" else (layered, flat)
            cli("convert", source, "--to", target, "--out", tmp_path / "out")
            ours, expected = (
                with_cells(read_dataset(path).rows)
                .group_by("lemma", "form")
                .agg(pl.col("cell").unique())
                for path in (tmp_path / "out", theirs)
            )
            # A word is shared where both files give it as many readings.
            both = ours.join(expected, on=["lemma", "form"]).filter(
                pl.col("cell").list.len() == pl.col("cell_right").list.len()
            )
            shared += both["cell"].list.len().sum()
            matched += both["cell"].list.set_intersection(both["cell_right"]).list.len().sum()
    assert shared > 300_000
    assert matched / shared >= 0.98


def test_an_order_that_carries_meaning_is_kept(cli, write_rows, tmp_path):
    rows = [
        ("see", "a", "PST;V;3;SG;1;PL"),
        ("see", "b", "PST;V;1;SG;3;PL"),
        *((verb, f"{verb}dil", "V;PASS;CAUS") for verb in ("ye", "de")),
        *((verb, f"{verb}ldir", "V;CAUS;PASS") for verb in ("ye", "de")),
        ("ko", "koldirsun", "V;PASS;CAUS;IMP"),
    ]
    data, out = write_rows(rows), tmp_path / "out.tsv"
    assert cli("convert", data, "--to", "canonical", "--out", out).status == 0
    assert [line.split("\t")[2] for line in out.read_text().splitlines()] == [
        "V;3;SG;1;PL;PST",
        "V;1;SG;3;PL;PST",
        *(features for _, _, features in rows[2:]),
    ]
    layered = cli("convert", data, "--to", "layered", "--out", out)
    assert (layered.status, "two persons" in layered.err) == (1, True)


@pytest.mark.parametrize(
    ("others", "second"),
    [([], "V;PASS;CAUS"), ([("de", "dedirildi", "V;CAUS;PASS")], "V;CAUS;PASS")],
)
def test_one_lemma_shows_a_meaningful_order_if_no_other_has_the_cell(
    cli, write_rows, tmp_path, others, second
):
    rows = [("ye", "yedirildi", "V;CAUS;PASS"), ("ye", "yenildirdi", "V;PASS;CAUS"), *others]
    out = tmp_path / "out.tsv"
    assert cli("convert", write_rows(rows), "--to", "canonical", "--out", out).status == 0
    assert out.read_text().splitlines()[1] == f"ye\tyenildirdi\t{second}"
