"""The lemma has lost diacritics that its forms keep.

Wiktionary's page titles leave out marks such as macrons, so a lemma taken from the title lacks
them, and a model is asked to guess them. The lemma is restored from the cell that repeats it or,
in a sparse sample, from its other forms and from the lemmas that end alike. Stress, tone and vowel
points that a whole file leaves off its lemmas are a convention, and are not reported.

Wrong:
    fabula | fābula | N;NOM;SG
    fabula | fābulae | N;GEN;SG

Right:
    fābula | fābula | N;NOM;SG
    fābula | fābulae | N;GEN;SG
"""

import unicodedata

import polars as pl

from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.schema.profile import Profile
from morphaudit.text.edits import shared_start
from morphaudit.text.letters import ACCENTS, decomposed_without, marks_of
from morphaudit.validators.evidence.marks import LEXEME, citation_forms, restore, trial
from morphaudit.validators.rule import Subject, findings, nothing

_MACRON, _BREVE = "\u0304", "\u0306"
_STRESS_MARKS = "\u0300\u0301\u0303\u030f\u0311"  # those that dictionaries use for stress and tone
_FEWEST_LEMMAS = 3
_MOST_CHECKED = 5000


def find(subject: Subject) -> pl.DataFrame:
    if subject.dataset.layout.kind != "paradigms":
        return nothing()
    rows = subject.rows.with_columns(pl.col("pos").fill_null(""))
    cited = citation_forms(rows)
    gained = (
        marks_of(pl.col("cited"), ACCENTS).list.len()
        > marks_of(pl.col("lemma"), ACCENTS).list.len()
    )
    richer = cited.filter(~pl.col("exact")).filter(gained)
    if richer.is_empty():
        return nothing()
    lost = _lost_throughout(cited)
    kept = _kept_by_forms(rows, richer)
    if not lost:
        return _single_lemmas(rows, cited, kept)
    by_inflection = kept.select(pl.col("kept").sum() < 0.6 * pl.col("forms").sum()).item()
    if by_inflection or _is_convention(lost, cited, subject.profile):
        return nothing()
    return _all_lemmas(rows, cited, "".join(lost))


def _lost_throughout(cited: pl.DataFrame) -> list[str]:
    """The marks that citation forms have and their lemmas seldom do, the commonest first."""
    in_lemma = marks_of(pl.col("lemma"), ACCENTS).list.contains(pl.col("mark"))
    return (
        cited.with_columns(mark=marks_of(pl.col("cited"), ACCENTS).list.unique())
        .explode("mark")
        .drop_nulls("mark")
        .group_by("mark")
        .agg(lacking=(~in_lemma).sum(), cited=pl.len())
        .filter(pl.col("lacking") >= 0.5 * pl.col("cited"))
        .filter(pl.col("lacking").max() >= max(_FEWEST_LEMMAS, 0.02 * cited.height))
        .sort("lacking", "mark", descending=True)["mark"]
        .to_list()
    )


def _is_convention(lost: list[str], cited: pl.DataFrame, profile: Profile) -> bool:
    """Whether the marks are a dictionary's aids to pronunciation, which no one spells with."""
    chief = lost[0]
    if chief not in _STRESS_MARKS:
        return chief == _BREVE and _MACRON in lost
    if unicodedata.name(chief) in profile.title_drops:
        return True
    # Stress falls once in every word, while an accent of the spelling is only in some.
    accents = cited["cited"].str.normalize("NFD").str.count_matches(f"[{_STRESS_MARKS}]")
    return (accents == 1).sum() >= 0.6 * cited.height


def _kept_by_forms(rows: pl.DataFrame, richer: pl.DataFrame) -> pl.DataFrame:
    """For each citation form, how many other forms have its first lost mark, and how many not."""
    richer = (
        richer.unique(LEXEME, keep="first", maintain_order=True)
        .head(_MOST_CHECKED)
        .with_columns(pl.col("lemma").str.normalize("NFC").alias("plain"))
    )
    at = pl.lit(shared_start(richer["plain"], richer["cited"]))
    around = ((at - 1).clip(0), 2 + (at > 0))
    richer = richer.with_columns(
        marked=pl.col("cited").str.slice(*around), plain=pl.col("plain").str.slice(*around)
    )
    form = pl.col("form").str.normalize("NFC")
    has_mark = form.str.contains(pl.col("marked"), literal=True)
    return (
        rows.join(richer, on=LEXEME)
        .filter(form != pl.col("cited"))
        .unique([*LEXEME, "cited", "form"])
        .filter(has_mark | form.str.contains(pl.col("plain"), literal=True))
        .group_by(*LEXEME, "cited")
        .agg(kept=has_mark.sum(), forms=pl.len())
    )


def _all_lemmas(rows: pl.DataFrame, cited: pl.DataFrame, marks: str) -> pl.DataFrame:
    cited = cited.filter(
        decomposed_without(marks, pl.col("cited")) == decomposed_without(marks, pl.col("lemma"))
    )
    differing = cited.filter(~pl.col("exact").any().over(LEXEME)).n_unique(LEXEME)
    sparse = rows.join(cited, on=LEXEME, how="anti")
    inferred = sparse.join(restore(sparse, cited, marks), on=LEXEME).join(
        trial(rows, cited, marks), on=["pos", "guessed"], how="left"
    )
    found = pl.concat([_nearest_citation(rows, cited), inferred], how="diagonal")
    names = ", ".join(unicodedata.name(mark).removeprefix("COMBINING ").lower() for mark in marks)
    guessed = pl.col("guessed")
    return findings(
        found.filter(pl.col("restored") != pl.col("lemma").str.normalize("NFC")).sort("line"),
        cause="throughout",
        title=f"Lemmas lack marks that their forms keep ({names}).",
        support=f"Of {cited.n_unique(LEXEME):,} lemmas that a cell repeats, {differing:,} have "
        "marks there that they lack as lemmas.",
        against="The file may mean its lemmas to be spelt as page titles are, without these marks.",
        category=Category.EXTRACTION,
        field="lemma",
        severity=Severity.WARNING,
        message=pl.format("The lemma {} lacks the marks of {}.", "lemma", "restored"),
        evidence=pl.when(guessed.is_null())
        .then(pl.format("The cell that repeats the lemma has {}.", "restored"))
        .when(guessed)
        .then(pl.lit("Restored from its forms and, where they do not show, lemmas that end alike."))
        .otherwise(pl.lit("Its forms show the stem, and other lemmas' citation forms the ending.")),
        confidence=pl.when(guessed.is_null())
        .then(0.99)
        .otherwise(pl.col("accuracy").fill_null(0.6)),
        action=Action.REPLACE,
        new_lemma=_as_written(pl.col("restored"), rows),
    )


def _as_written(text: pl.Expr, rows: pl.DataFrame) -> pl.Expr:
    """Composed text, decomposed again if the file is."""
    forms = rows["form"].head(_MOST_CHECKED)
    composed, decomposed = ((forms == forms.str.normalize(way)).sum() for way in ("NFC", "NFD"))
    return text.str.normalize("NFD") if decomposed > composed else text


def _nearest_citation(rows: pl.DataFrame, cited: pl.DataFrame) -> pl.DataFrame:
    """Homographs share a bare lemma, so each row takes the citation form that it begins like."""
    few = cited.filter(pl.int_range(pl.len()).over(LEXEME) < 4)
    few = few.select(*LEXEME, restored="cited", rivals=pl.len().over(LEXEME) > 1)
    pairs = rows.join(few, on=LEXEME, maintain_order="left_right")
    rivals = pairs.filter("rivals")
    if rivals.height:
        alike = shared_start(rivals["form"].str.normalize("NFC"), rivals["restored"])
        rivals = rivals.sort(alike, descending=True, maintain_order=True)
    return pl.concat([pairs.filter(~pl.col("rivals")), rivals.unique("line", keep="first")])


def _single_lemmas(rows: pl.DataFrame, cited: pl.DataFrame, kept: pl.DataFrame) -> pl.DataFrame:
    """Where lemmas are marked as a rule, the few that lack a mark which every form has."""
    lone = cited.filter(pl.len().over(LEXEME) == 1).join(kept, on=[*LEXEME, "cited"])
    lone = lone.filter(pl.col("kept") >= 3, pl.col("kept") == pl.col("forms"))
    return findings(
        rows.join(lone, on=LEXEME, maintain_order="left"),
        cause="single lemmas",
        title="A few lemmas lack a mark that their whole paradigm has.",
        support=f"The cell that repeats the lemma matches it exactly {cited['exact'].sum():,} "
        f"times in {cited.height:,}.",
        against="The lemma may be another accepted spelling, filed with the usual one's table.",
        category=Category.UNATTRIBUTED,
        field="lemma",
        severity=Severity.WARNING,
        message=pl.format("The lemma {} lacks the marks of {}.", "lemma", "cited"),
        evidence=pl.format(
            "The cell that repeats the lemma has {}, and {} other forms have the mark too.",
            "cited",
            "kept",
        ),
        confidence=0.8,
        action=Action.REPLACE,
        new_lemma=_as_written(pl.col("cited"), rows),
    )
