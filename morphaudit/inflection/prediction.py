"""The forms that a language's other paradigms lead one to expect in a lemma's cell."""

import polars as pl

from morphaudit.inflection.edit_counts import EditCounts
from morphaudit.inflection.paradigms import Places, pair
from morphaudit.inflection.related_cells import NEAR
from morphaudit.schema.frames import among
from morphaudit.text.edits import EDIT, align

_LEMMA = -1  # the rank of the link from the lemma
# Counts saturate, so a large file is learnt from about this many rows besides those asked about.
_MODELS_FROM_LEMMA, _MODELS_FROM_CELLS = 50_000, 16_000
_LEAST_CHANCE = 0.02


class Predictor:
    """Predicts the `asked` rows of `rows`, which come from `with_regularity`.

    Each form is predicted from its lemma and from each related cell. The row's own lemma is left
    out of the counts. An asked row with no form stands for an empty cell.
    """

    def __init__(self, rows: pl.DataFrame, related: pl.DataFrame, asked: pl.DataFrame) -> None:
        is_asked = among("row", asked["row"])
        kept = ("row", "lexeme", "slot", "lemma", "form", "forms", "edit", *EDIT, "weight")
        asked = asked.with_columns(weight=pl.lit(1, pl.UInt32))
        from_lemma = pl.concat(
            [asked.select(kept), _sample(rows, _MODELS_FROM_LEMMA).filter(~is_asked).select(kept)]
        )
        from_cells = pl.concat(
            [asked.select(kept), _sample(rows, _MODELS_FROM_CELLS).filter(~is_asked).select(kept)]
        )
        links = pl.concat(
            [_links_from_lemma(from_lemma), _links_from_cells(from_cells, rows, related)],
            how="diagonal_relaxed",
        )
        self._counts = EditCounts(links.drop_nulls("edit"))
        empty = self._counts.keyed(links.filter(pl.col("edit").is_null()).drop(EDIT))
        self.links = pl.concat([self._counts.links.filter(is_asked), empty])

    def forms(self) -> pl.DataFrame:
        """Each asked `row` with its own form and each other `expected` one.

        `from_lemma`, `from_near` and `from_far` are its chances, `best_near` and `best_far` those
        from the cell that favours it most, and `chance` that from all of them. `link`, `way`,
        `count`, `total` and `ending` are those of its best evidence.
        """
        links, counts = self.links, self._counts
        tried = counts.chances(links, counts.likely_ways(links), counted=True)
        chance, rank, weight = pl.col("chance"), pl.col("rank"), pl.col("weight")
        tried = tried.filter(pl.col("is_own") | (chance >= _LEAST_CHANCE))
        tried = tried.hstack(links.select("row", "rank", "source", "form", "trust")[tried["link"]])
        source, stem = pl.col("source"), pl.col("stem")
        made = (
            tried.hstack(counts.edits.select(EDIT)[tried["way"]])
            .lazy()
            .with_columns(
                stem=source.str.strip_prefix(pl.col("cut_start")).str.strip_suffix(
                    pl.col("cut_end")
                )
            )
            .filter(
                pl.col("is_own")
                | (pl.concat_str("cut_start", stem, "cut_end") == source) & (stem != "")
            )
            .with_columns(
                expected=pl.when("is_own")
                .then("form")
                .otherwise(pl.concat_str("add_start", stem, "add_end"))
            )
        )
        groups = {
            "lemma": rank == _LEMMA,
            "near": rank.is_between(0, NEAR - 1),
            "far": rank >= NEAR,
        }
        tried = (
            made.drop("source", "form", "stem", *EDIT)
            .with_columns(weight=pl.col("trust") * (0.05 + chance.max().over("link")))
            .collect()
        )
        heard = (
            tried.filter(pl.col("link").is_first_distinct())
            .group_by("row")
            .agg((weight * group).sum().alias(f"heard_{name}") for name, group in groups.items())
        )
        said = chance * weight
        found = (
            tried.lazy()
            .with_columns(
                *((said * group).alias(f"from_{name}") for name, group in groups.items()),
                overall=pl.col("overall") * groups["lemma"],
                best_near=chance * groups["near"],
                best_far=chance * groups["far"],
                merit=pl.col("count") / (pl.col("total") + 5) * pl.col("trust"),
            )
            .sort("merit", descending=True, maintain_order=True)
            .group_by("row", "expected")
            .agg(
                pl.col("^from_.*$").sum(),
                pl.col("overall", "best_near", "best_far").max(),
                pl.col("link", "way", "count", "total", "ending").first(),
            )
            .join(heard.lazy(), on="row")
        )
        return found.with_columns(
            *(
                (pl.col(f"from_{name}") / pl.col(f"heard_{name}")).fill_nan(None).round(4)
                for name in groups
            ),
            chance=(pl.sum_horizontal("^from_.*$") / pl.sum_horizontal("^heard_.*$")).round(4),
        ).collect()

    def models(self, evidence: pl.DataFrame) -> pl.DataFrame:
        """What lies behind each `link`, `way` and `ending` of `forms`: the `source` form in its
        `source_slot`, the `letters` of that ending, and another lemma's two forms as a model."""
        link, way, ending = evidence.fill_null(0)
        links, source = self.links[link], pl.col("source")
        models = self._counts.models(links, way, ending).select(pl.all().name.prefix("model_"))
        return links.select(
            "source",
            "is_prefixing",
            "is_sampled",
            source_slot=(pl.col("pair") % (1 << 32)).cast(pl.UInt32),
            letters=pl.when("is_prefixing")
            .then(source.str.head(pl.lit(ending)))
            .otherwise(source.str.tail(pl.lit(ending))),
        ).hstack(models)

    def chance_from_lemma(self, tried: pl.DataFrame) -> pl.DataFrame:
        """For each `lemma`, the `chance` that it makes its `slot` by `edit`, and the counts."""
        links = self._counts.keyed(tried.select("edit", pair=pair("slot", "slot"), source="lemma"))
        found = self._counts.chances(links, links.select("way").with_row_index("link"), False)
        return found.select("chance", "count", "total", "ending")


def _sample(rows: pl.DataFrame, size: int) -> pl.DataFrame:
    """An even share of each cell's rows, each with the `weight` of those that it stands for."""
    weight = pl.len().over("slot") // max(size // rows["slot"].n_unique(), 20) + 1
    return rows.with_columns(weight=weight).filter(pl.col("lexeme").hash() % pl.col("weight") == 0)


def _links_from_lemma(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.select(
        *("row", "lexeme", "form", "forms", "weight", "edit", *EDIT),
        pair=pair("slot", "slot"),
        source="lemma",
        rank=pl.lit(_LEMMA, pl.Int64),
        trust=pl.lit(2.0, pl.Float32),
    )


def _links_from_cells(
    targets: pl.DataFrame, rows: pl.DataFrame, related: pl.DataFrame
) -> pl.DataFrame:
    """A form that is odd itself is trusted less as a source."""
    wanted = (
        targets.select("row", "lexeme", "slot", "form", "forms", "weight", "edit")
        .join(related, on="slot", maintain_order="left_right")
        .with_columns(place=pair("lexeme", "source"), pair=pair("slot", "source"))
        .drop("source")
    )
    found = Places(rows).rows_at(wanted["place"])
    sources = rows.select("form", "edit", "regularity")[found.drop_nulls()]
    # Lemmas that make both cells by the same edits also go from one to the other in the same way.
    links = wanted.filter(found.is_not_null()).with_columns(
        source=sources["form"],
        trust=0.25 + sources["regularity"],
        both_edits=pl.col("edit") ^ sources["edit"].hash(),
    )
    distinct = (
        links.drop_nulls("both_edits")
        .sort(pl.col("source").str.len_bytes(), descending=True, maintain_order=True)
        .unique("both_edits", keep="first")
    )
    edits = align(distinct["source"], distinct["form"]).select(
        *EDIT, both_edits=distinct["both_edits"], edit=pl.concat_str(*EDIT, separator="\t").hash()
    )
    return (
        links.select(
            "row",
            "lexeme",
            "form",
            "forms",
            "weight",
            "pair",
            "source",
            "rank",
            "trust",
            "both_edits",
        )
        .join(edits, on="both_edits", how="left", maintain_order="left")
        .drop("both_edits")
    )
