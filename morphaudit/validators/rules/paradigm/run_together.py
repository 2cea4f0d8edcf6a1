"""Two variants are run together as one form.

A table cell held both, and the line break between them was lost. The form splits into two words
that each resemble the lemma and end as this cell's forms do. Cells, lemmas and languages that
repeat the stem as a matter of grammar are left alone. The fix gives each variant its own row.

Wrong:
    cykel | cyklencykelen | N;DEF;NOM;SG

Right:
    cykel | cyklen | N;DEF;NOM;SG
    cykel | cykelen | N;DEF;NOM;SG
"""

import polars as pl

from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.schema.frames import among
from morphaudit.text.edits import EDIT, align, likeness
from morphaudit.validators.evidence.paradigms import marked
from morphaudit.validators.model.wording import claims, faults_under
from morphaudit.validators.rule import Subject, nothing

_LONGEST_FORM = 80


def find(subject: Subject) -> pl.DataFrame:
    if subject.dataset.layout.kind != "paradigms":
        return nothing()
    splits = _searched(marked(subject))
    # The model adds the forms whose halves are less alike, or less regular.
    if (faults := faults_under(subject, "run-together")) is not None:
        more = faults.filter(~among("line", splits["line"])).with_columns(certain=False)
        splits = pl.concat([splits, more.select(splits.columns)], how="vertical_relaxed")
    return pl.concat(
        claims(
            splits,
            pl.format("{} is two variants run together: {} and {}.", "form", "first", "second"),
            cause=pl.lit("variants"),
            title=pl.lit("Two variants of a form are run together as one word."),
            support="Each form splits into two like words, where other lemmas have one.",
            against="A language can repeat a stem to inflect a few of its words.",
            category=Category.EXTRACTION,
            severity=pl.when("certain")
            .then(pl.lit(Severity.ERROR))
            .otherwise(pl.lit(Severity.WARNING)),
            evidence=pl.col("why"),
            action=action,
            new_form=pl.col(half),
            safe=pl.col("certain"),
        )
        for action, half in ((Action.REPLACE, "first"), (Action.ADD, "second"))
    )


def _searched(rows: pl.DataFrame) -> pl.DataFrame:
    """Where a file has many such forms they vouch for each other, so they are sought outright."""
    doubled = _doubled(rows)
    plain = rows.filter(among("cell", doubled["cell"].unique()), ~among("line", doubled["line"]))
    why = pl.format(
        "Each half is built on the lemma and ends as other forms of {} do; "
        "{} rows of that cell have the stem once.",
        "features",
        "plain",
    )
    return _believable(doubled, plain).select(
        *("line", "form", "first", "second", "certain"),
        why=why,
        chance=pl.when("certain").then(0.99).otherwise(0.9),
    )


def _doubled(rows: pl.DataFrame) -> pl.DataFrame:
    """Each way to cut a form into `first` and `second`, which begin alike and echo the lemma."""
    lemma, form, at = pl.col("lemma"), pl.col("form"), pl.col("at")
    size, start = form.str.len_chars().cast(pl.Int64), form.str.head(2)
    cuts = (
        rows.lazy()
        .select("line", "lemma", "form", "features", "cell")
        .filter(form.str.len_bytes() * 2 >= lemma.str.len_bytes() * 3)
        .filter(form.str.slice(3).str.contains(start, literal=True))
        .filter(size <= _LONGEST_FORM, lemma.str.len_chars() >= 3)
        .with_columns(at=pl.int_ranges((size // 3).clip(3), (size * 2 // 3).clip(0, size - 3) + 1))
        .explode("at")
        .filter(form.str.slice(at, 2) == start)
        .with_columns(first=form.str.head(at), second=form.str.slice(at))
        .collect()
    )
    for left, right in (("first", "second"), ("lemma", "first"), ("lemma", "second")):
        if cuts.height:
            alike = likeness(cuts[left], cuts[right])
            cuts = cuts.filter(alike >= (0.6 if left == "first" else 0.45))
    return cuts


def _believable(doubled: pl.DataFrame, plain: pl.DataFrame) -> pl.DataFrame:
    """The best cut of each form whose halves fit a cell that does not double its stems."""
    first, second, lemma = pl.col("first"), pl.col("second"), pl.col("lemma")
    sizes = plain.group_by("cell").agg(plain=pl.len())
    cuts = doubled.join(sizes, on="cell", maintain_order="left").filter(
        pl.col("plain") >= 5,
        pl.col("plain") >= 3 * pl.col("line").n_unique().over("cell"),
        first != second,
        first.str.contains(r"[\p{L}\p{M}]$"),
        first.str.count_matches("[ -]") == second.str.count_matches("[ -]"),
        ~lemma.str.slice(2).str.contains(first.str.head(3), literal=True),
    )
    if cuts.is_empty():
        return cuts.with_columns(certain=False)

    def key(*parts: pl.Expr | str) -> pl.Expr:
        return pl.concat_str("cell", *parts, separator="\t")

    edits, endings = key(*EDIT), key(pl.col("form").str.tail(2))
    known = plain.select(edits=edits, endings=endings)
    for half in ("first", "second"):
        words = cuts.select("cell", form=half).hstack(align(cuts["lemma"], cuts[half]))
        cuts = cuts.with_columns(
            words.select(
                edits.is_in(known["edits"].implode()).alias(f"{half}_regular"),
                endings.is_in(known["endings"].implode()).alias(f"{half}_fits"),
            )
        )
    whole = cuts.select("cell").hstack(align(cuts["lemma"], cuts["form"]))
    regular = pl.col("first_regular").cast(pl.Int8) + pl.col("second_regular")
    rhyme = (first.str.tail(2) == second.str.tail(2)) & (first.str.tail(2) != lemma.str.tail(2))
    rhyme |= first.str.tail(3) == second.str.tail(3)
    cuts = cuts.filter(~whole.select(edits.is_in(known["edits"].implode())).to_series()).filter(
        (regular == 2) | (rhyme & ((regular == 1) | pl.col("first_fits")))
    )
    sizes_apart = (pl.col("at") * 2 - pl.col("form").str.len_chars()).abs()
    recurs = lemma.n_unique() >= 5
    return (
        cuts.sort("line", -regular, sizes_apart, "at")
        .unique("line", keep="first", maintain_order=True)
        # Where the fault is not seen again and again, a lopsided cut is likelier to be chance.
        .filter(recurs | (sizes_apart < 0.19 * pl.col("form").str.len_chars()))
        .with_columns(certain=rhyme & (lemma.filter(rhyme).n_unique() >= 5))
    )
