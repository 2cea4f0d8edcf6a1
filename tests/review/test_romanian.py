"""Today's Romanian, over a fifth of which stands in the wrong cell."""

import polars as pl

from morphaudit.schema.frames import FINDINGS


def test_the_mislabelled_cells_are_settled_in_thirty_decisions(cli, corpus, serve, tmp_path):
    kaikki = corpus / "wiktionary/kaikki"
    sources = [
        "--wiktionary",
        kaikki / "ron-verbs.jsonl.zst",
        "--wiktionary",
        kaikki / "ron-nouns.jsonl",
    ]
    for treebank in sorted(corpus.glob("treebanks/UD_Romanian-RRT/*.conllu")):
        sources += ["--treebank", treebank]

    def mislabelled():
        assert (
            cli("audit", corpus / "unimorph/ron/ron", *sources, "--out", tmp_path / "out").status
            == 0
        )
        findings = pl.read_ndjson(tmp_path / "out/ron/findings.jsonl", schema=FINDINGS)
        return findings.filter(pl.col("severity") != "info", field="features")

    patterns = set(mislabelled()["pattern"])
    app = serve()
    queue = app.get("queue")
    chosen = [each for each in queue["patterns"] if each["pattern"] in patterns]
    for each in chosen:
        seen = {name: each[name] for name in ("dataset", "pattern", "count")}
        assert app.post("decide", **seen, stamp=queue["overview"]["stamp"], verdict="accept").ok
    assert len(chosen) <= 30
    settled = mislabelled()
    assert settled.height > 16_000
    assert set(settled["status"]) == {"accepted"}
    assert settled.filter("applied")["line"].n_unique() > 16_000
