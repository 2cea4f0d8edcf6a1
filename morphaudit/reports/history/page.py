"""The history page: what changed, and each data set's error rate over time."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from morphaudit.curation.expectations.run_records import (
    DATA_DOCS,
    KEPT_VALIDATIONS,
    Validation,
    validations,
)
from morphaudit.curation.history.runs import (
    Run,
    first_audits,
    has_news,
    new_errors,
    newly_found,
    renamed,
    suite_news,
)
from morphaudit.reports.history.news import (
    headline,
    is_mended,
    label,
    old_rows,
    ordered_changes,
    size_change,
    what_became,
)
from morphaudit.reports.html import render

MOST_RUNS = 20
MOST_CHANGES = 100
WIDTH, HEIGHT = 240, 56


class Point(NamedTuple):
    run: int
    day: str
    rate: float
    x: float
    y: float


@dataclass(frozen=True)
class Plot:
    name: str
    top: float  # the rate at the top of the plot; the bottom is 0
    points: list[Point]

    @property
    def path(self) -> str:
        """A rate holds until the run that changes it, so the line goes in steps."""
        first, *rest = self.points
        return f"M{first.x} {first.y}" + "".join(f"H{point.x}V{point.y}" for point in rest)


def history_page(runs: Sequence[Run]) -> str:
    latest = runs[-1]
    earlier = [run for run in runs[:-1] if has_news(run)]
    return render(
        "history/report.html",
        runs=runs,
        latest=latest,
        earlier=earlier[::-1][:MOST_RUNS],
        blocking=new_errors(latest),
        data_docs=DATA_DOCS,
        validations=validations(runs),
        suite_news=suite_news,
        plots=_plots(runs),
        size=(WIDTH, HEIGHT),
        most_changes=MOST_CHANGES,
        label=label,
        ordered_changes=ordered_changes,
        old_rows=old_rows,
        newly_found=newly_found,
        first_audits=first_audits,
        renamed=renamed,
        headline=headline,
        size_change=size_change,
        what_became=what_became,
        is_mended=is_mended,
    )


def data_docs_index(by_dataset: Mapping[str, Sequence[Validation]], run: Run) -> str:
    """Data sets whose suites fail come first."""
    ordered = dict(sorted(by_dataset.items(), key=lambda item: item[1][-1]["passed"]))
    return render("history/data_docs.html", validations=ordered, run=run, kept=KEPT_VALIDATIONS)


def _plots(runs: Sequence[Run]) -> list[Plot]:
    times = [datetime.fromisoformat(run["time"]).timestamp() for run in runs]
    start, span = min(times), max(times) - min(times)
    series: defaultdict[str, list[tuple[Run, float, float]]] = defaultdict(list)
    for run, time in zip(runs, times, strict=True):
        x = round(WIDTH * (time - start) / span, 1) if span else WIDTH
        series |= {name: series.pop(old, []) for name, old in renamed(run).items()}
        for name, entry in run["datasets"].items():
            series[name].append((run, x, entry["flagged_rows"] / (entry["rows"] or 1)))
    plots = []
    for name, values in series.items():
        top = max(rate for _, _, rate in values)
        points = [
            Point(run["run"], run["time"][:10], rate, x, round(HEIGHT * (1 - rate / (top or 1)), 1))
            for index, (run, x, rate) in enumerate(values)
            if index in (0, len(values) - 1) or rate != values[index - 1][2]
        ]
        plots.append(Plot(name, top, points))
    return sorted(plots, key=lambda plot: (-plot.points[-1].rate, plot.name))
