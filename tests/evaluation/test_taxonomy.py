import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import morphaudit
from benchmarks.gorman_tables import quoted_errors
from morphaudit.evaluation.taxonomy import CATEGORIES


def cell(features, pairs):
    return [(*pair.strip().split(">"), features) for pair in pairs.split(",")]


GERMAN = [
    *cell("N;NOM;PL", "Tag>Tage, Hund>Hunde, Berg>Berge, Ball>Bälle, Gast>Gäste, Bär>Bären"),
    *cell("N;DAT;PL", "Tag>Tagen, Kind>Kindern"),
    *cell("V;PRS;1;SG", "aufhören>höre auf, anlegen>lege an, holen>hole, loben>lobe"),
]
SPANISH = [
    *cell("V;PRS;1;SG", "vivir>vivo, subir>subo, dirigir>dirijo, exigir>exijo"),
    *cell("V;SBJV;3;SG", "dirigir>dirija, vivir>viva"),
    *cell("V;SBJV;2;SG", "exigir>exijas"),
    *cell("V;PRS;3;SG", "dirigir>dirige"),
    *cell("V;PST;1;SG", "exigir>exigí"),
    *cell("V;PRS;1;PL", "exigir>exigimos"),
]
ENGLISH = cell(
    "V;PST",
    "hug>hugged, beg>begged, stop>stopped, tap>tapped, rub>rubbed, sob>sobbed, walk>walked",
)
FINNISH = cell(
    "N;GEN;SG",
    "kukka>kukan, takki>takin, katto>katon, matto>maton, kuppi>kupin, pappi>papin, talo>talon",
)
ARABIC = cell("V;PRS;3;SG", "katab>yiktub, daras>yidrus, fatah>yiftah")


@pytest.mark.parametrize(
    ("train", "item", "said", "verdict", "example"),
    [
        (GERMAN, "Hang | Hänge | N;NOM;PL", "Hange", "allomorphy affix", "Berg Tag"),
        (GERMAN, "Pfad | Pfade | N;NOM;PL", "Pfäde", "allomorphy stem-change", "Ball Gast"),
        (GERMAN, "Rind | Rinder | N;NOM;PL", "Rindern", "allomorphy other-cell", "Kind"),
        (GERMAN, "abtoben | tobe ab | V;PRS;1;SG", "abtobe", "allomorphy construction", "loben"),
        (GERMAN, "Pfad | Pfade | N;NOM;PL", "Pfde", "silly unattested", None),
        (GERMAN, "Pfad | Pfade | N;NOM;PL", "Pfadul", "silly unattested", None),
        (GERMAN, "Pfad | Pfade | N;NOM;PL", "Pfad" * 60, "silly too-long", None),
        (GERMAN, "Fluss | Flüsse | N;NOM;PL", "Flüße", "spelling letters", None),
        (SPANISH, "fingir | finjo | V;PRS;1;SG", "fingo", "spelling alternation", None),
        (SPANISH, "subir | subí | V;PST;1;SG", "subi", "spelling marks", None),
        (ENGLISH, "grab | grabbed | V;PST", "grabed", "spelling doubling", None),
        (FINNISH, "lakki | lakin | N;GEN;SG", "lakkin", "allomorphy affix", "talo"),
        (ARABIC, "zalam | yizlim | V;PRS;3;SG", "yizlum", "allomorphy template", "katab daras"),
    ],
)
def test_categories(frame, train, item, said, verdict, example):
    gold = frame([item])
    result = morphaudit.evaluate(gold, gold.with_columns(form=pl.lit(said)), train=frame(train))
    error = result.errors.row(0, named=True)
    assert f"{error['category']} {error['subcategory']}" == verdict
    assert error["example_lemma"] in (example.split() if example else [None])


WORDS = st.text("aek -.ё\u0301\u05b8…", max_size=6)


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(WORDS, WORDS, st.sampled_from(["N;PL", "V;PST", "", "(("]), WORDS), max_size=8
    )
)
def test_every_wrong_prediction_gets_one_category(rows):
    names = ["lemma", "form", "features", "said"]
    gold = pl.DataFrame([("kat", "kate", "N;PL", "kate"), *rows], schema=names, orient="row")
    result = morphaudit.evaluate(gold, gold.with_columns(form="said"), resamples=10)
    scores = result.scores.row(0, named=True)
    assert sum(scores[name] for name in CATEGORIES) + scores["correct"] == gold.height
    assert result.errors["explanation"].null_count() == 0


def test_the_errors_that_the_paper_quotes(corpus):
    errors = list(quoted_errors(corpus))
    agreed = [theirs for _, _, theirs, ours in errors if theirs == ours]
    assert len(errors) == 24
    assert len(agreed) >= 0.9 * len(errors)
    assert set(agreed) == {"silly", "allomorphy", "spelling"}
