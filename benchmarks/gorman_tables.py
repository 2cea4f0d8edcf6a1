"""Our results beside those of Gorman et al. (2019), as the tables of docs/evaluate.md.

    python -m benchmarks.gorman_tables CORPUS [--hunspell FOLDER]

The first table counts the target errors in the twelve test sets of 2017. Each language is audited
whole, with what the corpus has for it. The second classifies the errors that the paper quotes.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import polars as pl

import morphaudit
from morphaudit.evaluation.taxonomy import TARGET_KINDS
from morphaudit.schema.profile import load_profile

TEST_ROWS = 1000  # a file has the training, development and test rows in that order
# Free variation, extraction and Wiktionary errors in the paper's Table 5.
TABLE_5 = {
    "nld": (0, 3, 5),
    "eng": (0, 2, 1),
    "fin": (7, 2, 2),
    "deu": (0, 0, 3),
    "hun": (0, 83, 0),
    "ita": (0, 0, 5),
    "lat": (0, 118, 1),
    "pol": (0, 4, 1),
    "por": (0, 1, 0),
    "ron": (1, 51, 2),
    "rus": (1, 5, 1),
    "spa": (2, 3, 2),
}
DICTIONARIES = {"ita": "it_IT", "pol": "pl_PL", "por": "pt_PT", "rus": "ru_RU", "spa": "es_ES"}
WIKTIONARY = {
    "lat": ["latin-2020.ndjson.xz"],
    "ron": ["kaikki/ron-verbs.jsonl.zst", "kaikki/ron-nouns.jsonl"],
}


def _audit(corpus: Path, lang: str, hunspell: Path) -> morphaudit.AuditResult:
    return morphaudit.audit(
        corpus / "conll2017" / f"{lang}.tsv",
        wiktionary=[corpus / "wiktionary" / name for name in WIKTIONARY.get(lang, [])],
        treebank=sorted(corpus.glob(f"treebanks/UD_{load_profile(lang).name}-*/*.conllu")),
        hunspell=hunspell / f"{DICTIONARIES[lang]}.dic" if lang in DICTIONARIES else None,
    )


def target_counts(corpus: Path, lang: str, hunspell: Path) -> list[int | None]:
    """By kind; then lemmas without marks; then the target errors of the baseline, if any."""
    audit = _audit(corpus, lang, hunspell)
    gold = morphaudit.read(corpus / "conll2017" / f"{lang}.tsv").tail(TEST_ROWS)
    name = load_profile(lang).name.lower()
    baseline = corpus / "predictions" / "2017-rule-baseline" / f"{name}.tsv"
    result = morphaudit.evaluate(gold, baseline if baseline.exists() else gold, audit=audit)
    found = audit.findings.join(gold, on="line", how="semi")
    kinds = Counter(result.corrections["subcategory"])
    kinds["free-variation"] = found.filter(category="free-variation")["line"].n_unique()
    unmarked = found.filter(pl.col("field") == "lemma", pl.col("severity") != "info").join(
        result.corrections, on="line", how="anti"
    )
    affected = result.scores["target"].item() if baseline.exists() else None
    return [*(kinds[kind] for kind in TARGET_KINDS), unmarked["line"].n_unique(), affected]


def quoted_errors(corpus: Path) -> Iterator[tuple[str, str, str, str]]:
    """The lemma, the model's form, the paper's category and ours, with no outside source."""
    quoted = pl.read_csv(corpus / "conll2017/paper-examples.txt", separator="\t", quote_char=None)
    quoted = quoted.filter(label="gold_accepted").drop_nulls("form_in_paper")
    for (lang,), rows in quoted.rename({"bundle": "features"}).group_by(
        "language", maintain_order=True
    ):
        train = morphaudit.read(corpus / "conll2017" / f"{lang}.tsv").head(10 * TEST_ROWS)
        predictions = rows.with_columns(form="form_in_paper")
        errors = morphaudit.evaluate(rows, predictions, lang=str(lang), train=train).errors
        yield from zip(
            rows["lemma"], predictions["form"], rows["category"], errors["category"], strict=True
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--hunspell", type=Path, default=Path("/usr/share/hunspell"))
    args = parser.parse_args()
    print(
        "| language | paper: FV | extraction | Wiktionary | ours: FV | extraction | Wiktionary "
        "| unattributed | unmarked lemma | baseline's target errors |"
    )
    print("| --- |" + " --: |" * 9)
    rows = []
    for lang, theirs in TABLE_5.items():
        rows.append([*theirs, *target_counts(args.corpus, lang, args.hunspell)])
        cells = ("" if count is None else str(count) for count in rows[-1])
        print(f"| {load_profile(lang).name} | {' | '.join(cells)} |", flush=True)
    totals = (str(sum(column)) for column in zip(*(row[:-1] for row in rows), strict=True))
    print(f"| total | {' | '.join(totals)} | |")

    errors = list(quoted_errors(args.corpus))
    print("\n| the paper's category | errors | given that category |\n| --- | --: | --: |")
    for category, count in Counter(error[2] for error in errors).items():
        print(f"| {category} | {count} | {sum(e[2] == e[3] == category for e in errors)} |")
    for lemma, form, theirs, ours in errors:
        if theirs != ours:
            print(f"\n{lemma} → {form}: {theirs} in the paper, {ours} here")


if __name__ == "__main__":
    main()
