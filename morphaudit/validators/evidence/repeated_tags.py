"""Whether a tag that stands twice in a bundle is a slip, or is meant twice."""

from collections import defaultdict
from typing import Literal

import polars as pl

from morphaudit.schema import bundle
from morphaudit.schema.cells import SYSTEMATIC_LEMMAS
from morphaudit.schema.inventory import AGREEMENT, dimension, standard
from morphaudit.schema.tokens import tokens
from morphaudit.text.edits import EDIT, align
from morphaudit.validators.rule import Subject

RepeatKind = Literal["slip", "meant", "doubtful"]

# A word can take two causatives, cases, negations or two affixes of the language's own.
_RECURRING = ("valency", "voice", "case", "possession", "polarity", "language-specific")
_COMPARED_ROWS = 2000  # of each bundle


def repeated(text: str) -> tuple[str, ...]:
    """The schema's tags that stand twice side by side."""
    twice: set[str] = set()
    for level in bundle.levels(text):
        keys = [slot.key for slot in level]
        if len(set(keys)) < len(keys):
            twice |= {key for key in keys if keys.count(key) > 1 and dimension(key)}
    return tuple(sorted(twice))


def without_repeats(text: str) -> str:
    seen: list[set[str]] = [set()]
    kept, pieces = [], tokens(text)
    for token, following in zip(pieces, [*pieces[1:], ""], strict=True):
        if token == "(":
            seen.append(set())
        elif token == ")":
            seen.pop()
        elif token not in ";," and following != "(":
            tag = standard(token)
            if tag in seen[-1] and dimension(tag):
                continue
            seen[-1].add(tag)
        kept.append(token)
    return bundle.without_empty_slots("".join(kept))


def kinds_of_repeat(subject: Subject, mended: dict[str, str]) -> dict[str, RepeatKind]:
    """The kind of repeat in each of the `mended` bundles, which are given as they are written.

    A repeat is a slip where its forms are made as those of the bundle without it are, and so
    is one of the part of speech.
    """
    by_tags = defaultdict(set)
    for text in mended.values():
        if twice := repeated(text):
            by_tags[twice].add(text)
    if not by_tags:
        return {}
    compared = _compared(
        subject.rows, mended, {text for texts in by_tags.values() for text in texts}
    )
    stacked = {name for text in mended.values() for name in bundle.conflicts(text)}
    found: dict[str, RepeatKind] = {}
    for twice, texts in by_tags.items():
        dimensions = set(map(dimension, twice))
        slots = [level for text in texts for level in bundle.levels(text)]
        alike = compared.filter(pl.col("bundle").is_in(list(texts)))
        unlike = alike.filter(pl.col("alike").ne_missing(True))
        has_person = any(dimension(slot.key) == "person" for level in slots for slot in level)
        may_recur = dimensions & {*_RECURRING, *(AGREEMENT if has_person else ())}
        may_recur |= set(twice) & set(subject.profile.recurring_tags)
        kind: RepeatKind
        if dimensions & stacked & set(AGREEMENT) or any(map(bundle.has_two_persons, slots)):
            kind = "meant"  # two arguments, even where their forms are one argument's too
        elif dimensions == {"part-of-speech"} or 2 * alike["alike"].sum() > alike["alike"].count():
            kind = "slip"
        elif may_recur or unlike["lemma"].n_unique() >= SYSTEMATIC_LEMMAS:
            kind = "meant"
        else:
            kind = "doubtful" if alike["alike"].count() else "slip"
        found |= dict.fromkeys(texts, kind)
    return found


def _compared(rows: pl.DataFrame, mended: dict[str, str], repeating: set[str]) -> pl.DataFrame:
    """Rows whose `bundle` repeats a tag, and whether a row of the bundle without the repeat makes
    its form `alike`. That is null where the file has no such bundle."""
    plain = {text: bundle.cell(without_repeats(text)) for text in repeating}
    wanted = set(plain.values())
    plain |= {t: cell for t in mended.values() if (cell := bundle.cell(t)) in wanted}
    texts = {written: text for written, text in mended.items() if text in plain}
    rows = (
        rows.filter(pl.col("features").is_in(list(texts)))
        .drop_nulls(["lemma", "form"])
        .select(pl.col("lemma", "form").str.strip_chars(), bundle=pl.col("features").replace(texts))
        .filter(pl.int_range(pl.len()).over("bundle") < _COMPARED_ROWS)
    )
    is_plain = ~pl.col("bundle").is_in(list(repeating))
    return (
        rows.hstack(align(rows["lemma"], rows["form"]))
        .with_columns(cell=pl.col("bundle").replace(plain), is_plain=is_plain)
        .with_columns(
            alike=pl.when(pl.col("is_plain").any().over("cell")).then(
                pl.col("is_plain").any().over("cell", *EDIT)
            )
        )
        .filter(~pl.col("is_plain"))
    )
