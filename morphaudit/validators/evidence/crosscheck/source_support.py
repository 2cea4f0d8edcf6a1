"""How the outside sources bear on what the data-alone rules claim."""

import polars as pl

from morphaudit.schema.enums import Category, Severity
from morphaudit.validators.evidence.crosscheck.comparison import Comparison, comparisons
from morphaudit.validators.evidence.crosscheck.lemma_spellings import headwords
from morphaudit.validators.evidence.crosscheck.misplaced_rows import moves
from morphaudit.validators.registry import rules
from morphaudit.validators.rule import Subject

# By how much a source that has the row as it stands cuts the odds that it is wrong.
_ATTESTED_IN_TEXT = 0.02
_CELL_IN_WIKTIONARY = 0.05  # misplacing is the extractor's mistake far more often than an editor's
_FORM_IN_WIKTIONARY = 0.7  # the data was copied from there, slips and all
_IN_REFERENCE = 0.9  # another release inherits most errors
_FIX_IN_TEXT = 10.0  # and by how much one that has the proposed form raises them
_MOST = 0.999
_WORTH_RAISING = 0.5
_EXPLAINED_SHARE = 0.3


def with_sources(claims: pl.DataFrame, subject: Subject) -> pl.DataFrame:
    """Marks the `sourced` claims, and corrects or drops the others. Needs `competes`."""
    compared = comparisons(subject)
    if not compared:
        return claims
    claims = claims.with_columns(sourced=pl.col("rule").is_in([r.name for r in rules("source")]))
    alone = claims.filter(~pl.col("sourced"))
    alone = _without_lemmas_settled(_without_explained(alone, subject), subject)
    for comparison in compared:
        if comparison.source == "treebank":
            alone = _borne_out(alone, comparison)
    for comparison in compared:
        alone = _against(alone, comparison)
    return pl.concat([_backed(claims.filter("sourced"), compared), alone])


def _without_explained(claims: pl.DataFrame, subject: Subject) -> pl.DataFrame:
    """A mislabelled column misleads the data-alone rules about the rest of the cell, too."""
    found = moves(subject)
    if found is None or found.shifted.is_empty():
        return claims
    line = pl.col("line")
    moved = line.is_in(found.shifted["line"].implode())
    cells = pl.col("cell").is_in(found.shifts.filter("vacant")["cell"].implode())
    affected = line.is_in(subject.rows.filter(cells)["line"].implode())
    relabels = pl.col("field") == "features"
    explained = relabels & affected & (moved.mean().over("rule", "cause") >= _EXPLAINED_SHARE)
    return claims.filter(~(explained & ~moved).fill_null(False))


def _without_lemmas_settled(claims: pl.DataFrame, subject: Subject) -> pl.DataFrame:
    """A headword that the row's own form bears out outweighs any inference about the lemma."""
    if not claims["of_lemma"].any():
        return claims
    settled = headwords(subject).filter("fits", "authoritative", ~pl.col("rivalled"))
    # Where Wiktionary itself lacks a mark that the forms have, the claim stands.
    lines = settled.filter(pl.col("gains") | pl.col("exact"))["line"].implode()
    respelt = pl.col("of_lemma") & pl.col("new_lemma").is_not_null()
    return claims.filter(~(respelt & pl.col("line").is_in(lines)))


def _reweighed(factor: pl.Expr | float) -> pl.Expr:
    """The confidence, with its odds multiplied."""
    prior = pl.col("confidence").clip(0, _MOST)
    return (prior * factor / (prior * factor + 1 - prior)).clip(0, _MOST)


def _noting(text: str) -> pl.Expr:
    return pl.concat_str("evidence", pl.lit(text), separator=" ", ignore_nulls=True)


def _borne_out(claims: pl.DataFrame, comparison: Comparison) -> pl.DataFrame:
    """Strengthens the claims whose proposed form occurs in running text, in the row's cell."""
    respelt = claims.filter("competes", pl.col("new_form").is_not_null()).select("line", "new_form")
    rows = comparison.rows.filter(~pl.col("confirmed")).join(respelt, on="line")
    same = comparison.spelling.comparable(pl.col("new_form", "form_theirs"))
    attested = (
        comparison.offered(rows)
        .with_columns(same.name.suffix("_spelt"))
        .filter(pl.col("new_form_spelt") == pl.col("form_theirs_spelt"))
        .select("line", "new_form", attested=True)
        .unique()
    )
    claims = claims.join(attested, on=["line", "new_form"], how="left", maintain_order="left")
    return claims.with_columns(
        confidence=pl.when("attested").then(_reweighed(_FIX_IN_TEXT)).otherwise("confidence"),
        evidence=pl.when("attested")
        .then(_noting("The treebank has the proposed form here."))
        .otherwise("evidence"),
    ).drop("attested")


def _against(claims: pl.DataFrame, comparison: Comparison) -> pl.DataFrame:
    """Weakens the claims on rows that the source has, and lays those that remain at its door."""
    attested = comparison.rows.filter("firm").select("line", "precise", "exact", attested_on="page")
    claims = claims.join(attested, on="line", how="left", maintain_order="left")
    of_cell = pl.col("field") == "features"
    hit = pl.when(of_cell).then("precise").otherwise("exact").fill_null(False)
    hit &= pl.col("competes") & ~pl.col("of_lemma")
    if comparison.is_wiktionary:
        factor = pl.when(of_cell).then(_CELL_IN_WIKTIONARY).otherwise(_FORM_IN_WIKTIONARY)
    else:
        factor = pl.lit(_ATTESTED_IN_TEXT if comparison.source == "treebank" else _IN_REFERENCE)
    weakened = _reweighed(factor)
    changes = {
        "confidence": weakened,
        "severity": pl.when(weakened < _WORTH_RAISING)
        .then(pl.lit(Severity.INFO))
        .otherwise("severity"),
        "evidence": _noting(f"Yet {comparison.name} has the row as it stands."),
    }
    if comparison.source != "reference":
        changes["safe"] = pl.lit(False)
    if comparison.is_wiktionary:
        changes |= {"category": pl.lit(Category.WIKTIONARY), "page": pl.col("attested_on")}
    refuted = hit & (weakened < _WORTH_RAISING) & (factor < _WORTH_RAISING)
    return (
        claims.filter(~refuted)
        .with_columns(
            pl.when(hit).then(new).otherwise(name).alias(name) for name, new in changes.items()
        )
        .drop("attested_on", "precise", "exact")
    )


def _backed(claims: pl.DataFrame, compared: list[Comparison]) -> pl.DataFrame:
    """One source's lack of a form counts for nothing where an independent one has it."""
    lines = [c.rows.filter("exact")["line"] for c in compared if c.source != "reference"]
    if not lines:
        return claims
    lacking = (pl.col("field") == "form") & pl.col("competes")
    return claims.filter(~(lacking & pl.col("line").is_in(pl.concat(lines).implode())))
