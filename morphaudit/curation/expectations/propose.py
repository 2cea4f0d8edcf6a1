"""Proposes a suite from an audit, without Great Expectations, which is slow to import.

A suite describes the sound data: the rows as they are with the audit's fixes made. Yet any of those
fixes may be left out of a release. So a suite allows only what the sound data has, names as
exceptions the very words and bundles that would otherwise fail, and demands only what the input
has too.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import polars as pl

from morphaudit.curation.audit.result import Audit
from morphaudit.curation.corrections.changes import fixed_rows
from morphaudit.curation.corrections.selection import choose
from morphaudit.curation.expectations.suite_file import EXCEPT_FIXES, Expectation, suite_bytes
from morphaudit.curation.expectations.suite_table import (
    NO_LETTER,
    in_lower_case,
    tags_of,
)
from morphaudit.schema import bundle
from morphaudit.schema.enums import WRITING_CATEGORIES, Change, Status
from morphaudit.schema.frames import (
    FIELDS,
    FIXED,
    IS_FAULT,
    NEW_FIELDS,
    among,
    by_distinct,
    with_cells,
)

# A word class clearly has a cell if so many lemmas have it, and if they are such a share of those
# that have its commonest cell.
_FEWEST_LEMMAS = 3
_SHARE_OF_COMMONEST = 0.25
# New lemmas bring letters that a small data set has not needed yet. So where one of these ranges
# has this share of the data's letters, all of it is allowed.
_SHARE_OF_LETTERS = 0.05
_BASIC_LETTERS = (
    *("a-z", "α-ω", "а-я", "ⰰ-ⱞ", "ա-ֆ", "ა-ჰ", "א-ת", "ء-ي"),
    # From Devanagari to Malayalam, each block has its letters and vowel signs at the same places.
    *(f"{chr(block + 0x01)}-{chr(block + 0x4D)}" for block in range(0x900, 0xD80, 0x80)),
    *("ཀ-ཨ", "ሀ-ፚ", "ᐁ-ᙬ", "ぁ-ゖ", "ァ-ヺ", "一-鿿", "ꀀ-ꒌ", "가-힣"),
)
_ONE_WORD_IN = 11  # gives the letters' shares; the others only add rare letters
_PART_ROWS = 1_000_000  # keeps memory flat
# A stray letter that stands in more words than this is not worth a list of exceptions.
_MOST_EXCEPTIONS = 50
_IS_MISWRITTEN = pl.col("category").is_in(WRITING_CATEGORIES) & IS_FAULT


def propose_suite(audit: Audit) -> bytes:
    """The contents of `expectations.json`. They are the same whatever `--apply` is."""
    rows = audit.dataset.rows.select("line", *FIELDS)
    claims = (
        audit.found if audit.decided is audit.found else pl.concat([audit.found, audit.decided])
    )
    claims = claims.filter(pl.col("action").is_not_null() | _IS_MISWRITTEN)
    claims = claims.select("line", *FIELDS, *NEW_FIELDS)
    letters, parts = Counter[str](), []
    for sound in _sound_rows(audit, rows):
        letters.update(_letters_in(pl.concat([sound["lemma"].unique(), sound["form"]])))
        lemmas = pl.col("lemma").hash().n_unique()
        parts.append(sound.group_by("features").agg(rows=pl.len(), lemmas=lemmas))
    bundles = pl.concat(parts).group_by("features").sum()
    # All that a released row can hold beyond the sound data.
    doubtful = pl.concat([claims.select("line", *FIELDS), claims.select("line", *FIXED)])
    expectations = [
        _size(min(int(bundles["rows"].sum()), rows.height) // 2),
        *_letters(letters, doubtful),
        *_tags(bundles, doubtful),
        *_cells(bundles, rows),
    ]
    # A later audit or a reviewer may know better than this audit did.
    proposed = [each | {"meta": {EXCEPT_FIXES: True}} for each in expectations]
    return suite_bytes(audit.dataset.lang or "und", proposed)


def _sound_rows(audit: Audit, rows: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """The rows with every fix made, a part at a time. A miswritten field with no fix is null."""
    standing = audit.decided.filter(pl.col("status") != Status.REJECTED)
    changes, change = fixed_rows(choose(standing, "all")), pl.col("change")
    edited = changes.filter(change != Change.ADD)["line"].implode()
    fixed = changes.filter(change != Change.DROP).select(
        "line", *(pl.col(f"new_{name}").alias(name) for name in FIELDS)
    )
    unfixed = standing.filter(_IS_MISWRITTEN, pl.col("action").is_null())
    fields = [pl.when(~among("line", unfixed.filter(field=n)["line"])).then(n) for n in FIELDS]
    yield fixed.select(fields)
    for part in rows.iter_slices(_PART_ROWS):
        yield part.filter(~pl.col("line").is_in(edited)).select(fields)


def _size(fewest: int) -> Expectation:
    return {
        "description": "The data set has a number of rows within its limits.",
        "type": "expect_table_row_count_to_be_between",
        "kwargs": {"min_value": max(fewest, 1)},
    }


def _letters(letters: dict[str, int], doubtful: pl.DataFrame) -> Iterator[Expectation]:
    if not (alphabet := _alphabet(letters)):
        return
    strays = {name: _outside(alphabet, doubtful[name].unique()) for name in ("lemma", "form")}
    counts = _letter_counts(pl.concat(strays.values()))
    common = [letter for letter, count in counts.items() if count > _MOST_EXCEPTIONS]
    tolerated = _legible("".join(_outside(alphabet, pl.Series(common, dtype=pl.String))))
    alphabet += tolerated
    exceptions = {name: _outside(alphabet, words) for name, words in strays.items()}
    yield {
        "description": "Lemmas and forms have only the letters of the alphabet.",
        "type": "expect_column_values_to_match_regex",
        "kwargs": {"column": "letters", "regex": f"^[{alphabet}]*$", **_other_than(exceptions)},
    }
    if tolerated:
        yield {
            "description": "Lemmas and forms have none of the letters that are only tolerated.",
            "type": "expect_column_values_to_not_match_regex",
            "severity": "warning",
            "kwargs": {"column": "letters", "regex": f"[{tolerated}]"},
        }


def _letters_in(words: pl.Series) -> dict[str, int]:
    """Each letter, with its count in a sample of the words."""
    counts = _letter_counts(words.gather_every(_ONE_WORD_IN))
    rarer = _letter_counts(_outside("".join(counts), words))
    return dict.fromkeys(rarer, 0) | counts


def _alphabet(counts: dict[str, int]) -> str:
    """As it stands between the brackets of a regex."""
    least, ranges = _SHARE_OF_LETTERS * sum(counts.values()), []
    for basic in _BASIC_LETTERS:
        within = [letter for letter in counts if basic[0] <= letter <= basic[-1]]
        if within and sum(counts[letter] for letter in within) >= least:
            ranges.append(basic)
            counts = {letter: count for letter, count in counts.items() if letter not in within}
    return _legible("".join(sorted([*ranges, *counts])))


def _legible(letters: str) -> str:
    """A mark would join whatever stands before it, so a regex names it by its number."""
    return "".join(
        f"\\u{ord(each):04x}" if unicodedata.category(each)[0] == "M" and each <= "\uffff" else each
        for each in letters
    )


def _outside(alphabet: str, words: pl.Series) -> pl.Series:
    """The words that have a letter which the alphabet lacks."""
    other = f"[^{NO_LETTER}{alphabet}]"
    return words.to_frame().filter(in_lower_case(pl.first()).str.contains(other)).to_series()


def _letter_counts(words: pl.Series) -> dict[str, int]:
    text = words.to_frame().select(in_lower_case(pl.first()).str.join("")).item()
    counts = np.bincount(np.frombuffer(text.encode("utf-32-le"), np.uint32))
    characters = pl.Series([chr(code) for code in np.flatnonzero(counts)], dtype=pl.String)
    letters = characters.filter(~characters.str.contains(NO_LETTER))
    return {letter: int(counts[ord(letter)]) for letter in letters}


def _tags(sound: pl.DataFrame, doubtful: pl.DataFrame) -> Iterator[Expectation]:
    tags = {tag for text in sound["features"].unique().drop_nulls() for tag in tags_of(text)}
    if not tags:
        return
    bundles = doubtful["features"].unique().drop_nulls()
    exceptions = pl.Series([text for text in bundles if not tags.issuperset(tags_of(text))])
    regex = f"^(({'|'.join(map(re.escape, sorted(tags)))})(;|$))*$"
    yield {
        "description": "Bundles have only the known tags.",
        "type": "expect_column_values_to_match_regex",
        "kwargs": {"column": "tags", "regex": regex, **_other_than({"features": exceptions})},
    }


def _other_than(exceptions: Mapping[str, pl.Series]) -> dict[str, Any]:
    """The condition that leaves out the rows with one of these values in that column."""
    conditions = [
        {
            "type": "comparison",
            "column": {"name": name},
            "operator": "NOT_IN",
            "parameter": sorted(set(values)),
        }
        for name, values in exceptions.items()
        if len(values)
    ]
    if len(conditions) > 1:
        return {"row_condition": {"type": "and", "conditions": conditions}}
    return {"row_condition": conditions[0]} if conditions else {}


def _cells(bundles: pl.DataFrame, given: pl.DataFrame) -> Iterator[Expectation]:
    """Each cell is named by its commonest bundle. One that only the fixes fill is not required."""
    lemmas = pl.col("lemmas")
    clear = (
        with_cells(bundles.sort("lemmas", "features", descending=[True, False]))
        .drop_nulls("pos")
        .group_by("cell")
        .agg(pl.col("pos", "features").first(), lemmas.sum())
        .filter(
            lemmas >= _FEWEST_LEMMAS,
            lemmas >= _SHARE_OF_COMMONEST * lemmas.max().over("pos"),
            among("cell", by_distinct(given["features"].unique(), bundle.cell)),
        )
    )
    for word_class, cells in clear.group_by("pos").agg("features").sort("pos").rows():
        yield {
            "description": f"Word class {word_class} has each of its required cells.",
            "type": "expect_column_distinct_values_to_contain_set",
            "kwargs": {"column": "cell", "value_set": sorted(cells)},
        }
