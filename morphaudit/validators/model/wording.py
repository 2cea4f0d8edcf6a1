"""Turns the model's faults into claims, with evidence that can be checked at a glance."""

import polars as pl

from morphaudit.schema.enums import Action, Category, Severity
from morphaudit.schema.frames import among
from morphaudit.validators.model.faults import judgement
from morphaudit.validators.rule import Subject, findings, nothing, shared

_RECURRING = 3  # lemmas with one change make a pattern of their own
_NO_RIVAL = "The other paradigms predict no other form here."
_WORD_CLASSES = {"N": "nouns", "V": "verbs", "ADJ": "adjectives"}

KIND = pl.col("pos").replace_strict(_WORD_CLASSES, default="lemmas")


def quoted(column: str) -> pl.Expr:
    """A mark with no letter to stand on gets a dotted circle."""
    return pl.format("“{}”", pl.col(column).str.replace(r"^\p{M}", "◌$0"))


CHANGE = (
    pl.when(pl.col("now") == "")
    .then("lacks " + quoted("was"))
    .when(pl.col("was") == "")
    .then("has an extra " + quoted("now"))
    .otherwise(pl.format("has {} for {}", quoted("now"), quoted("was")))
)


def changed_in(part: str) -> pl.Expr:
    """Says how a form differs from its rival, where that is a matter of a few letters."""
    is_small = (pl.col("was") + pl.col("now")).str.contains(r"^\S{1,6}$")
    return (
        pl.when(is_small)
        .then(pl.format("{} {} {}", "form", CHANGE, pl.lit(part)))
        .otherwise(pl.format("{} is not made as similar words make this cell", "form"))
    )


@shared
def _explained(subject: Subject) -> pl.DataFrame:
    """The faults, with their `home_bundle`, and `why` the rival is likely."""
    examination, faults, _, _ = judgement(subject)
    assert examination
    bundles = examination.rows.select("slot", "features").unique("slot", keep="first")

    def bundle(slot: str) -> pl.Expr:
        return pl.col(slot).replace_strict(bundles["slot"], bundles["features"], default=None)

    models = examination.predictor.models(faults.select("rival_link", "rival_way", "rival_ending"))
    source = pl.when(pl.col("source_slot") != pl.col("slot")).then(bundle("source_slot"))
    letters, is_prefixing = pl.col("letters"), pl.col("is_prefixing")
    whose = pl.when(letters != "").then(
        pl.format(
            " whose {} {}",
            source.fill_null("lemma"),
            pl.when(is_prefixing)
            .then(pl.format("begins with {}-", letters))
            .otherwise(pl.format("ends in -{}", letters)),
        )
    )
    from_source = (
        pl.when(letters != "").then(pl.lit("")).otherwise(pl.format(" from their {}", source))
    )
    is_split = among("features", bundles.filter(pl.col("features").is_duplicated())["features"])
    why = pl.format(
        "{}{} of {} other {}{} make this cell{} as {} gives {}; here {} would give {}.",
        pl.when("is_sampled", pl.col("rival_total") > 20)
        .then(pl.lit("About "))
        .otherwise(pl.lit("")),
        pl.col("rival_count").round().cast(pl.Int64),
        pl.col("rival_total").round().cast(pl.Int64),
        KIND + pl.when(is_split).then(pl.lit(" with as many words here")).otherwise(pl.lit("")),
        whose.fill_null(""),
        from_source.fill_null(""),
        "model_source",
        "model_form",
        "source",
        "predicted",
    )
    why = pl.when(pl.col("rival").is_null()).then(pl.lit(_NO_RIVAL)).otherwise(why)
    caveat = pl.when("keeps_ending").then(pl.lit("The fix mends only the stem."))
    dictionary = f"The {subject.spell_checker.name} dictionary" if subject.spell_checker else ""
    spelling = pl.when(~pl.col("spelt")).then(
        pl.when("rival_spelt")
        .then(pl.format("{} has {}, but not {}.", pl.lit(dictionary), "rival", "form"))
        .otherwise(pl.format("{} lacks {}.", pl.lit(dictionary), "form"))
    )
    return faults.hstack(models).with_columns(
        home_bundle=bundle("home"), why=sentences(why, caveat, spelling)
    )


def faults_under(subject: Subject, rule: str) -> pl.DataFrame | None:
    """The model's faults that this rule explains, if there are any."""
    if judgement(subject).examination is None:
        return None
    faults = _explained(subject).filter(rule=rule)
    return faults if faults.height else None


def recurring(*cause: str) -> pl.Expr:
    return pl.col("lexeme").n_unique().over(cause) >= _RECURRING


def sentences(*parts: pl.Expr) -> pl.Expr:
    return pl.concat_str(parts, separator=" ", ignore_nulls=True).replace("", None)


def _doubted(sentence: pl.Expr, chance: pl.Expr) -> pl.Expr:
    return pl.when(chance < 0.5).then("In doubt: " + sentence).otherwise(sentence)


def claims(
    faults: pl.DataFrame,
    message: pl.Expr,
    cause: pl.Expr,
    title: pl.Expr,
    recurs: pl.Expr | bool = False,
    **columns: pl.Expr | str | None,
) -> pl.DataFrame:
    """A claim whose chance is under a half is worded as a doubt.

    Unless its cause `recurs`, it gets a pattern apart, so that no one accepts it with likely ones.
    """
    chance = pl.col("chance")
    of_pattern = pl.when(recurs).then(chance.median().over(cause)).otherwise(chance)
    is_apart = pl.when(recurs).then(False).otherwise(chance < 0.5)
    usual = {"category": Category.UNATTRIBUTED, "field": "form", "severity": Severity.WARNING}
    return findings(
        faults,
        **usual | columns,
        cause=pl.when(is_apart).then(cause + " (in doubt)").otherwise(cause),
        title=_doubted(title, of_pattern),
        message=_doubted(message, chance),
        confidence=chance.clip(upper_bound=0.99),
    )


def respellings(
    subject: Subject, rule: str, message: pl.Expr, title: str, against: str, *evidence: pl.Expr
) -> pl.DataFrame:
    """Claims that propose the rival form. A change that recurs is a pattern of its own."""
    if (faults := faults_under(subject, rule)) is None:
        return nothing()
    has_rival = pl.col("rival").is_not_null()
    recurs = pl.col("recurs")
    return claims(
        faults.with_columns(recurs=recurring("was", "now") & has_rival),
        pl.concat_str(
            message, pl.format("; the likely form is {}", "rival"), pl.lit("."), ignore_nulls=True
        ),
        cause=pl.when(recurs).then(pl.format("{} > {}", "was", "now")).otherwise(pl.lit("various")),
        title=pl.when(recurs)
        .then(pl.format("Forms depart from the usual in one way: each {}.", CHANGE))
        .otherwise(pl.lit(title)),
        support="Each form departs from what the language's other paradigms predict, in a way in "
        "which right forms seldom do.",
        recurs=recurs,
        against=against,
        evidence=sentences(*evidence, pl.col("why")),
        action=pl.when(has_rival).then(pl.lit(Action.REPLACE)),
        new_form=pl.col("rival"),
    )


def made_as_home() -> pl.Expr:
    """The sentence on why a form suits another cell."""
    count, total = (pl.col(f"home_{name}").round().cast(pl.Int64) for name in ("count", "total"))
    return (
        pl.when("is_twin")
        .then(pl.format("The lemma also has {} as its {}.", "form", "home_bundle"))
        .when(count > 0)
        .then(
            pl.format(
                "{} of {} similar {} make their {} in this way.", count, total, KIND, "home_bundle"
            )
        )
    )
