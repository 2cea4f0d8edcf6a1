"""A word has a letter, mark or symbol that the rest of the file hardly uses.

It is usually a slip of the keyboard, such as `¡` for an apostrophe or an acute for a macron. The
fix is what the lemma's other words, or else the cell's other forms, have at that place. A rare
letter or mark is reported only where the file shows such a fix, and never if the lemma has it, as
a loanword does. A symbol is reported unless the lemma and all its forms have it.

Wrong:
    hortus | hortís | N;DAT;PL

Right:
    hortus | hortīs | N;DAT;PL
    café | cafés | N;PL
"""

import unicodedata

import polars as pl

from morphaudit.schema.enums import Category, Severity
from morphaudit.schema.frames import among, by_distinct
from morphaudit.text.letters import ACCENTS, any_of, describe
from morphaudit.text.scripts import foreign
from morphaudit.validators.evidence.alphabet import alphabet
from morphaudit.validators.evidence.mending import FIELD, TEXT, quoted, replacing
from morphaudit.validators.rule import Subject, findings, nothing

# The punctuation that spellings use, and that which the row rules look after.
_USUAL = r"\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf}'\"´·.:!?&־׳״་,;/|¦~、，،／；؛\\*_+=^@#$%<>†‡△"
_SYMBOL = rf"[[\p{{P}}\p{{S}}]--[{_USUAL}]]"
# A syllabary's rare signs and a script's own vowel points are no slips, so only alphabets count.
_LETTER, _MARK = r"\p{Ll}", f"[{ACCENTS}]"
_SUSPECT = f"[{_SYMBOL}{_LETTER}{_MARK}]"
_SAMPLE_ROWS = 5000
_FORMS_OF_CELL = 1000
_WHERE = {"lemma": "The lemma's other words", "cell": "Other forms in this cell"}
_CHARACTER, _SHOWN = pl.col("character"), pl.col("shown")
_IS_SYMBOL, _IS_MARK = (_CHARACTER.str.contains(kind) for kind in (_SYMBOL, _MARK))
_RARE_SHARE = pl.when(_IS_SYMBOL).then(0.05).otherwise(0.005)  # of the lemmas


def find(subject: Subject) -> pl.DataFrame:
    rows = subject.rows
    if subject.dataset.layout.kind != "paradigms" or (words := _with_rare(rows)).is_empty():
        return nothing()
    words = _with_substitutes(_not_loans(words, rows), rows).filter(
        _IS_SYMBOL | _SHOWN.is_not_null()
    )
    if words.is_empty():
        return nothing()
    # Look-alikes, other scripts and bare symbols have row rules of their own.
    letters = alphabet(subject)
    elsewhere = [any_of(letters.confused), r"^\P{L}*$"]
    elsewhere += [foreign(letters.script)] if letters.script else []
    words = words.filter(~TEXT.str.contains("|".join(elsewhere)))
    words = words.sort("line", "character").unique(
        ["line", "field"], maintain_order=True, keep="first"
    )
    fixed = pl.concat_str("before", _SHOWN, "after")
    named = by_distinct(words["character"], describe)
    return findings(
        words.with_columns(named=named, meant=by_distinct(words["shown"], _meant)),
        cause=_CHARACTER,
        title=pl.format("Words have {}, which the file hardly uses.", "named"),
        message=pl.format("The {} {} has {}.", FIELD, quoted(TEXT), "named"),
        evidence=pl.concat_str(
            pl.format("It occurs with {} of {} lemmas.", "lemmas", "all_lemmas"),
            pl.format("{} have {} at that place.", "where", "meant"),
            separator=" ",
            ignore_nulls=True,
        ),
        category=Category.UNATTRIBUTED,
        severity=Severity.WARNING,
        # The shares of its flags in UniMorph that are faults, by paradigm and add-one smoothed.
        confidence=pl.when(_IS_SYMBOL).then(0.96).otherwise(0.75),
        **replacing(
            pl.when(TEXT.str.normalize("NFC") == TEXT)
            .then(fixed.str.normalize("NFC"))
            .otherwise(fixed)
        ),
    )


def _meant(character: str) -> str:
    return describe(character) if character else "nothing"


def _characters(rows: pl.DataFrame) -> pl.DataFrame:
    """A row for each character of each word, with the number of `lemmas` that use it."""
    return (
        pl.concat(rows.with_columns(field=pl.lit(name), text=name) for name in ("lemma", "form"))
        .with_columns(character=TEXT.str.normalize("NFD").str.extract_all(_SUSPECT).list.unique())
        .explode("character")
        .drop_nulls("character")
        .with_columns(lemmas=pl.col("lemma").n_unique().over("character"))
    )


def _with_rare(rows: pl.DataFrame) -> pl.DataFrame:
    """The words with a rare `character`. A sample rules out the common ones, for speed."""
    sample = rows.gather_every(rows.height // _SAMPLE_ROWS + 1).select("lemma", "form")
    often = pl.col("lemmas") > _RARE_SHARE * sample["lemma"].n_unique()
    common = set(_characters(sample).filter(often)["character"])
    written = set(sample.select(pl.concat_str("lemma", "form").str.join("")).item())
    usual = {each for each in written if common.issuperset(unicodedata.normalize("NFD", each))}
    odd = f"[{_SUSPECT}--{any_of(usual)}]"
    lemmas = rows["lemma"].unique()
    suspects = rows.filter(
        pl.col("form").str.contains(odd) | among("lemma", lemmas.filter(lemmas.str.contains(odd)))
    )
    return (
        _characters(suspects.select("line", "lemma", "form", "cell"))
        .filter(~_CHARACTER.is_in(list(common)), pl.col("lemmas") <= _RARE_SHARE * len(lemmas))
        .with_columns(all_lemmas=len(lemmas))
    )


def _not_loans(words: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    sizes = rows.filter(among("lemma", words["lemma"])).group_by("lemma").len()
    own = ["lemma", "character"]
    in_lemma = (FIELD == "lemma").any().over(own)
    throughout = (FIELD == "form").sum().over(own) == pl.col("len")
    return words.join(sizes, on="lemma").filter(~in_lemma | (_IS_SYMBOL & ~throughout))


def _with_substitutes(words: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """Adds what is `shown` in the character's place, `where`, and the text `before` and `after`."""
    stray = _CHARACTER.str.escape_regex()
    text = TEXT.str.normalize("NFD")
    words = words.with_columns(
        before=text.str.split(_CHARACTER).list.first(),
        after=text.str.extract(pl.format("{}+(.*)", stray)),
    ).with_row_index("word")
    own = rows.filter(among("lemma", words["lemma"]))
    own = pl.concat([own.select("lemma", "form"), own.select("lemma", form="lemma").unique()])
    alike = rows.filter(among("cell", words["cell"].unique())).group_by("cell").head(_FORMS_OF_CELL)
    forms = words.filter(field="form")
    in_cell = pl.concat(
        [
            _shown_by(forms, alike, "cell", 3),
            _shown_by(forms.filter(_IS_MARK), alike, "cell", 1),
        ]
    )
    shown = pl.concat(
        [
            _shown_by(words, own, "lemma", 3),
            _shown_by(words.filter(_IS_SYMBOL), own, "lemma", 1),
            # Other stems may simply not need a mark, as Spanish pague beside averigüe.
            in_cell.filter(_IS_SYMBOL | (_SHOWN != "")),
        ]
    ).drop("character")
    return words.join(shown.unique("word", keep="first"), on="word", how="left")


def _shown_by(words: pl.DataFrame, others: pl.DataFrame, key: str, reach: int) -> pl.DataFrame:
    """What most of the `others` with the same `key` have between the same letters: so many of
    them on the left as `reach`, and two on the right."""
    texts = others.group_by(key).agg(others=pl.col("form").str.join("\t\t"))
    texts = texts.with_columns(pl.format("\t{}\t", "others").str.normalize("NFD").alias("others"))
    left, right = ("\t" + pl.col("before")).str.tail(reach), (pl.col("after") + "\t").str.head(2)
    substitute = (
        pl.when(_IS_SYMBOL)
        .then(pl.lit("[^\t]?"))
        .when(_IS_MARK)
        .then(pl.lit(f"{_MARK}?"))
        .otherwise(pl.lit(_LETTER))
    )
    regex = pl.concat_str(left.str.escape_regex(), substitute, right.str.escape_regex())
    return (
        words.join(texts, on=key)
        .select(
            "word",
            "character",
            left=left,
            right=right,
            shown=pl.col("others").str.extract_all(regex),
        )
        .explode("shown")
        .with_columns(_SHOWN.str.strip_prefix(pl.col("left")).str.strip_suffix(pl.col("right")))
        .filter(_SHOWN != _CHARACTER)
        .group_by("word", "character", "shown")
        .len()
        .filter(2 * pl.col("len") > pl.col("len").sum().over("word"))
        .select("word", "character", "shown", where=pl.lit(_WHERE[key]))
    )
