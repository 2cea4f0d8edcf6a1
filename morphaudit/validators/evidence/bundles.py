"""The file's distinct bundles, each mended once, and what their tags have in common."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import polars as pl

from morphaudit.schema import bundle, tokens
from morphaudit.schema.bundle import conflicts, levels
from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.schema.inventory import PARTS_OF_SPEECH, dimension
from morphaudit.validators.evidence.cleaning import apply_steps, trimmed, unquoted, visible
from morphaudit.validators.evidence.conventions import CONVENTION_ROWS, note
from morphaudit.validators.evidence.repeated_tags import (
    RepeatKind,
    kinds_of_repeat,
    without_repeats,
)
from morphaudit.validators.evidence.suspect_rows import in_place
from morphaudit.validators.rule import Subject, findings, nothing, shared

_LISTED_TAGS = 12
WRONG_SEPARATOR = re.compile(r"[:| ]|,(?![^()]*\))")  # a comma is right inside parentheses


@dataclass(frozen=True)
class DistinctBundle:
    """A bundle that has tags and can be parsed."""

    text: str
    mended: str
    rows: int
    line: int  # the first that has it


@dataclass(frozen=True)
class Bundles:
    frame: pl.DataFrame  # text, rows, line, mended, and whether each step of mending did anything
    readable: list[DistinctBundle]
    uses: Counter[str]  # rows by tag, as written once mended
    glued: dict[str, tuple[str, str]]  # the two bundles in a text, which is then not readable
    repeats: Mapping[str, RepeatKind]  # for each mended bundle that still repeats a tag


@lru_cache(tokens.CACHED_BUNDLES)
def tags(text: str) -> list[str]:
    """The `Slot.tags` of a bundle; none if it can't be parsed."""
    return [tag for level in levels(text) for slot in level for tag in slot.tags]


def glued(text: str) -> tuple[str, str] | None:
    """The two bundles in a text that has its part of speech twice, once with each."""
    written = tags(text)
    word_class = next((tag for tag in written if tag in PARTS_OF_SPEECH), None)
    if not word_class:
        return None
    # The second stands as a tag, or in one that is therefore unknown: SBJV holds no verb.
    if sum(tag == word_class or (word_class in tag and not dimension(tag)) for tag in written) < 2:
        return None
    for seam in (end for found in re.finditer(re.escape(word_class), text) for end in found.span()):
        first, second = text[:seam].rstrip(";,| "), text[seam:].lstrip(";,| ")
        one, other = tags(first), tags(second)
        if min(len(one), len(other)) < 2 or word_class not in one or word_class not in other:
            continue
        before, after = tokens.tags(first)[-1], tokens.tags(second)[0]
        cuts_a_tag = first + second == text and dimension(before + after)
        if dimension(before) and dimension(after) and not cuts_a_tag:
            return first, second
    return None


def _separated(text: str) -> str:
    """With `;` between known tags that something else parts, unless it might mean "or" or
    hold an argument's tags together, as in `NOM:1;ACC:3`."""
    if not levels(text) or not WRONG_SEPARATOR.search(text) or not has_tags(text):
        return text
    parts, depth = [], 0
    for part in re.split(r"([();])", text):
        depth += (part == "(") - (part == ")")
        pieces = re.split(r" ?[:|, ] ?", part)
        named = [piece for piece in pieces if piece]
        kinds = [dimension(piece.split("/")[0]) for piece in named]
        is_choice = len(kinds) > 1 and len(set(kinds)) == 1 and kinds[0] != "part-of-speech"
        parts.append(("," if depth else ";").join(pieces) if all(kinds) and not is_choice else part)
    separated = "".join(parts)
    return text if conflicts(separated).keys() - conflicts(text).keys() else separated


def _without_empty_tags(text: str) -> str:
    has_empty = re.search(r"(^|[;,({/+])($|[;,)}/+])", text)
    return bundle.without_empty_slots(text) if has_empty and levels(text) else text


def _tag_uses(texts: Iterable[str], rows: Iterable[int]) -> Counter[str]:
    uses: Counter[str] = Counter()
    for text, count in zip(texts, rows, strict=True):
        for tag in tags(text):
            uses[tag] += count
    return uses


def _upper_case(uses: Counter[str]) -> dict[str, str]:
    """Capitals for the known tags that lack them, unless that is how the file writes them."""
    lower = {tag for tag in uses if tag != tag.upper() and tag.isascii() and dimension(tag)}
    always = {tag for tag in lower if not uses[tag.upper()] and not tag.isdigit()}
    in_capitals = sum(count for tag, count in uses.items() if tag.isupper())
    in_lower = sum(uses[tag] for tag in lower)
    if in_lower >= CONVENTION_ROWS and in_lower > in_capitals:
        return {}
    if any(uses[tag] >= CONVENTION_ROWS for tag in always):
        lower -= always
    return {tag: tag.upper() for tag in lower}


def _spaced(text: pl.Expr) -> pl.Expr:
    return (
        trimmed(text)
        .str.replace_all(r" ?([;(/+]) ?| ([,)])", "${1}${2}")
        .str.replace_all(", ", ",")
    )


@shared
def bundles(subject: Subject) -> Bundles:
    distinct = (
        subject.rows.lazy()
        .group_by(text="features")
        .agg(rows=pl.len(), line=pl.col("line").min())
        .drop_nulls("text")
        .sort("line")
        .collect()
    )
    frame = apply_steps(distinct, {"quotes": unquoted, "invisible": visible, "spaces": _spaced})
    texts, rows = frame["mended"].to_list(), frame["rows"].to_list()
    changed: dict[str, pl.Series] = {}

    def mend(step: str, after: list[str]) -> list[str]:
        differs = pl.Series(
            [old != new for old, new in zip(texts, after, strict=True)], dtype=pl.Boolean
        )
        changed[step] = differs | changed.get(step, False)
        return after

    texts = mend("empty", list(map(_without_empty_tags, texts)))
    halves = [glued(text) for text in texts]
    joined = {text: two for text, two in zip(frame["text"], halves, strict=True) if two}
    texts = mend(
        "separators", [t if two else _separated(t) for t, two in zip(texts, halves, strict=True)]
    )
    texts = mend("empty", list(map(_without_empty_tags, texts)))
    upper = _upper_case(_tag_uses(texts, rows))
    texts = mend("case", [tokens.replace_tags(t, upper) if upper else t for t in texts])
    single = {old: new for old, new in zip(frame["text"], texts, strict=True) if old not in joined}
    kinds = kinds_of_repeat(subject, single)
    texts = mend("repeats", [without_repeats(t) if kinds.get(t) == "slip" else t for t in texts])
    frame = frame.with_columns(**changed, mended=pl.Series(texts, dtype=pl.String))
    readable = [
        DistinctBundle(*row)
        for row in frame.select("text", "mended", "rows", "line").iter_rows()
        if has_tags(row[1]) and levels(row[1]) and row[0] not in joined
    ]
    uses = _tag_uses((b.mended for b in readable), (b.rows for b in readable))
    kept = {text: kind for text, kind in kinds.items() if kind != "slip"}
    return Bundles(frame, readable, uses, joined, kept)


def has_tags(text: str) -> bool:
    """False for an empty bundle, a placeholder, damaged text or a word, which are other faults."""
    return bool(re.search(r"[^\W_]", text)) and "\ufffd" not in text and not is_word(text)


def is_word(text: str) -> bool:
    return ";" not in text and text != text.upper() and not bundle.is_bundle(text)


def rows_with(subject: Subject, texts: pl.DataFrame) -> pl.DataFrame:
    """The lines of the bundles in `texts["text"]`, each with its bundle's other columns."""
    rows = subject.rows.lazy().select("line", text="features")
    rows = rows.filter(pl.col("text").is_in(texts["text"].implode()))
    return in_place(subject, rows.join(texts.lazy(), on="text", maintain_order="left").collect())


def bundle_claims(subject: Subject, claims: list[dict[str, str | None]]) -> pl.DataFrame:
    """A claim for each row of a bundle, from its text, cause, title, severity and any fix."""
    if not claims:
        return nothing()
    names = ("text", "cause", "title", "severity", "new_features")
    rows = rows_with(subject, pl.DataFrame(claims, schema=dict.fromkeys(names, pl.String)))
    return findings(
        rows,
        category=Category.SCHEMA,
        field="features",
        message=pl.col("title"),
        confidence=pl.when(pl.col("severity") == Severity.ERROR).then(0.98).otherwise(0.8),
        action=pl.when(pl.col("new_features").is_not_null()).then(pl.lit(Action.REPLACE)),
    )


def tag_note(subject: Subject, noted: Mapping[str, str], cause: str, title: str) -> pl.DataFrame:
    """One note for tags that are the file's convention. `noted` has the words for each tag."""
    known = bundles(subject)
    having = [b for b in (known.readable if noted else []) if noted.keys() & tags(b.mended)]
    if not having:
        return nothing()
    listed = [noted[tag] for tag in sorted(noted, key=lambda tag: (-known.uses[tag], tag))]
    more = f" and {len(listed) - _LISTED_TAGS} more" if len(listed) > _LISTED_TAGS else ""
    title = f"{title}: {', '.join(listed[:_LISTED_TAGS])}{more}."
    return note(having[0].line, "features", cause, title, sum(b.rows for b in having))
