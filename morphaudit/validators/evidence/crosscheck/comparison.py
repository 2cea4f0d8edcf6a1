"""What each source says of each row."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from morphaudit.schema.compatibility import ComparedBundle, broad_word_class, read_both
from morphaudit.schema.dataset import Source
from morphaudit.schema.frames import by_distinct
from morphaudit.validators.evidence.crosscheck.cell_alignment import Series, align_cells
from morphaudit.validators.evidence.crosscheck.source_spelling import (
    Spelling,
    linked_lemmas,
    without_particles,
)
from morphaudit.validators.rule import Subject, shared

_NAMES = {
    "wiktionary": "Wiktionary",
    "kaikki": "Wiktionary (kaikki.org)",
    "treebank": "the treebank",
}
# How many of a form's cells are looked at, which bounds the work for an uninflected word.
_CELLS_A_FORM = 64


@dataclass(frozen=True)
class Comparison:
    """A file set beside one source. A `paradigm` is a lemma of the file in one word class."""

    name: str
    source: str  # wiktionary, kaikki, treebank or reference
    spelling: Spelling
    cells: Sequence[ComparedBundle]  # the file's, by `cell_id`
    bundles: Sequence[ComparedBundle]  # the source's, by `bundle_id`
    aligned: pl.DataFrame  # the pairs of the two that name the same thing
    kin: set[tuple[Series, Series]]  # the file's series with the source's that answer to them
    # The subject's rows, with `paradigm`, `cell_id`, `core`, `frame` and what the source says:
    # `confirmed`: it has the form in this cell, perhaps with other particles or vowel lengths;
    # `firm`: with the same particles, too; `precise`: and under all of the cell's values;
    # `exact`: letter for letter;
    # `filled`: it has some form in this cell; `listed`: in a table, which would list them all;
    # `known`: it has the form in some cell; `page`: where it says so.
    rows: pl.DataFrame
    said: pl.DataFrame  # its attestations of the file's paradigms, by `entry`
    found: pl.DataFrame  # `line` with each `entry` that has the row's form, in any cell
    support: pl.DataFrame  # `line` with each `entry` that has the row's form in the row's cell

    @property
    def is_wiktionary(self) -> bool:
        return self.source in ("wiktionary", "kaikki")

    def offered(self, lines: pl.DataFrame) -> pl.DataFrame:
        """Each row beside the attestations of its cell, in the source's order."""
        cells = lines.select("paradigm", "cell_id").unique().join(self.aligned, on="cell_id")
        entries = cells.join(self.said, on=["paradigm", "bundle_id"]).sort("entry")
        return lines.join(
            _first(entries, _CELLS_A_FORM, "paradigm", "cell_id"),
            on=["paradigm", "cell_id"],
            suffix="_theirs",
        ).sort("line", "entry")


@shared
def comparisons(subject: Subject) -> list[Comparison]:
    """One for each source that shares a lemma with the file. A source may span several paths."""
    pooled: dict[tuple[str, str], list[Source]] = defaultdict(list)
    for source in (each for each in subject.sources if each.attestations.height):
        kind = source.attestations["source"][0]
        pooled[kind, _NAMES.get(kind, f"the reference {source.name}")].append(source)
    made = (_compare(subject, name, kind, group) for (kind, name), group in pooled.items())
    return [comparison for comparison in made if comparison]


def sentence(text: pl.Expr) -> pl.Expr:
    """Capitalises a sentence that begins with a source's name."""
    return text.str.head(1).str.to_uppercase() + text.str.slice(1)


def citation(where: pl.Expr, page: pl.Expr) -> pl.Expr:
    """Where a source says something, to end a sentence."""
    return pl.coalesce(pl.format("on the page “{}”", page), pl.format("at {}", where))


def _first(frame: pl.DataFrame, count: int, *keys: str) -> pl.DataFrame:
    sizes = frame.group_by(keys).len()["len"]
    if (sizes <= count).all():
        return frame
    return frame.filter(pl.int_range(pl.len()).over(keys) < count)


def _numbered(values: pl.Series) -> tuple[list[str], pl.Series]:
    names = values.unique().sort()
    return names.to_list(), values.cast(pl.Enum(names)).to_physical().cast(pl.UInt32)


def _compare(
    subject: Subject, name: str, source: str, sources: Sequence[Source]
) -> Comparison | None:
    rows = subject.rows.with_columns(
        word_class=by_distinct(subject.rows["features"], broad_word_class)
    )
    paradigms = rows.select("lemma", "word_class").unique(maintain_order=True)
    paradigms = paradigms.with_row_index("paradigm")
    said = _attestations(subject, paradigms, sources)
    if said.is_empty():
        return None
    rows = rows.join(paradigms, on=["lemma", "word_class"], maintain_order="left")
    spelling = Spelling(rows["form"], said["form"], subject.profile)
    rows, said = _with_keys(rows, said, paradigms, spelling)
    # Of a lemma that may be another word, only the forms that it shares with the file count.
    said = said.filter(pl.col("sure") | pl.col("key").is_in(rows["key"].implode()))

    cell_names, cell_ids = _numbered(rows.select(pl.col("features").first().over("cell"))[:, 0])
    bundle_names, bundle_ids = _numbered(said["features"])
    cells, bundles = read_both(cell_names, bundle_names)
    rows = rows.with_columns(cell_id=cell_ids)
    said = said.with_columns(bundle_id=bundle_ids).with_row_index("entry")

    asked = rows.select("line", "paradigm", "cell_id", "key")
    same = (
        said.select("entry", "key", "bundle_id", "complete")
        .join(asked, on="key", how="semi")
        .sort("entry")
    )
    found = asked.join(_first(same, _CELLS_A_FORM, "key"), on="key")
    listed = said.group_by("paradigm", "bundle_id").agg(pl.col("complete").any())
    aligned, kin = align_cells(cells, bundles, rows, listed, found)
    wanted = asked.join(listed, on="paradigm", how="semi").join(aligned, on="cell_id")
    wanted = wanted.join(listed, on=["paradigm", "bundle_id"])
    # Beside a table, a headword's bare `genitive` does not attest the genitive plural.
    telling = pl.col("complete") | ~pl.col("vague") | ~pl.col("complete").any().over("line")
    support = (
        wanted.filter(telling)
        .drop("complete")
        .join(_first(same, _CELLS_A_FORM, "key", "bundle_id"), on=["key", "bundle_id"])
    )
    support = _with_closeness(support, rows, said, spelling)
    rows = _with_standing(rows, said, wanted, support, found)
    return Comparison(
        name, source, spelling, cells, bundles, aligned, kin, rows, said, found, support
    )


def _attestations(
    subject: Subject, paradigms: pl.DataFrame, sources: Sequence[Source]
) -> pl.DataFrame:
    said = pl.concat(
        source.attestations.with_columns(source_number=pl.lit(index, pl.UInt32))
        for index, source in enumerate(sources)
    )
    links = linked_lemmas(paradigms["lemma"], said, subject.profile).join(paradigms, on="lemma")
    said = said.rename({"lemma": "theirs"}).with_columns(
        word_class=by_distinct(said["features"], broad_word_class)
    )
    is_page = pl.col("source").is_in(("wiktionary", "kaikki"))
    return said.join(
        links.drop("lemma").sort("paradigm"),
        on=["theirs", "word_class"],
        maintain_order="left_right",
    ).select(
        *("paradigm", "theirs", "form", "features", "where", "source_number", "lexeme"),
        *("origin", "qualifier", "count", "sure"),
        page=pl.when(is_page).then("where"),
        complete=((pl.col("origin") == "table") | (pl.col("origin") == "row")) & pl.col("sure"),
    )


def _with_keys(
    rows: pl.DataFrame, said: pl.DataFrame, paradigms: pl.DataFrame, spelling: Spelling
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Adds `key`, which is equal for the same form of the same paradigm on either side."""
    titles = paradigms.select(spelling.comparable(pl.col("lemma"))).to_series()
    both = pl.concat([rows.select("paradigm", "form"), said.select("paradigm", "form")])
    both = both.with_columns(
        title=titles.gather(both["paradigm"]), spelt=spelling.comparable(pl.col("form"))
    )
    keys = without_particles(both).select("core", "frame", key=pl.struct("paradigm", "core").hash())
    return rows.hstack(keys.head(rows.height)), said.hstack(keys.tail(said.height))


def _with_closeness(
    support: pl.DataFrame, rows: pl.DataFrame, said: pl.DataFrame, spelling: Spelling
) -> pl.DataFrame:
    theirs = said.select(pl.col("form", "frame").gather(support["entry"]).name.prefix("their_"))
    return (
        support.hstack(theirs)
        .join(rows.select("line", "form", "frame"), on="line")
        .select(
            *("line", "entry", "paradigm", "cell_id", "bundle_id", "complete", "vague"),
            firm=(pl.col("frame") == pl.col("their_frame")) | (pl.col("frame") == ""),
            exact=spelling.as_written(pl.col("their_form")) == pl.col("form").str.normalize("NFC"),
        )
        .sort("line", "entry")
    )


def _with_standing(
    rows: pl.DataFrame,
    said: pl.DataFrame,
    wanted: pl.DataFrame,
    support: pl.DataFrame,
    found: pl.DataFrame,
) -> pl.DataFrame:
    def among(frame: pl.DataFrame) -> pl.Expr:
        return pl.col("line").is_in(frame["line"].implode())

    pages = (
        said.filter(pl.col("origin") != "form-of").group_by("paradigm").agg(pl.col("page").first())
    )
    entries = support.unique("line", keep="first")
    entries = entries.select("line", entry_page=said["page"].gather(entries["entry"]))
    return (
        rows.join(pages, on="paradigm", how="left", maintain_order="left")
        .join(entries, on="line", how="left", maintain_order="left")
        .with_columns(
            confirmed=among(support),
            firm=among(support.filter("firm")),
            precise=among(support.filter("firm", pl.col("complete") | ~pl.col("vague"))),
            exact=among(support.filter("exact")),
            filled=among(wanted.filter(~pl.col("vague") | pl.col("complete"))),
            listed=among(wanted.filter("complete")),
            known=among(found),
            page=pl.coalesce("entry_page", "page"),
        )
        .drop("entry_page")
    )
