"""Rows where several systems agree against the gold, as findings for the review queue."""

import polars as pl

from morphaudit.curation.audit.result import Audit
from morphaudit.evaluation.gold import MEANING, comparable
from morphaudit.schema.enums import Action, Category, Severity, Status
from morphaudit.schema.frames import FIELDS, FINDINGS, WHOLE_FIELD, by_distinct, conform
from morphaudit.text.edits import difference
from morphaudit.validators.run import pattern_id

RULE = "systems-agree"
# Systems that learnt from the same data share their mistakes, so even all of them are often wrong.
_CONFIDENCE_OF_ALL = 0.2
_LONGEST_NAMED = 4


def suggest(errors: pl.DataFrame, right: pl.DataFrame, systems: int, audit: Audit) -> pl.DataFrame:
    """frames.FINDINGS on the audit's rows. `right` has each item's `backers`, who gave its gold."""
    votes = pl.col("votes")
    agreed = (
        errors.filter(pl.col("category") != "target", pl.col("restored").str.contains(WHOLE_FIELD))
        .group_by("item", "restored", maintain_order=True)
        .agg(
            pl.col("lemma", "cell", "pos", "explanation", "category").first(),
            form=pl.col("gold").first(),
            names=pl.col("system").str.join(", "),
            votes=pl.len(),
        )
        .join(right, on="item", maintain_order="left")
        .filter(votes > 1, votes > pl.col("backers"))
    )
    rows = audit.dataset.rows
    lines = comparable(rows).group_by(MEANING).agg(pl.col("line").min())
    agreed = agreed.join(lines, on=MEANING).sort("line", "restored", "item")
    agreed = agreed.unique(["line", "restored"], keep="first", maintain_order=True)
    edits = pl.Series(map(_edit_in_words, agreed["form"], agreed["restored"]), dtype=pl.String)
    agreed = (
        agreed.drop("lemma", "form")
        .with_columns(edit=edits, cause=pl.col("pos") + " " + pl.lit(edits))
        .join(rows.select("line", *FIELDS), on="line", maintain_order="left")
    )
    keys = f"{audit.dataset.lang or ''}\t{RULE}\t" + agreed["cause"]
    found = agreed.with_columns(
        rule=pl.lit(RULE),
        pattern=by_distinct(keys, pattern_id),
        title=pl.format("Inflection systems agree on {}.", "edit"),
        support=pl.lit("Several systems give one form, and more of them than give the data's."),
        against=pl.lit("Systems share their mistakes, above all on irregular words."),
        evidence=pl.format("Given by {}. As an error: {}. {}", "names", "category", "explanation"),
        category=pl.lit(Category.UNATTRIBUTED),
        field=pl.lit("form"),
        severity=pl.lit(Severity.WARNING),
        message=pl.format(
            f"{{}} of {systems} systems give “{{}}”, not “{{}}”.",
            votes,
            "restored",
            pl.col("form").fill_null(""),
        ),
        confidence=(_CONFIDENCE_OF_ALL * votes / systems).round(4),
        action=pl.lit(Action.REPLACE),
        new_form="restored",
        safe=False,
        status=pl.lit(Status.OPEN),
        applied=False,
    )
    return conform(found, FINDINGS)


def _edit_in_words(gold: str, prediction: str) -> str:
    _, old, new, after = difference(gold, prediction)
    if max(len(old), len(new)) > _LONGEST_NAMED:
        return "a form that is far from the data's"
    place = "inside the form" if after else "at the form's end"
    if not old or not new:
        return f"{'adding' if new else 'leaving out'} “{old}{new}” {place}"
    return f"“{new}” for “{old}” {place}"
