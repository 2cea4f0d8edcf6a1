"""One word's rows are split between two spellings of its lemma.

The two lemmas are nearly the same, and neither has a table of its own. Either the forms of both are
spelt as one of them is, or they differ only in letters that this file interchanges freely, as field
notes may with vowel length. The fix gives the rows the spelling that the forms have, or else the
one with more cells, and is never safe.

Wrong:
    fenestra | fenestram | N;ACC;SG
    fenstra | fenestrae | N;GEN;SG

Right:
    fenestra | fenestram | N;ACC;SG
    fenestra | fenestrae | N;GEN;SG
"""

import polars as pl

from morphaudit.inflection.paradigms import pair
from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.schema.frames import among
from morphaudit.text.edits import align, differences
from morphaudit.validators.evidence.merged_pairs import doubled
from morphaudit.validators.evidence.paradigm_sizes import paradigm_sizes
from morphaudit.validators.evidence.paradigms import marked
from morphaudit.validators.rule import Subject, findings

# A table has at least so many cells.
_TABLE = 3
# Shorter words often differ in one letter by chance.
_LEAST_LETTERS = 5
# Letters are interchanged freely where so many lemmas, and so many cells, have both spellings.
_LEAST_VARYING = 5
_SAMPLE, _LONGEST = 10_000, 40  # these only bound the work


def find(subject: Subject) -> pl.DataFrame:
    lexemes = paradigm_sizes(subject).filter(pl.col("lemma").str.len_chars() >= _LEAST_LETTERS)
    has_tables = pl.col("core") >= _TABLE
    fragments = lexemes.filter(has_tables, pl.col("filled") < pl.col("core"))
    sampled = lexemes.filter(~has_tables)
    return pl.concat([_by_forms(subject, fragments), _by_letters(subject, sampled)])


def _by_forms(subject: Subject, lexemes: pl.DataFrame) -> pl.DataFrame:
    """Two parts of one table, whose forms mostly have more of one lemma than of the other."""
    lemma, at, link = pl.col("lemma"), pl.col("at"), ["lexeme", "lexeme_kept"]
    places = pl.int_ranges(lemma.str.len_chars().clip(0, _LONGEST) + 1)
    shortened = lexemes.with_columns(at=places).explode("at")
    pairs = _pairs(shortened, lemma.str.head(at) + lemma.str.slice(at + 1)).unique(link)
    rows = marked(subject).select("lexeme", "slot", "place", "form")
    rows = rows.filter(among("lexeme", pairs["lexeme"])).join(pairs, on="lexeme")
    own, kept = (
        align(rows[name], rows["form"])["stem"].str.len_chars().cast(pl.Int64)
        for name in ("lemma", "lemma_kept")
    )
    sides = (
        rows.with_columns(nearer=(kept - own).sign())
        .filter(~among(pair("lexeme_kept", "slot"), rows["place"]).any().over(link))
        .group_by(link)
        .agg(pl.col("nearer").mean())
    )
    pairs = pairs.join(sides.filter(pl.col("nearer") > 0.5), on=link).join(
        sides.filter(pl.col("nearer") < -0.5), left_on=link, right_on=link[::-1]
    )
    return _claims(
        subject,
        pairs,
        cause="forms",
        title="Some tables are split between a lemma and a misspelling of it.",
        support="The two lemmas have no cell in common, and the forms of both are spelt as one is.",
        against="They may be two defective words.",
        category=Category.UNATTRIBUTED,
        evidence=pl.format(
            "Its forms are spelt as {} is, and fill cells that it lacks.", "lemma_kept"
        ),
    )


def _by_letters(subject: Subject, lexemes: pl.DataFrame) -> pl.DataFrame:
    """In a sample, lemmas that differ as two forms in one cell often do."""
    rows = doubled(subject).filter(among("word_class", lexemes["word_class"])).head(_SAMPLE)
    first, second = rows.gather_every(2), rows.gather_every(2, offset=1)
    free = (
        first.with_columns(letters=_letters(first["form"], second["form"]))
        # A whole letter more is as likely to be an affix.
        .filter(pl.col("letters").str.contains(r"^(\p{L} and \p{L}|nothing and [\p{M}\p{Lm}])$"))
        .group_by("letters")
        .agg(pl.col("slot").n_unique(), varying=pl.col("lexeme").n_unique())
        .filter(pl.min_horizontal("slot", "varying") >= _LEAST_VARYING)
    )
    pairs = [_pairs(lexemes.clear(), pl.col("lemma"))]
    for one, other in free["letters"].str.split(" and "):
        levelled = pl.col("lemma").str.replace_all(other, one.removeprefix("nothing"))
        pairs.append(_pairs(lexemes, levelled))
    found = pl.concat(pairs)
    found = found.with_columns(letters=_letters(found["lemma"], found["lemma_kept"]))
    spellings = pl.col("letters").str.replace("nothing and", "and without")
    cells, kept = pl.col("cells"), pl.col("cells_kept")
    is_lesser = (cells < kept) | ((cells == kept) & (pl.col("lemma") < pl.col("lemma_kept")))
    return _claims(
        subject,
        found.join(free, on="letters").filter(is_lesser, cells < _TABLE),
        cause=pl.col("letters"),
        title=pl.format("Some lemmas are spelt in two ways, with {}.", spellings),
        support=pl.format("{} lemmas have two forms in a cell that differ just so.", "varying"),
        against="They may be two words, or the file may keep each spelling as it was heard.",
        category=Category.FREE_VARIATION,
        evidence=pl.format("{} fills {} cells, and this spelling {}.", "lemma_kept", kept, cells),
    )


def _pairs(lexemes: pl.DataFrame, spelling: pl.Expr) -> pl.DataFrame:
    """Each lexeme beside the others of its word class that have the same spelling."""
    keyed = lexemes.with_columns(key=spelling.hash() ^ pl.col("word_class"))
    keyed = keyed.filter(pl.col("key").is_duplicated())
    pairs = keyed.join(keyed, on="key", suffix="_kept")
    return pairs.filter(pl.col("lexeme") != pl.col("lexeme_kept"))


def _letters(first: pl.Series, second: pl.Series) -> pl.Series:
    """How two words differ, whichever comes first; null at their start, as with prefixes."""
    both = pl.concat_list("old", "new").list.sort().list.eval(pl.element().replace("", "nothing"))
    letters = pl.when(pl.col("before") != "").then(both.list.join(" and "))
    return differences(first, second).select(letters).to_series()


def _claims(subject: Subject, pairs: pl.DataFrame, **wording: pl.Expr | str) -> pl.DataFrame:
    best = (
        pairs.filter(~among("lexeme_kept", pairs["lexeme"]))
        .sort("cells_kept", "lemma_kept", descending=True)
        .unique("lexeme", keep="first")
    )
    return findings(
        marked(subject).select("line", "lexeme").join(best, on="lexeme", maintain_order="left"),
        field="lemma",
        severity=Severity.WARNING,
        message=pl.format(
            "The lemma {} is probably another spelling of {}.", "lemma", "lemma_kept"
        ),
        confidence=0.82,  # 70 of 85 model-labelled pairs in Evenki and Itelmen are one word
        action=Action.REPLACE,
        new_lemma=pl.col("lemma_kept"),
        **wording,
    )
