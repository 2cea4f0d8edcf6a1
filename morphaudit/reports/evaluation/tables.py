"""An evaluation's tables and sentences, which the terminal, Markdown and HTML all show."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from morphaudit.evaluation.evaluate import Evaluation
from morphaudit.evaluation.taxonomy import CATEGORIES
from morphaudit.reports.wording import counted, percent
from morphaudit.schema.enums import Category

_LISTED_CHANGES = 5
_FEW_ROWS = 5000
# With fewer than these, an interval is too rough to rule out chance.
_FEW_ITEMS, _FEW_RESAMPLES = 30, 100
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
    both = [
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
    return both if _is_rescored(evaluation) else both[:1]


def _is_rescored(evaluation: Evaluation) -> bool:
    """Whether corrected gold differs from the given, in more than variants that no one gave."""
    summary, scores = evaluation.summary, evaluation.scores
    is_mended = summary["faulty_items"] or summary["corrected_items"] < summary["items"]
    is_felt = (scores["correct"] != scores["corrected_correct"]).any()
    return bool(summary["corrected_items"] and (is_mended or is_felt))


def comparison_table(evaluation: Evaluation) -> Table:
    leads = {"lead": "Lead as given"}
    if _is_rescored(evaluation):
        leads["corrected_lead"] = "Lead when corrected"
    rows = [
        [
            row["system"],
            row["other"],
            *(_ranged(row, lead, "+.2f", 100) for lead in leads),
            _share(row["overlap"]),
        ]
        for row in evaluation.comparisons.iter_rows(named=True)
    ]
    return Table(
        "Systems in pairs",
        ["System", "Against", *leads.values(), "Error overlap"],
        rows,
        "Leads are in points of accuracy. One whose interval includes 0 may be chance.",
        labels=2,
    )


def paper_tables(evaluation: Evaluation) -> list[Table]:
    """Tables 2, 4 and 5 of Gorman et al. (2019)."""
    summary, scores = evaluation.summary, evaluation.scores.to_dicts()
    faults = summary["target_errors"]
    classes = ["✓" if tag in summary["word_classes"] else "✗" for tag in _WORD_CLASSES]
    if not summary["word_classes"]:
        classes = ["–"] * len(classes)
    several = len(scores) > 1
    blamed = [
        "–"
        if kind == Category.WIKTIONARY and not (count or summary["sourced_items"])
        else f"{count:,}"
        for kind, count in faults.items()
    ]
    totals = {name: evaluation.scores[name].sum() for name in CATEGORIES}
    return [
        Table(
            "Table 2: raw error counts",
            ["Language", *_WORD_CLASSES.values(), *(row["system"] for row in scores)]
            + ["Overlap"] * several,
            [
                [
                    language(evaluation),
                    *classes,
                    *(f"{row['errors']:,}" for row in scores),
                    *[_share(summary["overlap"])] * several,
                ]
            ],
            "An error is a prediction that differs from the gold as given."
            + " Overlap: of the items with any system's error, the share with one by each."
            * several,
            labels=4,
        ),
        Table(
            "Table 4: errors by type",
            ["System", *map(str.capitalize, CATEGORIES)],
            [[row["system"], *_counts(row, *CATEGORIES)] for row in scores]
            + [["Total", *_counts(totals | {"target": sum(faults.values())}, *CATEGORIES)]]
            * several,
            "The total counts a target error once, however many systems it affects." * several,
        ),
        Table(
            "Table 5: target errors",
            ["Language", *(kind.replace("-", " ").capitalize() for kind in faults)],
            [[language(evaluation), *blamed]],
            "Items that some system gets wrong. Unattributed: no source says whose fault it is."
            + " Only an outside source could show an error of Wiktionary's." * ("–" in blamed),
        ),
    ]


def ranking(evaluation: Evaluation) -> list[str]:
    summary, scores = evaluation.summary, evaluation.scores
    if not summary["corrected_items"]:
        return ["No item is left in the corrected gold."]
    if not _is_rescored(evaluation):
        return ["Nothing in the gold was corrected, so there are no corrected scores to compare."]
    if scores.height == 1:
        return []
    changed = evaluation.comparisons.filter("order_changes")
    if changed.is_empty():
        if scores["rank"].n_unique() == 1:
            return ["The systems tie, both on the gold as given and on corrected gold."]
        differing = counted(summary["changed_items"], "item")
        return [f"The ranking is the same on corrected gold, which differs in {differing}."]
    is_ample = summary["corrected_items"] >= _FEW_ITEMS
    is_ample &= summary["bootstrap"]["resamples"] >= _FEW_RESAMPLES
    lines = ["The ranking changes on corrected gold."]
    for row in changed.head(_LISTED_CHANGES).iter_rows(named=True):
        lead, pair = row["corrected_lead"], (row["system"], row["other"])
        ahead, behind = pair if lead > 0 else pair[::-1]
        is_clear = row["corrected_lead_low"] > 0 or row["corrected_lead_high"] < 0
        margin = "more than chance would give" if is_clear and is_ample else "which may be chance"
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
    if summary["faulty_items"]:
        count = evaluation.corrections["corrected_gold"].count()
        fixed = f"{count:,}" if count else "none"
        found = f"fault with {counted(summary['faulty_items'], 'item')}, and corrects {fixed}"
    else:
        found = "no fault in the gold, which does not prove it right"
    yield f"The audit ({sources}) finds {found}."
    if left_out:
        yield f"The corrected gold leaves out {counted(left_out, 'item')}."
    if summary["sourced_items"] is not None:
        known = f"{summary['sourced_items']:,} of {counted(summary['items'], 'item')}"
        yield f"The sources of forms have the lemma of {known}."
    if summary["unmarked_items"]:
        yield (
            f"In {counted(summary['unmarked_items'], 'item')}, the lemma may lack its marks, so "
            "the corrected scores don't ask for them in the stem."
        )
    if summary["unaudited_rows"]:
        yield f"The audit lacks {counted(summary['unaudited_rows'], 'gold row')}, taken as right."
    scores = evaluation.scores
    if missing := int(scores["missing"].sum()):
        absent = counted(missing, "missing prediction")
        yield f"The scores count {absent} as wrong. The tables of errors do not."
    if evaluation.errors.height:
        advice = ""
        if summary["evidence_rows"] < _FEW_ROWS and scores["silly"].sum():
            advice = " With so few, errors may seem silly that more data would explain (--train)."
        yield f"Edits are attested by {counted(summary['evidence_rows'], 'row')}.{advice}"
