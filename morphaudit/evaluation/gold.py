"""The test items, with the answers that the gold file gives and those that its audit accepts."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from morphaudit.curation.audit.result import Audit
from morphaudit.schema import bundle
from morphaudit.schema.cells import cells_in
from morphaudit.schema.enums import TARGET_CATEGORIES, Action, Category, Change, Status
from morphaudit.schema.frames import (
    ADDS,
    FIELDS,
    IS_DOUBT,
    IS_FAULT,
    NEW_FIELDS,
    by_distinct,
    with_cells,
)
from morphaudit.text.letters import tidy, without_marks

CellOf = Callable[[str], str]

MEANING = ("lemma", "form", "cell")
MOST_VARIANTS = 32  # of a cell, besides an item's own form
# Where this share of rows has a lemma without its marks, no lemma's marks can be relied on.
_MARKS_LOST_THROUGHOUT = 0.1


@dataclass(frozen=True)
class Gold:
    """An item is a row of the gold file: a lemma, and a bundle to inflect it for.

    In `items`, `fault`, `rule` and `reason` say what is wrong with the gold row, if anything, and
    `marked_lemma` is the lemma with its marks, where the systems were given it without them.
    """

    items: pl.DataFrame  # also item, line, lemma, features, cell, pos and gold
    accepted: pl.DataFrame  # item, answer, basis; an item that has none is left out
    sound: pl.DataFrame  # lemma, form, features, cell, pos: the corrected rows not in doubt
    unaudited: int  # gold rows that the audit lacks
    cell: CellOf  # keeps apart the bundles that the data tells apart by their order


def comparable(rows: pl.DataFrame, cell: CellOf = bundle.cell) -> pl.DataFrame:
    """Rows in NFC and without the space around their fields, with `cell` and `pos`."""
    rows = with_cells(rows.select("line", tidy(pl.col(FIELDS).fill_null(""))))
    return rows.with_columns(cell=by_distinct(rows["features"], cell))


def corrected_gold(rows: pl.DataFrame, audit: Audit) -> Gold:
    """Takes `comparable` gold rows, which are found in the audited file by their content."""
    cell = cells_in(rows, audit.dataset.rows)
    rows = comparable(rows, cell)
    audited = comparable(audit.dataset.rows, cell).unique(
        MEANING, keep="first", maintain_order=True
    )
    unaudited = rows.join(audited, on=MEANING, how="anti").unique(MEANING, maintain_order=True)
    data = _with_faults_and_fixes(
        pl.concat([audited, unaudited.with_columns(line=None)]), audit, cell
    )
    rows = rows.with_columns(item="line")
    items = rows.join(data.drop("line", "features", "pos"), on=MEANING, maintain_order="left")
    sound = data.filter("sound")
    answers = pl.concat(
        [
            sound.select(
                "lemma",
                asked_cell="new_cell",
                answer="new_form",
                basis=pl.lit("The data has this form too, in another row."),
            ),
            _variants(sound, audit, cell),
        ]
    )
    question = ["lemma", "asked_cell"]
    answers = answers.unique([*question, "answer"], keep="first", maintain_order=True)
    answers = answers.filter(pl.int_range(pl.len()).over(question) < MOST_VARIANTS)
    askable = items.filter(~pl.col("bad_lemma"))
    own = askable.filter("sound", pl.col("new_cell") == pl.col("asked_cell"))
    accepted = pl.concat(
        [
            own.select("item", answer="new_form", basis=pl.lit(None, pl.String)),
            askable.join(answers, on=question, maintain_order="left_right").select(
                "item", "answer", "basis"
            ),
        ]
    ).unique(["item", "answer"], keep="first", maintain_order=True)
    evidence = with_cells(
        sound.filter(~pl.col("bad_lemma")).select(
            lemma=pl.coalesce("marked_lemma", "lemma"), form="new_form", features="new_features"
        )
    )
    items = items.select(
        *("item", "line", "lemma", "features", "cell", "pos"),
        *("fault", "rule", "reason", "marked_lemma"),
        gold="form",
    )
    return Gold(items, accepted, evidence, unaudited.height, cell)


def _faults(findings: pl.DataFrame) -> pl.DataFrame:
    """The findings that bear on a test item. How a bundle is spelt, or a repeated row, does not."""
    category, field = pl.col("category"), pl.col("field")
    is_same = pl.all_horizontal(
        tidy(pl.coalesce(new, old)).eq_missing(tidy(pl.col(old)))
        for old, new in zip(FIELDS, NEW_FIELDS, strict=True)
    )
    bare, new_bare = (without_marks(tidy(pl.col(name))) for name in ("lemma", "new_lemma"))
    return findings.filter(
        pl.col("line").is_not_null(),
        IS_FAULT,
        ~IS_DOUBT | (pl.col("status") == Status.ACCEPTED),
        pl.col("action").ne_missing(Action.ADD),
        category.is_in(TARGET_CATEGORIES) | field.is_in(["lemma", "form"]),
        ~(pl.col("action").eq_missing(Action.REPLACE) & is_same),
    ).with_columns(of_marks=(field == "lemma") & bare.eq_missing(new_bare))


def _with_faults_and_fixes(data: pl.DataFrame, audit: Audit, cell: CellOf) -> pl.DataFrame:
    found, category = _faults(audit.findings), pl.col("category")
    marks = (
        found.filter("of_marks")
        .group_by("line")
        .agg(marked_lemma=tidy(pl.col("new_lemma").first()))
    )
    faults = (
        found.filter(~pl.col("of_marks"))
        .with_columns(
            fault=pl.when(category.is_in(TARGET_CATEGORIES))
            .then(category)
            .otherwise(pl.lit(Category.EXTRACTION)),
            reason=pl.concat_str("message", "evidence", separator=" ", ignore_nulls=True),
        )
        .group_by("line")
        .agg(
            pl.col("fault", "rule", "reason").first(),
            unfixed=(~pl.col("applied") | (pl.col("action") == Action.DROP)).any(),
            moved=pl.col("new_features").is_not_null().any(),
            bad_lemma=(pl.col("field") == "lemma").any(),
        )
    )
    fixes = audit.changes.filter(pl.col("change") != Change.ADD).select(
        "line", tidy(pl.col("new_form", "new_features"))
    )
    for by_line in (marks, faults, fixes):
        data = data.join(by_line, on="line", how="left", maintain_order="left")
    if marks.height >= _MARKS_LOST_THROUGHOUT * audit.dataset.rows.height:
        data = data.with_columns(pl.coalesce("marked_lemma", "lemma"))
    data = data.with_columns(
        pl.coalesce("new_form", "form"),
        pl.coalesce("new_features", "features"),
        pl.col("unfixed", "moved", "bad_lemma").fill_null(False),
    )
    # A row that belongs in another cell leaves the question as it was put, and unanswered.
    return data.with_columns(new_cell=by_distinct(data["new_features"], cell)).with_columns(
        asked_cell=pl.when("moved").then("cell").otherwise("new_cell"),
        sound=~pl.col("unfixed") & (pl.col("new_form") != ""),
    )


def _variants(sound: pl.DataFrame, audit: Audit, cell: CellOf) -> pl.DataFrame:
    """The audit adds no variant unasked, but a system that gives one is not wrong."""
    added = (
        audit.findings.filter(ADDS)
        .select(
            "line",
            variant=tidy(pl.col("new_form")),
            bundle="new_features",
            basis=pl.coalesce("evidence", "message"),
        )
        .join(sound, on="line", maintain_order="left")
    )
    cells = by_distinct(added["bundle"].fill_null(added["new_features"]), cell)
    return added.select(
        "lemma", asked_cell=cells, answer=pl.coalesce("variant", "new_form"), basis="basis"
    )
