"""An evaluation's tables and sentences, which the terminal, Markdown and HTML all show."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from morphaudit.curation.evaluation.result import Evaluation
from morphaudit.curation.evaluation.taxonomy import CATEGORIES
from morphaudit.reports.wording import counted, percent

_LISTED_CHANGES = 5
_FEW_ROWS = 5000
_WORD_CLASSES = {"N": "Noun", "V": "Verb", "ADJ": "Adjective"}

Row = Mapping[str, Any]


class Table(NamedTuple):
    """The first `labels` columns are text, and the others are numbers."""

    title: str
    header: list[str]
    rows: list[list[str]]
    note: str
    labels: int = 1


def language(evaluation: Evaluation) -> str:
    return str(evaluation.summary["language"] or "Test set")


def _ranged(row: Row, name: str, shape: str, factor: int = 1) -> str:
    if row[name] is None:
        return "–"
    value, low, high = (format(factor * row[name + end], shape) for end in ("", "_low", "_high"))
    return f"{value} [{low}, {high}]"


def _counts(row: Row, *names: str) -> list[str]:
    return [f"{row[name]:,}" for name in names]


def _share(value: float | None) -> str:
    return "–" if value is None else percent(value)


def score_tables(evaluation: Evaluation) -> list[Table]:
    summary, header = evaluation.summary, ["System", "Rank", "Accuracy, %", "Edit distance"]

    def rows(prefix: str, *counts: str) -> list[list[str]]:
        ranked = evaluation.scores.sort(f"{prefix}rank", maintain_order=True)
        return [
            [
                row["system"],
                str(row[f"{prefix}rank"] or "–"),
                _ranged(row, f"{prefix}accuracy", ".2f", 100),
                _ranged(row, f"{prefix}distance", ".3f"),
                *_counts(row, *counts),
            ]
            for row in ranked.iter_rows(named=True)
        ]

    drawn = summary["bootstrap"]
    return [
        Table(
            f"On the gold as given: {counted(summary['items'], 'item')}",
            [*header, "Missing", "Extra", "Repeated"],
            rows("", "missing", "extra", "repeated"),
            f"Intervals are {drawn['level']:.0%}, from {counted(drawn['resamples'], 'resample')} "
            f"of the {drawn['unit']}s. A missing prediction counts as an empty form.",
        ),
        Table(
            f"On corrected gold: {counted(summary['corrected_items'], 'item')}",
            [*header, "Gained", "Lost"],
            rows("corrected_", "gained", "lost"),
            "Free variants are accepted, and items with no certain answer are left out. Gained: "
            "wrong before and right now. Lost: the system had repeated the gold's error.",
        ),
    ]


def comparison_table(evaluation: Evaluation) -> Table:
    rows = [
        [
            row["system"],
            row["other"],
            _ranged(row, "lead", "+.2f", 100),
            _ranged(row, "corrected_lead", "+.2f", 100),
            _share(row["overlap"]),
        ]
        for row in evaluation.comparisons.iter_rows(named=True)
    ]
    return Table(
        "Systems in pairs",
        ["System", "Against", "Lead as given", "Lead when corrected", "Error overlap"],
        rows,
        "Leads are in points of accuracy. One whose interval includes 0 may be chance.",
        labels=2,
    )


def paper_tables(evaluation: Evaluation) -> list[Table]:
    """Tables 2, 4 and 5 of Gorman et al. (2019)."""
    summary, scores = evaluation.summary, evaluation.scores.to_dicts()
    faults = summary["target_errors"]
    classes = ["✓" if tag in summary["word_classes"] else "✗" for tag in _WORD_CLASSES]
    totals = {name: evaluation.scores[name].sum() for name in CATEGORIES}
    return [
        Table(
            "Table 2: raw error counts",
            ["Language", *_WORD_CLASSES.values(), *(row["system"] for row in scores), "Overlap"],
            [
                [
                    language(evaluation),
                    *classes,
                    *(f"{row['errors']:,}" for row in scores),
                    _share(summary["overlap"]),
                ]
            ],
            "Overlap: of the items that any system gets wrong, the share that all do.",
            labels=4,
        ),
        Table(
            "Table 4: errors by type",
            ["System", *map(str.capitalize, CATEGORIES)],
            [[row["system"], *_counts(row, *CATEGORIES)] for row in scores]
            + [["Total", *_counts(totals | {"target": sum(faults.values())}, *CATEGORIES)]]
            * (len(scores) > 1),
            "The total counts a target error once, however many systems it affects.",
        ),
        Table(
            "Table 5: target errors",
            ["Language", *(kind.replace("-", " ").capitalize() for kind in faults)],
            [[language(evaluation), *_counts(faults, *faults)]],
            "Items that some system gets wrong. Unattributed: no source says whose fault it is.",
        ),
    ]


def ranking(evaluation: Evaluation) -> list[str]:
    if not evaluation.summary["corrected_items"]:
        return ["No item is left in the corrected gold."]
    changed = evaluation.comparisons.filter("order_changes")
    if changed.is_empty():
        return ["The ranking is the same on corrected gold."] * (evaluation.scores.height > 1)
    lines = ["The ranking changes on corrected gold."]
    for row in changed.head(_LISTED_CHANGES).iter_rows(named=True):
        lead, pair = row["corrected_lead"], (row["system"], row["other"])
        ahead, behind = pair if lead > 0 else pair[::-1]
        is_clear = row["corrected_lead_low"] > 0 or row["corrected_lead_high"] < 0
        margin = "more than chance would give" if is_clear else "which may be chance"
        lines.append(
            f"{ahead} now leads {behind} by {100 * abs(lead):.2f} points, {margin}."
            if lead
            else f"{ahead} now ties with {behind}."
        )
    if changed.height > _LISTED_CHANGES:
        lines.append(f"The order changes in {counted(changed.height, 'pair')} in all.")
    return lines


def basis(evaluation: Evaluation) -> Iterator[str]:
    """What the corrections and the categories rest on."""
    summary = evaluation.summary
    sources = ", ".join(summary["sources"]) or "no outside source"
    left_out = summary["items"] - summary["corrected_items"]
    yield (
        f"The audit ({sources}) finds fault with {counted(summary['faulty_items'], 'item')}; "
        f"{left_out:,} left out."
    )
    if summary["unmarked_items"]:
        yield (
            f"In {counted(summary['unmarked_items'], 'item')}, the lemma may lack its marks, so "
            "the corrected scores don't ask for them in the stem."
        )
    if summary["unaudited_rows"]:
        yield f"The audit lacks {counted(summary['unaudited_rows'], 'gold row')}, taken as right."
    advice = ""
    if summary["evidence_rows"] < _FEW_ROWS:
        advice = " With so few, many errors seem silly: give the training data with --train."
    yield f"Patterns are attested by {counted(summary['evidence_rows'], 'row')}.{advice}"
