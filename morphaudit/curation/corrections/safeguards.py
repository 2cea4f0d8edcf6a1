"""Holds back the default fixes that would harm a paradigm, whichever rule proposed them.

No default fix erases a distinction that the file makes systematically, and none gives a cell a
second form unless evidence puts that form there. A fix that is held back becomes a suggestion.
"""

from collections.abc import Callable

import polars as pl

from morphaudit.curation.corrections.changes import fixed_rows
from morphaudit.curation.corrections.selection import choose
from morphaudit.schema.cells import SYSTEMATIC_LEMMAS, cells_in
from morphaudit.schema.dataset import Dataset
from morphaudit.schema.enums import Action, Change, Severity, Status
from morphaudit.schema.frames import ADDS, FIELDS, NEW_FIELDS, among, by_distinct
from morphaudit.text.letters import in_nfc

_ERASES = "It is not fixed by default, since the file tells cells apart by this."
_DOUBLES = "It is not fixed by default, since that would give a cell a second form."

_MAY_BE_MADE = pl.col("safe") & (pl.col("action") != Action.DROP)
_BY_DEFAULT = (
    pl.col("applied") & (pl.col("status") == Status.OPEN) & (pl.col("action") != Action.DROP)
)
_SETS = {name: pl.col(f"new_{name}").is_not_null() for name in FIELDS}
# Wiktionary has the form there, or the row had it already, run together with another.
_HAS_EVIDENCE = pl.col("page").is_not_null() | (
    ADDS & pl.col("form").str.contains(pl.col("new_form"), literal=True).fill_null(False)
)


def safeguarded(findings: pl.DataFrame, dataset: Dataset) -> pl.DataFrame:
    """The findings, with `safe` unset and the reason given where a fix is held back."""
    if dataset.layout.kind == "sentences" or not findings.select(_MAY_BE_MADE.any()).item():
        return findings
    cell = cells_in(dataset.rows)
    if not _changes_meaning(findings.select(*FIELDS, *NEW_FIELDS, "safe", "action"), cell):
        return findings
    # A form that is held in its cell may in turn be in the way of another.
    while True:
        made = choose(findings, "safe")
        rows = _before_and_after(made, dataset.rows, cell)
        harms = {_ERASES: _erasing(rows, dataset.rows, cell), _DOUBLES: _doubling(rows)}
        why = made.select(
            pl.coalesce(
                pl.when(_BY_DEFAULT & harm).then(pl.lit(why)) for why, harm in harms.items()
            )
        ).to_series()
        if why.null_count() == len(why):
            return findings
        findings = _held(findings.with_columns(why=why))


def _changes_meaning(findings: pl.DataFrame, cell: Callable[[str], str]) -> bool:
    """False where the safe fixes only tidy spaces and bundles, which is quick to tell."""
    fixes = findings.filter(_MAY_BE_MADE)
    bundles = fixes.select("features", "new_features").drop_nulls().unique()
    return any(cell(old) != cell(new) for old, new in bundles.iter_rows()) or any(
        fixes.select(test.any()).item()
        for test in (
            ADDS | _SETS["lemma"],
            _SETS["form"] & (_as_seen(pl.col("form")) != _as_seen(pl.col("new_form"))),
        )
    )


def _held(findings: pl.DataFrame) -> pl.DataFrame:
    # The halves of a fix that splits a row stand or fall together.
    why = pl.when("safe", status=Status.OPEN).then(pl.col("why").max().over("line", "rule"))
    is_held = pl.col("why").is_not_null()
    return (
        findings.with_columns(why=why)
        .with_columns(
            safe=pl.col("safe") & ~is_held,
            severity=pl.when(is_held, severity=Severity.ERROR)
            .then(pl.lit(Severity.WARNING))
            .otherwise("severity"),
            evidence=pl.when(is_held)
            .then(pl.concat_str("evidence", "why", separator=" ", ignore_nulls=True))
            .otherwise("evidence"),
        )
        .drop("why")
    )


def _before_and_after(
    made: pl.DataFrame, rows: pl.DataFrame, cell: Callable[[str], str]
) -> pl.DataFrame:
    """The rows that will be left of each lemma that a fix touches, with old and new values."""
    changes, change = fixed_rows(made), pl.col("change")
    changed = changes.filter(change != Change.DROP)
    lemmas = pl.concat([changed["lemma"], changed["new_lemma"]]).unique()
    staying = (
        rows.filter(pl.col("lemma").is_in(lemmas.implode()))
        .join(changes.filter(change != Change.ADD), on="line", how="anti")
        .select("line", *FIELDS, pl.col(FIELDS).name.prefix("new_"), added=False)
    )
    changed = changed.select("line", *FIELDS, *NEW_FIELDS, added=change == Change.ADD)
    both = pl.concat([staying, changed]).drop_nulls(NEW_FIELDS)
    return both.with_columns(
        _as_seen(pl.col("form")),
        _as_seen(pl.col("new_form")),
        cell=by_distinct(both["features"], cell),
        new_cell=by_distinct(both["new_features"], cell),
    )


def _as_seen(form: pl.Expr) -> pl.Expr:
    """A hash that plain spaces and the encoding of marks don't change: they distinguish nothing."""
    return in_nfc(form.str.replace_all(" ", "", literal=True)).hash()


def _doubling(rows: pl.DataFrame) -> pl.Expr:
    """The fixes that bring a form to a cell in which another will stand."""
    place, added = ["new_lemma", "new_cell"], pl.col("added")
    renames, relabels = (pl.col(name) != pl.col(f"new_{name}") for name in ("lemma", "cell"))
    rivals = rows.filter(~added).group_by(*place, "lemma", "cell").agg(rivals="new_form")
    second = (
        rows.filter(renames | relabels | added)
        .join(rivals, on=place, suffix="_rival")
        .filter(~pl.col("rivals").list.contains(pl.col("new_form")))
    )
    renamed = second.filter(renames, ~added, pl.col("lemma") != pl.col("lemma_rival"))
    relabelled = second.filter(relabels, ~added, pl.col("cell") != pl.col("cell_rival"))
    # Half of a lemma's rows are never renamed without the rest.
    return ~_HAS_EVIDENCE & (
        pl.when(ADDS)
        .then(among("line", second.filter(added)["line"]))
        .otherwise(
            (_SETS["lemma"] & pl.col("lemma").is_in(renamed["lemma"].implode()))
            | (_SETS["features"] & among("line", relabelled["line"]))
        )
    )


def _erasing(rows: pl.DataFrame, whole: pl.DataFrame, cell: Callable[[str], str]) -> pl.Expr:
    """The fixes that leave two cells with one bundle, or with one form, in most of the lemmas
    that have different forms in them."""
    forms = pl.col("form", "new_form").unique().sum()
    places = rows.filter(~pl.col("added")).group_by("lemma", "cell", "new_cell").agg(forms)
    harm = pl.lit(False)
    for field, old, new in (("features", "cell", "new_cell"), ("form", "form", "new_form")):
        if (places[old] == places[new]).all():
            continue
        alike = places.filter(pl.col("form").n_unique().over("lemma", new) > 1)
        # Each is paired with one other, so that a large group takes no longer than its size.
        first = pl.col("cell", "form").sort_by(pl.col(old) != pl.col(new), "cell").first()
        erased = (
            alike.with_columns(first.over("lemma", new).name.prefix("other_"))
            .filter(pl.col("cell") != pl.col("other_cell"), pl.col("form") != pl.col("other_form"))
            .group_by("cell", "other_cell")
            .agg(erased=pl.col("lemma").n_unique())
            .filter(pl.col("erased") >= SYSTEMATIC_LEMMAS)
        )
        if erased.height:
            lost = _mostly_lost(erased, whole, cell)
            harm |= _SETS[field] & among(
                "line", rows.filter(pl.col("cell").is_in(lost.implode()))["line"]
            )
    return harm


def _mostly_lost(erased: pl.DataFrame, rows: pl.DataFrame, cell: Callable[[str], str]) -> pl.Series:
    """The cells of the pairs that are `erased` in most of the lemmas that tell them apart."""
    cells = pl.concat([erased["cell"], erased["other_cell"]])
    places = (
        rows.with_columns(cell=by_distinct(rows["features"], cell))
        .filter(pl.col("cell").is_in(cells.implode()))
        .group_by("lemma", "cell")
        .agg(_as_seen(pl.col("form")).unique().sum())
    )
    lost = (
        erased.join(places, on="cell")
        .join(places, left_on=["lemma", "other_cell"], right_on=["lemma", "cell"])
        .group_by("cell", "other_cell", "erased")
        .agg(shown=(pl.col("form") != pl.col("form_right")).sum())
        .filter(2 * pl.col("erased") > pl.col("shown"))
    )
    return pl.concat([lost["cell"], lost["other_cell"]])
