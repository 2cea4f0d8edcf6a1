"""An outside source has the form in another cell.

A whole column can be mislabelled while the data agrees with itself, so only a source shows it.
Where the lemmas that a source covers show how a cell is really used, the same is inferred for the
rows of the same shape that it lacks, and for sibling cells in which it is thin. The fix gives the
row its right tags, spelt as the file spells them, or its right form where the other cell is
already filled. It is made by default only where the pattern is
systematic, no source disagrees and the source can't be the one at fault.

Wrong:
    lup | lup | N;NOM/ACC;SG;INDF
    lup | lupul | N;NOM/ACC;PL;DEF
    lup | lupii | N;NOM/ACC;PL;DEF

Right:
    lup | lup | N;NOM/ACC;SG;INDF
    lup | lupul | N;NOM/ACC;SG;DEF
    lup | lupii | N;NOM/ACC;PL;DEF
"""

from typing import Any

import polars as pl

from morphaudit.schema import bundle
from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.schema.frames import IS_FAULT, with_cells
from morphaudit.validators.evidence.crosscheck.comparison import citation, comparisons, sentence
from morphaudit.validators.evidence.crosscheck.misplaced_rows import Moves, moves
from morphaudit.validators.rule import Subject, findings, nothing

_MESSAGE = pl.format("{} is the {} of {}, not its {}.", "form", "target", "lemma", "features")
_SEEN = pl.format(
    "{} has {} as {}, {}.",
    "source_name",
    "form",
    "target",
    citation(pl.col("where"), pl.col("page")),
)
# A row that was copied faithfully, and is wrong by another source, is Wiktionary's own error.
_CATEGORY = (
    pl.when(pl.col("objecting_page").is_null())
    .then(pl.lit(Category.EXTRACTION))
    .otherwise(pl.lit(Category.WIKTIONARY))
)
_PAGE = pl.coalesce("objecting_page", "page")
_OBJECTION = pl.format(" But {} has it as it stands.", "objector").fill_null("")


def find(subject: Subject) -> pl.DataFrame:
    found = moves(subject)
    if found is None:
        return nothing()
    return _with_own_forms(
        pl.concat([_of_whole_cells(subject, found), _of_single_rows(subject, found)]), subject
    )


def _confidence(share: pl.Expr, either_side: pl.Expr) -> pl.Expr:
    """Where two sources, or two releases, contradict each other, the odds are even."""
    return share.clip(0, 0.999) / (1 + (either_side | pl.col("objector").is_not_null()))


def _with_own_forms(claims: pl.DataFrame, subject: Subject) -> pl.DataFrame:
    """Where the right cell already holds the form, new tags would only leave a gap in the
    paradigm, so the row takes the form that the table has for it."""
    staying = subject.rows.join(claims, on="line", how="anti")
    wanted = claims.filter(IS_FAULT).select("line", features="new_features")
    repeats = (
        with_cells(wanted.join(subject.rows.select("line", "lemma", "form"), on="line"))
        .join(staying, on=["lemma", "form", "cell"], how="semi")
        .join(subject.rows.select("line", own="cell"), on="line")
        .join(staying, left_on=["lemma", "own"], right_on=["lemma", "cell"], how="anti")
    )
    if repeats.is_empty():
        return claims
    forms = pl.concat(
        comparison.offered(comparison.rows.join(repeats, on="line", how="semi"))
        .filter("complete", pl.col("frame") == pl.col("frame_theirs"))
        .select("line", refill=comparison.spelling.as_written(pl.col("form_theirs")))
        for comparison in comparisons(subject)
    ).unique("line", keep="first")
    claims = claims.join(forms, on="line", how="left", maintain_order="left")
    refilled = findings(
        claims.drop_nulls("refill"),
        cause=pl.col("cause") + " repeated",
        title=pl.col("title") + " The form is in both cells.",
        field="form",
        message=pl.col("message") + pl.format(" Its own form is {}.", "refill"),
        new_form=pl.col("refill"),
        new_features=None,
    )
    return pl.concat([claims.filter(pl.col("refill").is_null()).drop("refill"), refilled])


def _of_whole_cells(subject: Subject, found: Moves) -> pl.DataFrame:
    rows = found.shifted.drop("cell").join(subject.rows, on="line")
    if rows.is_empty():
        return nothing()
    sizes = subject.rows.group_by("cell").agg(lemmas=pl.col("lemma").n_unique(), rows=pl.len())
    patterns = (
        rows.group_by("cell", "target")
        .agg(pl.col("features").min(), pl.len(), moved=pl.col("lemma").n_unique())
        .join(sizes, on="cell")
        .join(found.shifts.drop("features"), on=["cell", "target"])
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
        category=_CATEGORY,
        page=_PAGE,
        field="features",
        severity=pl.when("sure").then(pl.lit(Severity.ERROR)).otherwise(pl.lit(Severity.WARNING)),
        message=_MESSAGE,
        evidence=pl.coalesce(sentence(_SEEN), inferred) + _OBJECTION,
        confidence=_confidence(pl.col("chance"), pl.col("either_side")),
        action=Action.REPLACE,
        new_features=pl.col("target"),
        safe=pl.col("sure"),
    )


def _wording(pattern: dict[str, Any]) -> dict[str, Any]:
    target, source_name = pattern["target"], pattern["source_name"]
    against = None
    if pattern["borrowed"]:
        proof = "its sibling cells are shifted in the same way"
        support = f"These lemmas show the same change of tags in sibling cells, by {source_name}."
        against = f"This cell itself is too rare in {source_name} to be judged."
    elif 2 * pattern["agreeing"] > max(pattern["chances"], pattern["hits"]):
        tally = f"{pattern['agreeing']:,} of {pattern['chances']:,}"
        proof = f"{source_name} agrees in {tally}"
        support = f"Where {source_name} has {target} and the file lacks it, it is here in {tally}."
    else:
        proof = f"{source_name} shows it in {pattern['hits']:,}"
        support = f"In {pattern['hits']:,} lemmas, {source_name} has this cell's form as {target}."
    if pattern["contested"]:
        against = f"Of these rows, {pattern['disputer']} has {pattern['disputed']:,} as they stand."
    elif not pattern["sure"]:
        against = f"The fault may lie with {source_name}, or it may analyse these forms otherwise."
    mostly = pattern["len"] > 2 * (pattern["rows"] - pattern["len"])
    return {
        "cell": pattern["cell"],
        "target": target,
        "cause": f"{pattern['cell']} > {bundle.cell(target)}",
        "title": f"{pattern['features']} {'holds' if mostly else 'also holds'} the forms"
        f" of {target}, in {pattern['moved']:,} of {pattern['lemmas']:,} lemmas; {proof}.",
        "support": support,
        "against": against,
        "either_side": pattern["source"] == "reference" and not pattern["vacant"],
    }


def _of_single_rows(subject: Subject, found: Moves) -> pl.DataFrame:
    rows = found.scattered.join(subject.rows, on="line")
    if rows.is_empty():
        return nothing()
    agreement = {
        comparison.name: f"Of the rows whose cell {comparison.name} fills, it agrees with "
        f"{comparison.rows.filter('filled')['confirmed'].sum():,} of "
        f"{comparison.rows['filled'].sum():,}."
        for comparison in comparisons(subject)
    }
    weak = (pl.col("odd") <= 0.5) | pl.col("objector").is_not_null()
    which = pl.concat_str(pl.lit("Single"), "pos", pl.lit("rows"), separator=" ", ignore_nulls=True)
    return findings(
        rows,
        cause=pl.concat_str(pl.lit("scattered"), "pos", weak, separator=" ", ignore_nulls=True),
        title=which
        + pl.when(weak)
        .then(pl.lit(" hold a form that a source has only in another cell, but may be variants."))
        .otherwise(pl.lit(" hold a form that a source has in another cell.")),
        support=pl.col("source_name").replace_strict(agreement),
        against="A form may fill two cells, of which the source lists one.",
        category=_CATEGORY,
        page=_PAGE,
        field="features",
        severity=pl.when(weak).then(pl.lit(Severity.INFO)).otherwise(pl.lit(Severity.WARNING)),
        message=_MESSAGE,
        evidence=sentence(_SEEN) + _OBJECTION,
        confidence=_confidence(
            pl.col("odd") * pl.col("agreement"), pl.col("source") == "reference"
        ),
        action=Action.REPLACE,
        new_features=pl.col("target"),
    )
