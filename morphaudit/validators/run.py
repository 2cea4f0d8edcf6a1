"""Runs the rules over a data set and turns their claims into findings."""

import hashlib
import re
from collections.abc import Container, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import polars as pl

from morphaudit.schema.dataset import Dataset, Layout, Source, SpellChecker
from morphaudit.schema.enums import Action, Category, Severity, Status
from morphaudit.schema.frames import (
    ADDS,
    FIELDS,
    FINDINGS,
    FIXED,
    IS_FAULT,
    by_distinct,
    conform,
    with_cells,
    without_empty_fixes,
)
from morphaudit.schema.profile import load_profile
from morphaudit.system.progress import progress
from morphaudit.validators.registry import Rule, rules
from morphaudit.validators.rule import Subject, nothing

# Learning saturates long before this many rows, and parts keep memory flat and time linear.
PART_ROWS = 1_500_000
_RULES_AT_ONCE = 3


def check(dataset: Dataset) -> pl.DataFrame:
    """The findings of the row rules."""
    return _as_findings(_row_claims(dataset), dataset)


class Assessment(NamedTuple):
    findings: pl.DataFrame  # by line, and within a line the most likely first
    p_right: pl.DataFrame  # `line` and `p_right`: the chance that nothing is wrong with the row


def validate(
    dataset: Dataset, sources: Sequence[Source] = (), spell_checker: SpellChecker | None = None
) -> pl.DataFrame:
    """The findings of all rules."""
    return assess(dataset, sources, spell_checker).findings


def assess(
    dataset: Dataset, sources: Sequence[Source] = (), spell_checker: SpellChecker | None = None
) -> Assessment:
    from morphaudit.validators.model.faults import chances_of_rows, rule_tests
    from morphaudit.validators.weighing import weigh

    claims = [_row_claims(dataset)]
    chances = [pl.DataFrame(schema={"line": pl.UInt32, "chance": pl.Float32})]
    chosen = rules("paradigm", "source") if sources else rules("paradigm")
    profile = load_profile(dataset.lang)
    with progress(f"Auditing {dataset.name}", dataset.rows.height) as advance:
        for part in _parts(dataset.rows.select("line", *FIELDS)):
            if (rows := _well_formed(part, claims[0], dataset.layout)).height:
                rows = _in_own_order(with_cells(rows))
                ranked = rows.with_columns(line=pl.int_range(pl.len(), dtype=pl.UInt32))
                subject = Subject(dataset, ranked, profile, tuple(sources), spell_checker)
                found = _with_thousands(weigh(_claims(chosen, subject, rule_tests()), subject))
                claims.append(found.with_columns(rows["line"].gather(found["line"])))
                chances.append(rows.select("line", chance=chances_of_rows(subject)))
            advance(part.height)
    findings = _as_findings(pl.concat(claims, how="diagonal"), dataset)
    return Assessment(findings, _p_right(dataset, findings, pl.concat(chances)))


def sound_rows(dataset: Dataset) -> pl.DataFrame:
    """The rows that the paradigm rules would learn from."""
    rows = dataset.rows.select("line", *FIELDS)
    return _well_formed(rows, _row_claims(dataset), dataset.layout)


def _p_right(dataset: Dataset, findings: pl.DataFrame, chances: pl.DataFrame) -> pl.DataFrame:
    """A flagged row goes by its likeliest fault, and any other by the model."""
    faults = findings.filter(IS_FAULT, ~ADDS).drop_nulls("line")
    faults = faults.group_by("line").agg(chance=pl.col("confidence").max().cast(pl.Float32))
    lines = dataset.rows["line"]
    wrong = pl.zeros(int(lines.to_numpy().max(initial=0)) + 1, pl.Float32, eager=True)
    for known in (chances, faults):
        wrong.scatter(known["line"], known["chance"])
    return pl.DataFrame({"line": lines, "p_right": 1 - wrong.gather(lines)})


def _in_own_order(rows: pl.DataFrame) -> pl.DataFrame:
    """Ties and samples go by this order, so sorting a file changes no finding. The lemmas are
    shuffled, which makes the first of them a fair sample."""
    return rows.sort(pl.col("lemma").hash(0), "lemma", "cell", "form", "features", "line")


def _row_claims(dataset: Dataset) -> pl.DataFrame:
    return _claims(rules("row"), Subject(dataset, dataset.rows, load_profile(dataset.lang)))


def _claims(
    chosen: Sequence[Rule], subject: Subject, of_model: Container[str] = ()
) -> pl.DataFrame:
    def run_in_turn(turn: Sequence[Rule]) -> list[pl.DataFrame]:
        return [rule.find(subject).with_columns(rule=pl.lit(rule.name)) for rule in turn]

    # The rules that wait for one long analysis, the sources' or the model's, take one early turn.
    long = [[r for r in chosen if r.group == "source"], [r for r in chosen if r.name in of_model]]
    turns = [*long, *([rule] for rule in chosen if not any(rule in turn for turn in long))]
    # One rule's Python runs while polars works for another.
    with ThreadPoolExecutor(min(pl.thread_pool_size(), _RULES_AT_ONCE)) as pool:
        found = [claims for of_turn in pool.map(run_in_turn, turns) for claims in of_turn]
    return pl.concat([nothing().with_columns(rule=pl.lit("")), *found])


def _with_thousands(claims: pl.DataFrame) -> pl.DataFrame:
    """Groups the digits of the counts in a pattern's sentences, which `pl.format` can't."""

    def grouped(sentence: str) -> str:
        return re.sub(r"(?<!\S)[1-9]\d{3,}\b", lambda count: f"{int(count[0]):,}", sentence)

    return claims.with_columns(
        by_distinct(claims[n], grouped) for n in ("title", "support", "against")
    )


def _well_formed(rows: pl.DataFrame, claims: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    """The rows to learn from: mended where that is safe, and without those that stay broken."""
    claims = claims.filter(pl.col("line").is_in(rows["line"].implode()))
    fixes = claims.filter("safe", pl.col("action") == Action.REPLACE)
    broken = claims.filter(
        (pl.col("safe") & (pl.col("action") == Action.DROP))
        | (
            ~pl.col("safe")
            & (pl.col("severity") == Severity.ERROR)
            & (pl.col("category") == Category.FORMAT)
        )
    )
    if fixes.height:
        new = fixes.group_by("line").agg(pl.col(f"new_{f}").drop_nulls().first() for f in FIELDS)
        rows = rows.join(new, on="line", how="left", maintain_order="left").select("line", *FIXED)
    absent = ["", "_"] if layout.has_gaps else [""]
    return rows.filter(
        ~pl.col("line").is_in(broken["line"].drop_nulls().implode()),
        *(pl.col(name) != text for name in FIELDS for text in absent),
    )


def _parts(rows: pl.DataFrame) -> Iterator[pl.DataFrame]:
    count = -(-rows.height // PART_ROWS)
    if count <= 1:
        yield rows
        return
    # Lemmas are dealt out in turn, so that each part is a fair sample of the language.
    lemmas = rows["lemma"].unique().drop_nulls().sort()
    turns = (pl.int_range(len(lemmas), eager=True) % count).cast(pl.UInt16)
    part = rows["lemma"].replace_strict(lemmas, turns, default=0)
    yield from (rows.filter(part == number).rechunk() for number in range(count))


def pattern_id(key: str) -> str:
    """The id for `language<tab>rule<tab>cause`."""
    rule = key.split("\t")[1]
    return f"{rule}-{hashlib.sha256(key.encode()).hexdigest()[:8]}"


def _as_findings(claims: pl.DataFrame, dataset: Dataset) -> pl.DataFrame:
    rows = dataset.rows.select("line", *FIELDS)
    flagged = rows.filter(pl.col("line").is_in(claims["line"].drop_nulls().implode()))
    found = claims.join(flagged, on="line", how="left", maintain_order="left")
    keys = found.select(pl.concat_str(pl.lit(dataset.lang or ""), "rule", "cause", separator="\t"))
    found = found.with_columns(
        *(
            pl.when(pl.col(f"new_{name}").ne_missing(pl.col(name))).then(f"new_{name}")
            for name in FIELDS
        ),
        pl.col("confidence").round(4),
        pattern=by_distinct(keys.to_series(), pattern_id),
        status=pl.lit(Status.OPEN),
        applied=False,
    ).sort(
        "line",
        pl.col("severity").cast(pl.Enum(Severity)) == Severity.INFO,
        -pl.col("confidence"),
        "pattern",
        "new_form",
        "new_features",
        maintain_order=True,
    )
    return without_empty_fixes(conform(found, FINDINGS))
