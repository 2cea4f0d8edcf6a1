"""The ending is attached without the change that the stem's last letter calls for.

Other lemmas whose stem ends in this letter all change it, or put a letter in, before such an
ending, and this form does neither. The change must be all but exceptionless among many lemmas, so
that alternations which each word decides for itself are not taken for rules.

Wrong:
    tocar | tocemos | V;SBJV;PRS;1;PL

Right:
    tocar | toquemos | V;SBJV;PRS;1;PL
"""

import polars as pl

from morphaudit.text.letters import cv_shape
from morphaudit.validators.evidence.analogy import expected_forms, rhyming
from morphaudit.validators.evidence.departures import nearest, slips
from morphaudit.validators.rule import Subject

_JOINT = ("pos", "last", "cut_end", "next")
_FEWEST_CHANGERS = 15
_CHANGERS_PER_KEEPER = 12
_MOST_KEEPERS = 6
_MOST_CHANGES = 300
_MOST_HEARD = 5000


def find(subject: Subject) -> pl.DataFrame:
    rows = rhyming(subject)
    joined = rows.with_columns(last=pl.col("stem").str.tail(2), next=pl.col("add_end").str.head(1))
    joints = (
        joined.unique(["lexeme", *_JOINT])
        .select("lexeme", "lemma", *_JOINT)
        .with_columns(
            letter=pl.col("last").str.tail(1), before=cv_shape(pl.col("last").str.head(1))
        )
    )
    keepers = pl.col("lexeme").n_unique()
    rare = (
        joints.with_columns(
            keepers=keepers.over("pos", "letter", "cut_end", "next", "before"),
            all_keepers=keepers.over("pos", "letter", "cut_end", "next"),
        )
        .filter(pl.col("keepers") <= _MOST_KEEPERS, cv_shape(pl.col("letter")) == "C")
        .filter(pl.col("lemma").str.len_chars() >= 5, cv_shape(pl.col("lemma")).str.contains("V"))
        .join(_rhymes(joints), on=["pos", "letter", "cut_end"], how="semi")
        .drop("lemma")
    )
    asked = (
        joined.filter(pl.col("peers") >= 3, pl.col("lexeme").is_in(rare["lexeme"].implode()))
        .join(rare, on=["lexeme", *_JOINT])
        .sort("keepers", "place")
        .head(2000 + rows.height // 100)
    )
    likely = expected_forms(rows, asked).filter(pl.col("share") >= 0.5)
    kept = pl.col("add_start").str.len_chars() + pl.col("stem").str.len_chars()
    assimilates = (cv_shape(pl.col("was") + pl.col("now")) == "CC") & (pl.col("after") > 0)
    found = nearest(asked.join(likely, on="place")).filter(
        pl.col("distance").is_between(1, 2),
        pl.col("form") != pl.col("lemma"),
        pl.col("was") != "",  # words differ in whether they drop a letter
        (cv_shape(pl.col("was")) != "V") | (cv_shape(pl.col("now")) != "V"),
        # The form follows the general pattern, and the expected one the special case.
        pl.col("peers") >= pl.col("model_peers"),
        pl.col("rhyme") > pl.col("cut_end").str.len_chars(),
        # The ending itself is as expected: only the way it is joined on is not.
        pl.col("at").is_between(kept - 1, kept),
        pl.col("after") >= pl.col("add_end").str.len_chars() - assimilates.cast(pl.UInt32),
    )
    # A vowel put in before the last letter breaks up a cluster, so only clusters count.
    parts = (pl.col("now") == "") & (pl.col("at") < kept)
    found = found.filter(~parts | (pl.col("before") == "C")).with_columns(
        keepers=pl.when(parts).then("keepers").otherwise("all_keepers"), parts=parts
    )
    found = _with_changers(found, joints)
    return slips(
        found.with_columns(confidence=pl.when(pl.col("changers") >= 40).then(0.8).otherwise(0.6)),
        subject,
        pl.format(
            "Lemmas in -{} make the change by {} to {}.",
            "tail",
            "changers",
            "keepers",
        ),
        cause=pl.format("{} -{} -{}", "pos", "tail", "next"),
        title=pl.format(
            "Lemmas in -{} miss the change that their stem makes before an ending.", "tail"
        ),
        support=pl.format("{} lemmas in -{} make the change.", "changers", "tail"),
        against="A loanword or a name can be exempt from a change that all other words make.",
        message=pl.format(
            "{} misses the change that lemmas in -{} make here; the likely form is {}.",
            "form",
            "tail",
            "expected",
        ),
    )


def _rhymes(joints: pl.DataFrame) -> pl.DataFrame:
    """The ends of lemmas, as a `letter` and a `cut_end`, that enough lemmas have to show a rule."""
    size = pl.col("size")
    return (
        joints.unique(["lexeme", "pos"])
        .select("pos", "lemma", size=pl.int_ranges(1, pl.col("lemma").str.len_chars().clip(1, 6)))
        .explode("size")
        .group_by("pos", tail=pl.col("lemma").str.tail(size))
        .len()
        .filter(pl.col("len") > _FEWEST_CHANGERS)
        .select("pos", letter=pl.col("tail").str.head(1), cut_end=pl.col("tail").str.slice(1))
    )


def _with_changers(found: pl.DataFrame, joints: pl.DataFrame) -> pl.DataFrame:
    """Keeps the rows whose change is the rule, and adds how many lemmas make it."""
    found = found.with_columns(
        tail=pl.col("letter") + pl.col("cut_end"), model_next=pl.col("model_add").str.head(1)
    )
    change = ["pos", "tail", "model_cut", "model_next", "parts"]
    head = pl.col("lemma").str.strip_suffix(pl.col("tail"))
    alike = (head != pl.col("lemma")) & (~pl.col("parts") | (cv_shape(head.str.tail(1)) == "C"))
    # A large class is heard through a fair sample, which bounds the work for each change.
    every = pl.len().over("pos", "cut_end", "next") // _MOST_HEARD + 1
    heard = joints.filter(pl.col("lexeme") % every == 0)
    changers = (
        found.select(change)
        .unique(maintain_order=True)
        .head(_MOST_CHANGES)
        .join(
            heard.select("lexeme", "lemma", "pos", model_cut="cut_end", model_next="next"),
            on=["pos", "model_cut", "model_next"],
        )
        .group_by(change)
        .agg(
            changers=pl.col("lexeme").filter(alike).n_unique(),
            takers=pl.col("lexeme").n_unique(),
        )
    )
    return found.join(changers, on=change).filter(
        pl.col("changers") >= (_CHANGERS_PER_KEEPER * pl.col("keepers")).clip(_FEWEST_CHANGERS),
        # What stems in any letter do is another ending, not a change that this letter calls for.
        pl.col("changers") >= 0.25 * pl.col("takers"),
    )
