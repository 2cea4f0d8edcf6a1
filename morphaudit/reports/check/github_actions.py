"""The findings of `check` in a step of GitHub Actions: ten annotations a level, and a summary."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

import polars as pl

from morphaudit.curation.audit.counts import tally
from morphaudit.reports.check.output import LEVELS, NOUNS, annotation, path_text, sentence
from morphaudit.reports.markdown import code, prose
from morphaudit.reports.wording import counted
from morphaudit.schema.enums import Severity
from morphaudit.schema.frames import FINDINGS, NEW_FIELDS

# The runner keeps this many annotations of each level, and refuses a larger summary whole.
ANNOTATIONS = 10
SUMMARY_BYTES = 1 << 20
_SPARE_BYTES = 1 << 14  # for the table's head and foot, and what the step may add
_MOST_LISTED = 10_000
_LONGEST_TEXT = 500
_PLACE = pl.int_range(pl.len()).over("severity")


class Step:
    """Gathers every file's findings, so that one file or one fault can't take all the room."""

    def __init__(self, summary: Path, limit: int) -> None:
        self._summary, self._limit = summary, limit
        self._kept = _ranked(Path(), pl.DataFrame(schema=FINDINGS))
        self._counts: Counter[str] = Counter()

    def add(self, path: Path, findings: pl.DataFrame) -> None:
        self._counts.update(tally(findings["severity"], Severity))
        kept = pl.concat([self._kept, _ranked(path, findings)])
        kept = kept.sort("severity", "turn", maintain_order=True)
        self._kept = kept.filter(_PLACE < _MOST_LISTED)

    def finish(self, total: str) -> Iterator[str]:
        """Writes the summary, and gives the lines for the log."""
        is_shown = (_PLACE < ANNOTATIONS) & (pl.col("turn") < (self._limit or ANNOTATIONS))
        shown, rest = self._kept.filter(is_shown), self._kept.filter(~is_shown).head(_MOST_LISTED)
        others = self._counts.copy()
        for each in shown.iter_rows(named=True):
            others[each["severity"]] -= 1
            place = Path(each["file"]), each["line"]
            yield annotation(LEVELS[each["severity"]], *place, each["rule"], sentence(each))
        with self._summary.open("ab") as stream:
            lines = ["", "### morphaudit check", "", prose(total), ""]
            if rest.height:
                room = SUMMARY_BYTES - _SPARE_BYTES - stream.tell()
                lines += _listing(rest, others, room)
            stream.write("".join(f"{line}\n" for line in lines).encode(errors="backslashreplace"))
        if rest.height:
            yield f"The step summary tells of {counted(others.total(), 'more finding')}."


def _ranked(path: Path, findings: pl.DataFrame) -> pl.DataFrame:
    """`turn` is a finding's place among those of its pattern in the file."""
    return findings.with_columns(
        pl.col("line").fill_null(1),
        pl.col("severity").cast(pl.Enum(Severity)),
        file=pl.lit(path_text(path)),
        turn=pl.int_range(pl.len()).over("pattern"),
    ).select("file", "line", "severity", "turn", "rule", "message", "action", "safe", *NEW_FIELDS)


def _listing(findings: pl.DataFrame, counts: Counter[str], room: int) -> list[str]:
    rows = [
        f"| {code(each['file'], in_table=True)} | {each['line']} | {NOUNS[each['severity']]} "
        f"| {each['rule']} | {prose(sentence(each)[:_LONGEST_TEXT])} |"
        for each in findings.iter_rows(named=True)
    ]
    fitting = sum(size <= room for size in accumulate(len(row.encode()) + 1 for row in rows))
    listed = findings.with_columns(row=pl.Series(rows)).head(fitting)
    kinds = ", ".join(counted(counts[name], noun) for name, noun in NOUNS.items() if counts[name])
    lines = [
        f"Not shown as annotations: {kinds}.",
        "",
        "| file | line | level | rule | finding |",
        "| --- | --: | --- | --- | --- |",
        *listed.sort("severity", "file", "line", maintain_order=True)["row"],
    ]
    if more := counts.total() - fitting:
        left_out = counted(more, "more finding")
        lines += ["", f"There is no room for {left_out}; `morphaudit check --limit 0` prints all."]
    return lines
