"""Groups changes by what was done, and says it in a sentence."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import partial

import polars as pl

from morphaudit.curation.diff.respelt_lemmas import with_respelling
from morphaudit.schema.frames import FIELDS, NEW_FIELDS, by_distinct
from morphaudit.schema.tokens import outer_slots
from morphaudit.text.letters import without_marks
from morphaudit.text.scripts import twins_as_one

KINDS = {
    "relabelled": "Cells relabelled",
    "changed-form": "Forms changed",
    "changed-lemma": "Lemmas changed",
    "added-variant": "Variants added to filled cells",
    "removed-variant": "Variants removed from cells that keep another form",
    "added-cell": "Cells added to existing paradigms",
    "removed-cell": "Cells removed from paradigms that remain",
    "added-paradigm": "Paradigms added",
    "removed-paradigm": "Paradigms removed",
    "added-malformed": "Rows added whose form is no word or whose features are no tags",
    "removed-malformed": "Rows removed whose form is no word or whose features are no tags",
}
_OTHER = "other letters"
# An edit of no named sort is a pattern of its own once it recurs in this many lemmas.
_RECURRING_LEMMAS = 5
_RECURRING_SHARE = 0.05


def name_patterns(changes: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The changes with `pattern` and `edit`, pattern by pattern, and the patterns."""
    kind = pl.col("kind")
    describers: dict[str, Callable[[pl.DataFrame], pl.DataFrame]] = {
        "relabelled": _relabellings,
        "changed-form": partial(_respellings, field="form"),
        "changed-lemma": partial(_respellings, field="lemma"),
    }
    parts = [
        changes.filter(~kind.is_in(list(describers))).with_columns(
            edit=pl.when(kind.str.contains("-(cell|variant)$")).then(
                pl.coalesce("features", "new_features")
            ),
            title=kind.replace(KINDS),
        )
    ]
    for name, describe in describers.items():
        if (rows := changes.filter(kind == name)).height:
            parts.append(describe(rows).with_columns(title=f"{KINDS[name]}: " + pl.col("title")))
    named = pl.concat(part.select(*changes.columns, "edit", "title") for part in parts)
    digests = by_distinct(
        named["title"], lambda text: hashlib.sha256(text.encode()).hexdigest()[:8]
    )
    named = named.with_columns(pattern=kind + "-" + pl.lit(digests))
    patterns = (
        named.group_by("pattern", "kind", "title")
        .agg(rows=pl.len(), lemmas=pl.coalesce("lemma", "new_lemma").n_unique())
        .sort("rows", "title", descending=[True, False])
    )
    ordered = named.sort(pl.col("pattern").cast(pl.Enum(patterns["pattern"])), "line", "new_line")
    columns = ("kind", "pattern", "edit", "line", *FIELDS, "new_line", *NEW_FIELDS)
    return ordered.select(columns), patterns


def _relabellings(rows: pl.DataFrame) -> pl.DataFrame:
    moves = rows.select("cell", "new_cell").unique()
    edits = [_tag_edit(old, new) for old, new in moves.iter_rows()]
    made = set(edits)
    titles = [
        " ↔ ".join(sorted(edit)) if all(edit) and edit[::-1] in made else _in_words(*edit)
        for edit in edits
    ]
    return rows.join(
        moves.with_columns(title=pl.Series(titles)), on=["cell", "new_cell"]
    ).with_columns(edit=pl.format("{} → {}", "features", "new_features"))


def _tag_edit(old: str, new: str) -> tuple[str, str]:
    """The tags that went and those that came or, where the tags are the same, the separators."""
    if ("(" in old) != ("(" in new) and old.count("(") + new.count("(") == (old + new).count(")"):
        return ("layered tags", "flat tags") if "(" in old else ("flat tags", "layered tags")
    if sorted(re.findall(r"\w+", old)) == sorted(re.findall(r"\w+", new)):
        before, after = (set(re.findall(r"\W", cell)) for cell in (old, new))
        if before != after:
            went, came = ("".join(sorted(each)) or ";" for each in (before - after, after - before))
            return _quoted(went), _quoted(came)
    had, has = (Counter(outer_slots(cell)) for cell in (old, new))
    if had == has:
        return "tags in one order", "the same tags in another"
    return ";".join(sorted((had - has).elements())), ";".join(sorted((has - had).elements()))


def _in_words(old: str, new: str) -> str:
    return f"{old} → {new}" if old and new else f"{old} removed" if old else f"{new} added"


def _quoted(text: str) -> str:
    """Text in quotes or, where a lone character could be taken for another, with its number."""
    if len(text) != 1 or (text.isascii() and text.isprintable()):
        return text and f"“{text}”"
    visible = unicodedata.category(text)[0] not in "CZM"
    return f"“{text}” (U+{ord(text):04X})" if visible else f"U+{ord(text):04X}"


def _respellings(rows: pl.DataFrame, field: str) -> pl.DataFrame:
    pair = [field, f"new_{field}"]
    edits = _edits(rows.select(old=pair[0], new=pair[1]).unique())
    rows = rows.join(edits, left_on=pair, right_on=["old", "new"])
    sort, edit = pl.col("sort"), pl.col("edit")
    recurs = (pl.col("lemma").n_unique().over("sort", "edit") >= _RECURRING_LEMMAS) & (
        pl.len().over("sort", "edit") >= _RECURRING_SHARE * pl.len().over("sort")
    )
    alone = edit.n_unique().over("sort") == 1
    return rows.with_columns(
        title=pl.when(sort == _OTHER)
        .then(pl.when(recurs | alone).then(edit).otherwise(pl.lit("in ways that share no edit")))
        .when(alone)
        .then(pl.format("{}, {}", sort, edit))
        .otherwise(sort)
    )


def _edits(pairs: pl.DataFrame) -> pl.DataFrame:
    """For each `old` and `new` text, the `edit` between them and which `sort` of edit it is."""
    pairs = with_respelling(pairs)
    distinct = pairs.select("cut", "put").unique()
    wordings = [_in_words(_quoted(went), _quoted(came)) for went, came in distinct.iter_rows()]
    pairs = pairs.join(distinct.with_columns(edit=pl.Series(wordings)), on=["cut", "put"])
    return pairs.select("old", "new", "edit", sort=_sort_of_edit())


def _sort_of_edit() -> pl.Expr:
    old, new, cut, put = map(pl.col, ("old", "new", "cut", "put"))

    def same_without(characters: str) -> pl.Expr:
        return cut.str.replace_all(characters, "") == put.str.replace_all(characters, "")

    rest = (
        pl.when(old.str.starts_with(new))
        .then(old.str.strip_prefix(new))
        .otherwise(old.str.strip_suffix(new))
        .str.replace_all(r"^\W+|\W+$", "")
    )
    was_two = (
        (old.str.starts_with(new) | old.str.ends_with(new))
        & (rest.str.head(1) == new.str.head(1))
        & (2 * rest.str.len_chars() > new.str.len_chars())
    )
    sorts = {
        "spaces or invisible characters": same_without(r"[\s\p{C}]"),
        "punctuation or symbols": same_without(r"[^\p{L}\p{M}\p{N}]"),
        "letter case": cut.str.to_lowercase() == put.str.to_lowercase(),
        "diacritics": without_marks(cut) == without_marks(put),
        "letters that look the same": twins_as_one(cut) == twins_as_one(put),
        "one kept of two forms that were written as one": was_two,
    }
    named = (pl.when(holds).then(pl.lit(name)) for name, holds in sorts.items())
    return pl.coalesce(*named, pl.lit(_OTHER))
