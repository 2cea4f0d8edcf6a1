"""Makes decisions and writes them down, safely beside other tabs and processes."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import polars as pl
from filelock import FileLock

from morphaudit.curation.decisions.file_format import (
    FORMAT_KEY,
    FORMAT_VERSION,
    DecisionLog,
    Record,
    append,
    as_decision_log,
    packed_rows,
    read_decisions,
    stamp,
)
from morphaudit.errors import InputError
from morphaudit.schema import bundle
from morphaudit.schema.dataset import Dataset
from morphaudit.schema.enums import Action, Category, Scope, Verdict
from morphaudit.schema.frames import FIELDS

_TIME = "%Y-%m-%dT%H:%M:%S.%fZ"


@dataclass(frozen=True)
class FixEdit:
    """A reviewer's own fix. A field left out keeps the value that the finding proposes."""

    action: Action | None = None
    lemma: str | None = None
    form: str | None = None
    features: str | None = None


def decision(
    dataset: Dataset,
    findings: pl.DataFrame,
    scope: Scope,
    verdict: Verdict | None = None,
    category: Category | None = None,
    note: str | None = None,
    edit: FixEdit | None = None,
) -> Record:
    """A decision on findings of one pattern, as the rules gave them. An edit accepts them."""
    first = findings.row(0, named=True)
    edits = _edits(findings, edit) if edit else {}
    if edit and verdict not in (None, Verdict.ACCEPT):
        raise InputError(f"an edited fix is accepted, so it can't go with '{verdict}'")
    verdict = Verdict.ACCEPT if edit else verdict
    if not (verdict or category or note):
        raise InputError("a decision needs a verdict, a category or a note")
    is_note_on_pattern = scope == Scope.PATTERN and not (verdict or category)
    record = {
        "verdict": verdict,
        "scope": scope,
        "category": category,
        **edits,
        "note": note or None,
        "lang": dataset.lang,
        "dataset": dataset.name,
        **{name: first[name] for name in ("pattern", "rule", "title")},
        "found_as": findings["category"].mode().min(),
        "rows": None if is_note_on_pattern else packed_rows(findings),
    }
    return {name: value for name, value in record.items() if value is not None}


def _edits(findings: pl.DataFrame, edit: FixEdit) -> dict[str, str]:
    """The edit in its shortest form, so that equal fixes by two reviewers are written alike."""
    if findings["line"].has_nulls():
        raise InputError("this finding is about the whole file, so it has no row to edit")
    action = edit.action or (
        Action.ADD if findings["action"].eq_missing(Action.ADD).all() else Action.REPLACE
    )
    typed = {name: getattr(edit, name) for name in FIELDS if action != Action.DROP}
    values = {name: _checked_field(name, text) for name, text in typed.items() if text is not None}
    proposed = {name: pl.coalesce(f"new_{name}", name) for name in FIELDS}
    result = proposed | {name: pl.lit(text) for name, text in values.items()}
    changes = pl.any_horizontal(
        pl.col("new_text").is_not_null(),
        *(value.ne_missing(pl.col(name)) for name, value in result.items()),
    )
    if action != Action.DROP and not findings.select(changes.any()).item():
        raise InputError("that leaves the row as it is; reject the finding if the row is right")
    edits = {
        f"edit_{name}": text
        for name, text in values.items()
        if findings.select(proposed[name].ne_missing(pl.lit(text)).any()).item()
    }
    is_as_proposed = not edits and findings["action"].eq_missing(action).all()
    return {} if is_as_proposed else {"edit_action": action, **edits}


def _checked_field(name: str, text: str) -> str:
    text = text.strip()
    if not text:
        raise InputError(f"the {name} can't be empty")
    if any(character in text for character in "\t\r\n"):
        raise InputError(f"the {name} can't hold a tab or a line break")
    if name == "features":
        try:
            bundle.parse(text)
        except bundle.BundleError as error:
            raise InputError(f"the features can't be read: {error}") from error
    return text


class DecisionsFile:
    """A decisions file and its content in memory."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._stamp = stamp(self.path)
        self.log = read_decisions(path) if self._stamp else as_decision_log({}, str(path))

    @property
    def is_current(self) -> bool:
        """False once another process, such as git, has changed the file."""
        return self._stamp == stamp(self.path)

    def write(self, reviewer: str, records: Sequence[Record]) -> DecisionLog:
        """Appends records as one decision, which one undo takes back, and returns them as read."""
        if not (reviewer := " ".join(reviewer.split())):
            raise InputError("a decision needs the reviewer's name")
        head = {
            FORMAT_KEY: FORMAT_VERSION,
            "id": secrets.token_hex(8),
            "time": self._now(),
            "reviewer": reviewer,
        }
        lines = [{**head, **record} for record in records]
        last = self.log.decisions.select(pl.col("number").max().fill_null(0)).item()
        added = as_decision_log(dict(enumerate(lines, last + 1)), "the decision")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path.with_name(f".{self.path.name}.lock")):
            was_current = self.is_current
            append(self.path, lines)
            if was_current:
                self._stamp = stamp(self.path)
        self.log = DecisionLog(
            pl.concat([self.log.decisions, added.decisions], rechunk=True),
            pl.concat([self.log.proposals, added.proposals]),
            self.log.torn,
        )
        return added

    def _now(self) -> str:
        """The time, but never before the file's last decision, which a slow clock would revive."""
        now = datetime.now(UTC)
        if latest := self.log.decisions["time"].max():
            now = max(now, datetime.fromisoformat(str(latest)) + timedelta(microseconds=1))
        return now.strftime(_TIME)
