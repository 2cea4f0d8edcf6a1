"""An outside source has the form in another cell.

A whole column can be mislabelled while the data agrees with itself, so only a source shows it.
Where the lemmas that a source covers show how a cell is really used, the same is inferred for the
rows of the same shape that it lacks, and for sibling cells in which it is thin. The fix gives the
row its right tags, spelt as the file spells them. It is made by default only where the pattern is
systematic, no source disagrees and the source can't be the one at fault.

Wrong:
    lup | lupul | N;NOM/ACC;PL;DEF
    lup | lupii | N;NOM/ACC;PL;DEF

Right:
    lup | lupul | N;NOM/ACC;SG;DEF
    lup | lupii | N;NOM/ACC;PL;DEF
"""

from typing import Any

import polars as pl

from morphaudit.schema import bundle
from morphaudit.validators.evidence.crosscheck.comparison import comparisons, sentence
from morphaudit.validators.evidence.crosscheck.moves import Moves, moves
from morphaudit.validators.rule import Subject, findings, nothing

_MESSAGE = pl.format("{} is the {} of {}, not its {}.", "form", "target", "lemma", "features")
_SEEN = pl.format("{} has {} as {} ({}).", "witness", "form", "target", "where")
_OBJECTION = pl.format(" But {} has it as it stands.", "objector").fill_null("")


def find(subject: Subject) -> pl.DataFrame:
    found = moves(subject)
    if found is None:
        return nothing()
    return pl.concat([_shifted(subject, found), _scattered(subject, found)])


def _shifted(subject: Subject, found: Moves) -> pl.DataFrame:
    rows = found.shifted.drop("cell").join(subject.rows, on="line")
    if rows.is_empty():
        return nothing()
    sizes = subject.rows.group_by("cell").agg(lemmas=pl.col("lemma").n_unique())
    patterns = (
        rows.group_by("cell", "target")
        .agg(pl.col("features").min(), moved=pl.col("lemma").n_unique())
        .join(sizes, on="cell")
        .join(found.shifts, on=["cell", "target"])
    )
    wording = pl.DataFrame([_wording(pattern) for pattern in patterns.iter_rows(named=True)])
    inferred = pl.format(
        "No source settles this row. Of {} rows of this cell that are shaped like it and whose"
        " place is known, {} belong in {}.",
        *("alike", "alike_moved", "target"),
    )
    return findings(
        rows.join(wording, on=["cell", "target"]),
        cause=pl.col("cause"),
        category="extraction",
        field="features",
        severity=pl.when("sure").then(pl.lit("error")).otherwise(pl.lit("warning")),
        message=_MESSAGE,
        evidence=pl.coalesce(sentence(_SEEN), inferred) + _OBJECTION,
        confidence=pl.col("chance").clip(0, 0.999)
        * pl.col("trust")
        * pl.when(pl.col("objector").is_null()).then(1).otherwise(0.6),
        action="replace",
        new_features=pl.col("target"),
        safe=pl.col("sure"),
    )


def _wording(pattern: dict[str, Any]) -> dict[str, Any]:
    features, target, witness = pattern["features"], pattern["target"], pattern["witness"]
    holds = "holds" if pattern["whole"] else "also holds"
    title = (
        f"{features} {holds} the forms of {target},"
        f" in {pattern['moved']:,} of {pattern['lemmas']:,} lemmas"
    )
    tally = f"{pattern['agreeing']:,} of {pattern['chances']:,}"
    support = (
        f"Of the lemmas for which {witness} has {target}, this cell holds that form in {tally}."
    )
    against = None
    if pattern["borrowed"]:
        title += "; its sibling cells are shifted in the same way."
        support = (
            f"The same change of tags is attested by {witness} in sibling cells,"
            " and these lemmas are shifted there too."
        )
        against = f"This cell itself is too rare in {witness} to be judged."
    elif pattern["agreeing"] > pattern["chances"] / 2:
        title += f"; {witness} agrees in {tally}."
    else:
        title += f"; {witness} shows it in {pattern['hits']:,}."
    if pattern["contested"]:
        against = f"Of these rows, {pattern['disputer']} has {pattern['disputed']:,} as they stand."
    elif not pattern["sure"]:
        against = f"The fault may lie with {witness}, or it may analyse these forms otherwise."
    trust = 1.0 if pattern["sure"] else 0.6 if pattern["source"] == "reference" else 0.9
    return {
        **{name: pattern[name] for name in ("cell", "target")},
        "cause": f"{pattern['cell']} > {bundle.cell(target)}",
        **{"title": title, "support": support, "against": against, "trust": trust},
    }


def _scattered(subject: Subject, found: Moves) -> pl.DataFrame:
    rows = found.scattered.join(subject.rows, on="line")
    if rows.is_empty():
        return nothing()
    agreement = {
        comparison.name: f"Of the rows whose cell {comparison.name} fills, it agrees with "
        f"{comparison.rows.filter('filled')['confirmed'].sum():,} of "
        f"{comparison.rows['filled'].sum():,}."
        for comparison in comparisons(subject)
    }
    weak = pl.col("regular") | pl.col("objector").is_not_null()
    weight = (
        pl.when(weak)
        .then(0.3)
        .when(pl.col("source") == "reference")
        .then(0.6)
        .when("listed")
        .then(0.95)
    ).otherwise(0.7)
    which = pl.concat_str(pl.lit("Single"), "pos", pl.lit("rows"), separator=" ", ignore_nulls=True)
    return findings(
        rows,
        cause=pl.concat_str(pl.lit("scattered"), "pos", weak, separator=" ", ignore_nulls=True),
        title=which
        + pl.when(weak)
        .then(pl.lit(" hold a form that a source has only in another cell, but may be variants."))
        .otherwise(pl.lit(" hold a form that a source has in another cell.")),
        support=pl.col("witness").replace_strict(agreement),
        against="A form may fill two cells, of which the source lists one.",
        category="extraction",
        field="features",
        severity=pl.when(weak).then(pl.lit("info")).otherwise(pl.lit("warning")),
        message=_MESSAGE,
        evidence=sentence(_SEEN)
        + pl.format(" It has another form as {}.", "features")
        + _OBJECTION,
        confidence=weight,
        action="replace",
        new_features=pl.col("target"),
    )
