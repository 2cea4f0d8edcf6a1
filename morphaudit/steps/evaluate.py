"""Reads what an evaluation needs, finds or makes the gold's audit, and writes the results."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl
from filelock import FileLock

from morphaudit.curation.audit.folder import (
    SUGGESTIONS_FILE,
    SUGGESTIONS_LOCK,
    audit_folders,
    decisions_path,
    load_audit,
    read_summary,
)
from morphaudit.curation.audit.result import Audit
from morphaudit.curation.decisions.apply import apply_decisions
from morphaudit.errors import InputError
from morphaudit.evaluation.evaluate import FORMAT, Evaluation, evaluate_rows
from morphaudit.evaluation.gold import MEANING, comparable
from morphaudit.reports.evaluation.output import FILES, JSON_FILE, write_reports
from morphaudit.schema import models
from morphaudit.schema.dataset import Dataset
from morphaudit.schema.frames import FIELDS, FINDINGS
from morphaudit.sources.compression import read_whole
from morphaudit.sources.unimorph.names import dataset_name
from morphaudit.sources.unimorph.read import parse_dataset, read_dataset
from morphaudit.system.files import refuse_foreign_files, whole_file, whole_files
from morphaudit.validators.run import validate

MAX_SYSTEMS = 100
MAX_RESAMPLES = 100_000


def name_systems(arguments: Sequence[str]) -> dict[str, Path]:
    """`NAME=FILE` names a system. The others are named by what tells their paths apart."""
    given = [_named(argument) for argument in arguments]
    places = {
        path: (*path.absolute().parent.parts, dataset_name(path))
        for name, path in given
        if not name
    }
    uses = Counter(part for parts in places.values() for part in set(parts))
    systems: dict[str, Path] = {}
    for name, path in given:
        own = "/".join(part for part in places.get(path, ()) if uses[part] < len(places))
        name = name or own or (path.name if len(places) > 1 else dataset_name(path))
        name = name.encode(errors="replace").decode()
        if name in systems:
            raise InputError(f"two systems are called {name}; name each as NAME=FILE")
        systems[name] = path
    return systems


def _named(argument: str) -> tuple[str, Path]:
    name, _, file = argument.partition("=")
    is_named = file and "/" not in name and not Path(argument).exists()
    return (name, Path(file)) if is_named else ("", Path(argument))


def read_inflections(path: Path, lang: str | None = None) -> Dataset:
    return _inflections(read_dataset(path, lang))


def read_predictions(path: Path) -> pl.DataFrame:
    """With no note on the order of lemma and form, which the gold's lemmas settle."""
    return _inflections(parse_dataset(read_whole(path), path, None, dataset_name(path))).rows


def _inflections(dataset: Dataset) -> Dataset:
    layout = dataset.layout
    if layout.kind == "sentences" or layout.lemma == layout.features:
        what = "running text" if layout.kind == "sentences" else "analyses of clauses"
        raise InputError(
            f"{dataset.path} holds {what}; evaluate scores forms made from a lemma and features"
        )
    return dataset


def find_audit(out: Path, gold: Dataset) -> tuple[Path, Audit]:
    """Of the audits in `out`, the one with most of the gold's rows, with its decisions applied."""
    wanted = comparable(gold.rows)
    best: tuple[int, Path, Audit] | None = None
    for folder in audit_folders(out):
        lang = (read_summary(folder) or {}).get("lang")
        if not lang or not gold.lang or lang == gold.lang:
            audit = load_audit(folder)
            held = _rows_held(audit, wanted)
            if best is None or held > best[0]:
                best = held, folder, audit
    if best is None:
        raise InputError(f"{out} holds no audit of the language {gold.lang}")
    _, folder, audit = best
    decisions = decisions_path(out)
    return folder, apply_decisions(audit, decisions) if decisions.exists() else audit


def _rows_held(audit: Audit, rows: pl.DataFrame) -> int:
    return rows.join(comparable(audit.dataset.rows), on=MEANING, how="semi").height


def audit_together(gold: Dataset, train: Sequence[pl.DataFrame]) -> Audit:
    """Audits the gold and the training rows as one data set: the rules learn from them all."""
    more = pl.concat([gold.rows.clear(), *train]).drop("line")
    more = more.with_row_index("line", gold.rows["line"][-1] + 1)
    dataset = replace(gold, rows=pl.concat([gold.rows, more]))
    found = validate(dataset)
    return Audit(dataset, found, found)


def evaluate(
    gold: Dataset,
    predictions: Mapping[str, pl.DataFrame],
    audit: Audit | None,
    train: Sequence[pl.DataFrame],
    resamples: int,
    seed: int,
) -> Evaluation:
    if not 0 < len(predictions) <= MAX_SYSTEMS:
        raise InputError(f"give the predictions of 1 to {MAX_SYSTEMS} systems")
    if not 0 < resamples <= MAX_RESAMPLES or seed < 0:
        raise InputError(f"resamples must be 1 to {MAX_RESAMPLES:,}, and the seed not negative")
    rows = comparable(_inflections(gold).rows)
    if (rows["form"] == "").all():
        raise InputError(f"{gold.path} has no forms; give the gold file that is not covered")
    if audit is None:
        audit, train = audit_together(gold, train), []
    elif 2 * (held := _rows_held(audit, rows)) < rows.height:
        raise InputError(
            f"the audit of {audit.dataset.name} has only {held:,} of the {rows.height:,} rows of "
            f"{gold.path}; audit the gold file, or a file that holds it"
        )
    audit = replace(audit, dataset=replace(audit.dataset, lang=audit.dataset.lang or gold.lang))
    evaluation = evaluate_rows(rows, predictions, audit, train, resamples, seed)
    for name, model in models.EVALUATION_FRAMES.items():
        models.enforce(model, getattr(evaluation, name))
    return evaluation


def check_output_folder(out: Path) -> None:
    """An evaluation replaces only the files of an earlier one, and so never an audit's queue."""
    if read_summary(out):
        raise InputError(f"{out} is an audit's folder; choose another --out")
    if (out / JSON_FILE).is_file():
        with (out / JSON_FILE).open("rb") as earlier:
            if FORMAT.encode() in earlier.read(100):
                return
    refuse_foreign_files((out / name for name in FILES), "an evaluation")


def save_evaluation(evaluation: Evaluation, out: Path, inputs: Sequence[Path]) -> None:
    with whole_files(out, inputs) as staging:
        write_reports(evaluation, staging)


def queue_suggestions(suggestions: pl.DataFrame, folder: Path) -> int:
    """Appends to an audit's review queue what it doesn't have yet, and says how many that is."""
    path = folder / SUGGESTIONS_FILE
    with FileLock(folder / SUGGESTIONS_LOCK):
        earlier = path.read_bytes() if path.exists() else b""
        if earlier.strip():
            try:
                queued = pl.read_ndjson(earlier, schema=FINDINGS)
            except pl.exceptions.PolarsError as error:
                raise InputError(f"{path}: not a file of findings ({error})") from error
            suggestions = suggestions.join(
                queued, on=[*FIELDS, "new_form"], how="anti", maintain_order="left"
            )
        if suggestions.height:
            kept = earlier.rstrip() + b"\n" if earlier.strip() else b""
            with whole_file(path) as staged:
                staged.write_bytes(kept + suggestions.write_ndjson().encode())
    return suggestions.height
