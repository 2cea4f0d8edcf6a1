"""One data set under review: its findings, their decisions, and an index to filter them by."""

from functools import cached_property
from pathlib import Path

import polars as pl

from morphaudit.curation.audit.folder import SUGGESTIONS_FILE, load_audit
from morphaudit.curation.corrections.safeguards import safeguarded
from morphaudit.curation.decisions.agreement import shared_answers
from morphaudit.curation.decisions.changed_rows import CurrentRows
from morphaudit.curation.decisions.dataset_decisions import DatasetDecisions
from morphaudit.curation.decisions.file_format import DecisionLog
from morphaudit.curation.decisions.stale import IS_KEPT, with_keys
from morphaudit.curation.decisions.verdicts import Verdicts, with_statuses
from morphaudit.errors import InputError
from morphaudit.review.attestations import SourceAttestations
from morphaudit.schema import bundle, models
from morphaudit.schema.dataset import Dataset
from morphaudit.schema.enums import Status
from morphaudit.schema.frames import (
    FIELDS,
    FINDINGS,
    among,
    by_distinct,
    conform,
    without_empty_fixes,
)
from morphaudit.schema.profile import load_profile
from morphaudit.text.letters import without_marks

FACETS = ("status", "language", "category", "severity", "rule", "cell")
NEW = "new"  # the app lists it as a status; to the audit, such a finding is open

# Letters whose stroke Unicode does not count as a mark.
_STROKED = {"ł": "l", "ø": "o", "đ": "d", "ħ": "h", "ŧ": "t", "ı": "i"}
_LABELS = ("dataset", "pattern", *FACETS)
# With more fixes than this, a decision first has the safeguards tried on its own paradigms alone.
_QUICKLY_SAFEGUARDED = 20_000


def searchable(text: pl.Expr) -> pl.Expr:
    """Text as search compares it: in lower case and without marks."""
    return without_marks(text.str.to_lowercase()).str.replace_many(_STROKED)


class ReviewedDataset:
    """The findings stay as they were proposed, and each has an `id`: its row in `index`.

    The index holds what filters go by, and follows the decisions. Views read it as `listed`.
    """

    def __init__(self, folder: Path, log: DecisionLog, in_force: pl.DataFrame) -> None:
        self.audit = load_audit(folder)
        self.dataset = self.audit.dataset
        self.rows = CurrentRows(self.dataset)
        self.profile = load_profile(self.dataset.lang)
        suggested = _read_suggestions(folder / SUGGESTIONS_FILE, self.dataset)
        self._proposed = with_keys(pl.concat([self.audit.found, suggested])).rechunk()
        self.attestations = SourceAttestations(self.audit.sources, self.profile)
        self.index = self._indexed(self._proposed, 0)
        self.read_decisions(log, in_force)

    @property
    def language(self) -> str:
        return self.profile.name if self.dataset.lang else self.dataset.name

    @property
    def verdicts(self) -> Verdicts:
        return self.decisions.verdicts

    def read_decisions(self, log: DecisionLog, in_force: pl.DataFrame) -> None:
        self.decisions = DatasetDecisions(self.rows, self._proposed, log, in_force)
        self.answers = shared_answers(self.verdicts)
        self._index_restored()
        decided = self.index.filter(pl.col("status") != Status.OPEN)["key"]
        self._update_statuses(pl.concat([decided, self.verdicts.proposals["key"]]))
        self._unsafe = self._made_unsafe(self._fixes_to_make)
        self._update_listed()

    def add_decisions(self, added: DecisionLog, in_force: pl.DataFrame) -> None:
        """Takes in new lines of the file, and updates only the findings that they touch."""
        restored = self.decisions.restored
        keys = self.decisions.add(added, in_force)
        if keys.is_empty():
            return
        answers = shared_answers(self.verdicts.for_keys(keys))
        self.answers = pl.concat([self.answers.filter(~among("key", keys)), answers])
        if self.decisions.restored is not restored:
            self._index_restored()
            keys = pl.concat([keys, self.decisions.restored["key"]])
        touched, fixes = self._update_statuses(keys), self._fixes_to_make
        if len(fixes) < _QUICKLY_SAFEGUARDED or self._has_unsafe_beside(touched, fixes):
            self._unsafe = self._made_unsafe(fixes)
        self._update_listed()

    def _index_restored(self) -> None:
        count = self._proposed.height
        tail = self._indexed(self.decisions.restored, count)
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
            text=searchable(words),
            attested=self.attestations.attests_row(findings),
            status=pl.lit(Status.OPEN),
            kept=pl.col("proposed"),
            edit=pl.lit(None, pl.UInt32),  # the decision whose edit is shown
        ).with_columns(pl.col(_LABELS).cast(pl.Categorical))

    def _update_statuses(self, keys: pl.Series) -> pl.DataFrame:
        """Returns the findings on the keys' lines."""
        touched = self._ids_on(self.index.select("key", "line").filter(among("key", keys))["line"])
        findings = self.findings(touched)
        decided = with_statuses(findings, self.verdicts.for_keys(findings["key"]))
        values = decided.select(
            pl.col("status", "category").cast(pl.Categorical),
            kept=IS_KEPT,
            edit=pl.when("edited").then(pl.lit(self.verdicts.decisions["number"]).gather("rank")),
        )
        self.index = self.index.with_columns(
            self.index[name].clone().scatter(touched, values[name]) for name in values.columns
        )
        return decided

    @property
    def _fixes_to_make(self) -> pl.Series:
        """The findings whose fixes may be made, unless none of them is made by default."""
        by_default = pl.col("safe") & (pl.col("status") == Status.OPEN)
        to_make = (by_default | (pl.col("status") == Status.ACCEPTED)) & by_default.any()
        return self.index.select("id", "safe", "status").filter(to_make)["id"]

    def _made_unsafe(self, ids: pl.Series) -> pl.DataFrame:
        """The safe fixes that the safeguards would now call unsafe, with the reason."""
        decided = self.decisions.apply_to(self.findings(ids))
        guarded = safeguarded(decided, self.dataset)
        return guarded.filter(decided["safe"] & ~guarded["safe"]).select(
            "id", "safe", "severity", "evidence"
        )

    def _has_unsafe_beside(self, touched: pl.DataFrame, fixes: pl.Series) -> bool:
        """Whether a fix to the paradigms of these findings was made unsafe, or is now."""
        lemmas = pl.concat([touched["lemma"], touched["new_lemma"]]).unique()
        is_near = among("lemma", lemmas) | among("new_lemma", lemmas)
        both = pl.concat(
            each.select("lemma", "new_lemma") for each in (self._proposed, self.decisions.restored)
        )
        near = both.with_row_index("id").filter(is_near)["id"]
        if self._unsafe["id"].is_in(near.implode()).any():
            return True
        return not self._made_unsafe(near.filter(near.is_in(fixes.implode()))).is_empty()

    def _update_listed(self) -> None:
        """What the views list: the index without withdrawn fixes, and with "new" as a status."""
        new = self.decisions.is_new(pl.Categorical)
        unsafe = self._unsafe.select("id", "safe", pl.col("severity").cast(pl.Categorical))
        self.listed = self.index.with_columns(
            *(
                self.index[name].clone().scatter(unsafe["id"], unsafe[name])
                for name in ("safe", "severity")
            ),
            status=pl.when(new).then(pl.lit(NEW, pl.Categorical)).otherwise("status"),
        )
        if not self.index["kept"].all():
            self.listed = self.listed.filter("kept")
        self.__dict__.pop("tally", None)

    def _ids_on(self, lines: pl.Series) -> pl.Series:
        is_on = pl.col("line").is_in(lines.implode(), nulls_equal=True)
        return self.index.select("id", "line").filter(is_on)["id"]

    @cached_property
    def tally(self) -> pl.DataFrame:
        return tally(self.listed.lazy())

    @cached_property
    def lemmas(self) -> pl.DataFrame:
        """Each lemma with the text that finds it: itself and all its forms."""
        forms = self.dataset.rows.drop_nulls("lemma").group_by("lemma", maintain_order=True)
        return forms.agg(text=pl.col("form").str.join("\t")).with_columns(
            name=searchable(pl.col("lemma")),
            text=searchable(pl.col("lemma") + "\t" + pl.col("text")),
        )

    @cached_property
    def bundles(self) -> dict[str, str]:
        """Each cell's bundle as the file first writes it."""
        written = self.dataset.rows["features"].drop_nulls().unique(maintain_order=True)
        return {bundle.cell(text): text for text in written.reverse()}

    def findings(self, ids: pl.Series) -> pl.DataFrame:
        """The findings as proposed, in the order of `ids`, which become their column `id`."""
        count = self._proposed.height
        is_restored = ids >= count
        if not is_restored.any():
            return self._proposed[ids].with_columns(id=ids)
        parts = [
            self._proposed[ids.filter(~is_restored)],
            self.decisions.restored[ids.filter(is_restored) - count],
        ]
        order = pl.concat([(~is_restored).arg_true(), is_restored.arg_true()]).arg_sort()
        return pl.concat(parts)[order].with_columns(id=ids)

    def decided_on(self, lines: pl.Series) -> pl.DataFrame:
        """All findings on the lines, as decided."""
        findings = self.findings(self._ids_on(lines))
        return self.decisions.apply_to(findings.update(self._unsafe, on="id"))

    def prepare_views(self) -> None:
        """Builds now what the first search or paradigm would otherwise wait for."""
        _ = self.lemmas, self.bundles, self.tally, self.rows.all


def tally(listed: pl.LazyFrame) -> pl.DataFrame:
    """How many findings have each combination of labels, and the `id` of one of them."""
    return (
        listed.group_by(_LABELS)
        .agg(
            pl.col("id").get(pl.col("key").arg_min()),
            pl.col("attested").sum(),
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
            pl.col("cause").fill_null(""), status=pl.lit(Status.OPEN), safe=False, applied=False
        )
        suggested = models.enforce(models.Findings, without_empty_fixes(suggested))
    except (pl.exceptions.PolarsError, models.InvalidFrameError) as error:
        raise InputError(f"{path}: not a file of findings ({error})") from error
    rows = dataset.rows.select("line", *FIELDS)
    return conform(suggested.drop("line").join(rows, on=FIELDS, maintain_order="left"), FINDINGS)
