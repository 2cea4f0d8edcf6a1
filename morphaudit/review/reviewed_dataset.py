"""One data set under review: its findings, the votes on them, and an index to filter them by."""

from functools import cached_property
from pathlib import Path

import polars as pl
from pandera.errors import SchemaError

from morphaudit.curation.audit.folder import SUGGESTIONS_FILE, load_audit
from morphaudit.curation.corrections.safeguards import safeguarded
from morphaudit.curation.decisions.agreement import judgements
from morphaudit.curation.decisions.apply import settle
from morphaudit.curation.decisions.changed_rows import Rows
from morphaudit.curation.decisions.file import Log
from morphaudit.curation.decisions.reach import Reach
from morphaudit.curation.decisions.stale import (
    STANDS,
    held_back,
    is_new,
    keyed,
    patterns_decided_whole,
    placed,
    unproposed,
)
from morphaudit.curation.decisions.votes import Votes, among, decide
from morphaudit.errors import InputError
from morphaudit.review.attestations import SourceAttestations
from morphaudit.schema import bundle, models
from morphaudit.schema.dataset import Dataset
from morphaudit.schema.enums import Status
from morphaudit.schema.frames import FIELDS, FINDINGS, by_distinct, conform
from morphaudit.schema.profile import load_profile
from morphaudit.text.letters import without_marks

FACETS = ("status", "language", "category", "severity", "rule", "cell")

# Letters whose stroke Unicode does not count as a mark.
_STROKED = {"ł": "l", "ø": "o", "đ": "d", "ħ": "h", "ŧ": "t", "ı": "i"}
_LABELS = ("dataset", "pattern", *FACETS)
_VERDICT = ("status", "category", "stands", "edit")
_WITHHELD = ("id", "safe", "severity", "evidence")
# With more fixes than this, a decision first has the safeguards tried on its own paradigms alone.
_QUICKLY_SAFEGUARDED = 20_000


def folded(text: pl.Expr) -> pl.Expr:
    """Text as search compares it: in lower case and without diacritics."""
    return without_marks(text.str.to_lowercase()).str.replace_many(_STROKED)


class Binder:
    """Row `id` of `index` describes row `id` of `findings`, which stay as they were proposed."""

    def __init__(self, folder: Path, log: Log, standing: pl.DataFrame) -> None:
        self.audit = load_audit(folder)
        self.dataset = self.audit.dataset
        self.rows = Rows(self.dataset)
        self.profile = load_profile(self.dataset.lang)
        suggested = _read_suggestions(folder / SUGGESTIONS_FILE, self.dataset)
        self._proposed = keyed(pl.concat([self.audit.found, suggested])).rechunk()
        self.attestations = SourceAttestations(self.audit.sources, self.profile)
        self.index = self._indexed(self._proposed, 0)
        self.reread(log, standing)

    @property
    def language(self) -> str:
        return self.profile.name if self.dataset.lang else self.dataset.name

    def reread(self, log: Log, standing: pl.DataFrame) -> None:
        self.reach = Reach(self.rows, self._proposed)
        proposals, self._doubts = self.reach.proposals(log)
        self.votes = Votes(self.reach.concerning(standing), proposals)
        self.judged = judgements(self.votes)
        self._place_unproposed()
        touched = self.index.filter(pl.col("status") != Status.OPEN)["key"]
        self._redecide(pl.concat([touched, proposals["key"]]))
        self._withheld = self._safeguard(self._in_play)
        self._list()

    def absorb(self, added: Log, standing: pl.DataFrame) -> None:
        """Takes in new lines of the file, and settles only the findings that they touch."""
        proposals, doubts = self.reach.proposals(added)
        before, after = self.votes.decisions, self.reach.concerning(standing)
        numbers = pl.concat([before["number"], after["number"]])
        changed = numbers.filter(numbers.is_unique())
        if changed.is_empty():
            return
        self._doubts = pl.concat([self._doubts, doubts])
        self.votes = Votes(after, pl.concat([self.votes.proposals, proposals]))
        keys = self.votes.proposals.select("key", "number").filter(among("number", changed))["key"]
        rejudged = judgements(self.votes.on(keys))
        self.judged = pl.concat([self.judged.filter(~among("key", keys)), rejudged])
        proposed = self._proposed["key"]
        if proposed.filter(proposed.is_in(keys.implode())).n_unique() < keys.n_unique():
            self._place_unproposed()
            keys = pl.concat([keys, self._placed["key"]])
        touched, in_play = self._redecide(keys), self._in_play
        if len(in_play) < _QUICKLY_SAFEGUARDED or self._withholds_beside(touched, in_play):
            self._withheld = self._safeguard(in_play)
        self._list()

    def _place_unproposed(self) -> None:
        left = unproposed(self.dataset, self._proposed["key"], self.votes)
        self.stale = left.drop_nulls("stale")
        self._placed, self._held = placed(left), held_back(left, self._doubts)
        count = self._proposed.height
        tail = self._indexed(self._placed, count)
        self.index = pl.concat([self.index.head(count), tail], rechunk=True)

    def _indexed(self, findings: pl.DataFrame, first_id: int) -> pl.DataFrame:
        words = pl.concat_str("lemma", "form", "new_form", separator="\t", ignore_nulls=True)
        return findings.select(
            *("key", "line", "confidence", "safe", "proposed"),
            *("pattern", "rule", "severity", "category"),
            id=pl.int_range(first_id, first_id + pl.len(), dtype=pl.UInt32),
            dataset=pl.lit(self.dataset.name),
            language=pl.lit(self.dataset.lang or self.dataset.name),
            cell=by_distinct(findings["features"], bundle.cell),
            text=folded(words),
            upheld=self.attestations.upholds(findings),
            status=pl.lit(Status.OPEN),
            stands=pl.col("proposed"),
            edit=pl.lit(None, pl.UInt32),  # the decision whose edit is shown
        ).with_columns(pl.col(_LABELS).cast(pl.Categorical))

    def _redecide(self, keys: pl.Series) -> pl.DataFrame:
        """Returns the findings on the keys' lines."""
        lines = self.index.select("key", "line").filter(among("key", keys))["line"]
        touched = self.index.select("id", "line").filter(self._on_lines(lines))["id"]
        decided = decide(findings := self.findings(touched), self.votes.on(findings["key"]))
        verdicts = decided.select(
            pl.col("status", "category").cast(pl.Categorical),
            stands=STANDS,
            edit=pl.when("edited").then(pl.lit(self.votes.decisions["number"]).gather("rank")),
        )
        self.index = self.index.with_columns(
            self.index[name].clone().scatter(touched, verdicts[name]) for name in _VERDICT
        )
        self.decided_whole = patterns_decided_whole(self._proposed, self.votes, self.dataset.name)
        return decided

    @property
    def _in_play(self) -> pl.Series:
        """The findings whose fixes may be made, unless none of them is made by default."""
        by_default = pl.col("safe") & (pl.col("status") == Status.OPEN)
        in_play = (by_default | (pl.col("status") == Status.ACCEPTED)) & by_default.any()
        return self.index.select("id", "safe", "status").filter(in_play)["id"]

    def _safeguard(self, ids: pl.Series) -> pl.DataFrame:
        """The safe fixes that an audit would now hold back, with what it would say of them."""
        settled = self._settle(self.findings(ids))
        guarded = safeguarded(settled, self.dataset)
        return guarded.filter(settled["safe"] & ~guarded["safe"]).select(_WITHHELD)

    def _withholds_beside(self, touched: pl.DataFrame, in_play: pl.Series) -> bool:
        """Whether a fix to the paradigms of these findings was held back, or is now."""
        lemmas = pl.concat([touched["lemma"], touched["new_lemma"]]).unique()
        is_near = among("lemma", lemmas) | among("new_lemma", lemmas)
        both = pl.concat(
            each.select("lemma", "new_lemma") for each in (self._proposed, self._placed)
        )
        near = both.with_row_index("id").filter(is_near)["id"]
        if self._withheld["id"].is_in(near.implode()).any():
            return True
        return not self._safeguard(near.filter(near.is_in(in_play.implode()))).is_empty()

    def _list(self) -> None:
        """What the views list: the index without withdrawn fixes, and with "new" as a status."""
        new = is_new(self.decided_whole.cast(pl.Categorical), self._held)
        withheld = self._withheld.select("id", "safe", pl.col("severity").cast(pl.Categorical))
        self.listed = self.index.with_columns(
            *(
                self.index[name].clone().scatter(withheld["id"], withheld[name])
                for name in ("safe", "severity")
            ),
            status=pl.when(new).then(pl.lit("new", pl.Categorical)).otherwise("status"),
        )
        if not self.index["stands"].all():
            self.listed = self.listed.filter("stands")
        self.__dict__.pop("tally", None)

    @staticmethod
    def _on_lines(lines: pl.Series) -> pl.Expr:
        return pl.col("line").is_in(lines.implode(), nulls_equal=True)

    @cached_property
    def tally(self) -> pl.DataFrame:
        return tally(self.listed.lazy())

    @cached_property
    def lemmas(self) -> pl.DataFrame:
        """Each lemma with the text that finds it: itself and all its forms."""
        forms = self.dataset.rows.drop_nulls("lemma").group_by("lemma", maintain_order=True)
        return forms.agg(text=pl.col("form").str.join("\t")).with_columns(
            name=folded(pl.col("lemma")), text=folded(pl.col("lemma") + "\t" + pl.col("text"))
        )

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Each cell's bundle as the file first writes it."""
        written = self.dataset.rows["features"].drop_nulls().unique(maintain_order=True)
        return {bundle.cell(text): text for text in written.reverse()}

    def findings(self, ids: pl.Series) -> pl.DataFrame:
        """The findings as proposed, in the order of `ids`, which become their column `id`."""
        count = self._proposed.height
        own = ids >= count
        if not own.any():
            return self._proposed[ids].with_columns(id=ids)
        parts = [self._proposed[ids.filter(~own)], self._placed[ids.filter(own) - count]]
        order = pl.concat([(~own).arg_true(), own.arg_true()]).arg_sort()
        return pl.concat(parts)[order].with_columns(id=ids)

    def settled(self, lines: pl.Series) -> pl.DataFrame:
        """All findings on the lines, as decided."""
        findings = self.findings(
            self.index.select("id", "line").filter(self._on_lines(lines))["id"]
        )
        return self._settle(findings.update(self._withheld, on="id"))

    def _settle(self, findings: pl.DataFrame) -> pl.DataFrame:
        new = is_new(self.decided_whole, self._held)
        return settle(findings, self.votes.on(findings["key"]), new)

    def prepare_views(self) -> None:
        """Builds now what the first search or paradigm would otherwise wait for."""
        _ = self.lemmas, self.spellings, self.tally, self.rows.all


def tally(listed: pl.LazyFrame) -> pl.DataFrame:
    """How many findings have each combination of labels, and the `id` of one of them."""
    return (
        listed.group_by(_LABELS)
        .agg(
            pl.col("id").get(pl.col("key").arg_min()),
            pl.col("upheld").sum(),
            count=pl.len(),
        )
        .collect()
    )


def _read_suggestions(path: Path, dataset: Dataset) -> pl.DataFrame:
    """Findings that came after the audit, each put on the line that now has its row."""
    if not path.exists() or not path.stat().st_size:
        return pl.DataFrame(schema=FINDINGS)
    try:
        suggested = pl.read_ndjson(path.read_bytes(), schema=FINDINGS).with_columns(
            status=pl.lit(Status.OPEN), safe=False, applied=False
        )
        models.Findings.validate(suggested)
    except (pl.exceptions.PolarsError, SchemaError) as error:
        raise InputError(f"{path}: not a file of findings ({error})") from error
    rows = dataset.rows.select("line", *FIELDS)
    return conform(suggested.drop("line").join(rows, on=FIELDS, maintain_order="left"), FINDINGS)
