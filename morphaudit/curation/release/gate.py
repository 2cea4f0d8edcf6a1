"""The quality gate: a Great Expectations suite and checkpoint over each data set's figures."""

import logging
import math
import os
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from morphaudit.curation.release.settings import ReleaseSettings

NAME = "release-gate"


class Condition(NamedTuple):
    meaning: str
    setting: str | None  # None where the limit is always 0
    remedy: str

    def limit(self, settings: ReleaseSettings) -> float:
        return float(getattr(settings, self.setting)) if self.setting else 0


_DROPS = "Reject the fixes that drop too much in `morphaudit review`"
_SHRUNK = "See what went with `morphaudit diff`, and audit the whole data"
CONDITIONS = {
    "is_empty": Condition("data sets with no rows", None, "Take it out of the audit folder"),
    "unaccounted_rows": Condition(
        "rows that the log does not account for",
        None,
        "Run the audit again; if they stay, look for an edit that makes a row blank or a comment",
    ),
    "hand_edits": Condition(
        "rows edited by hand in the audit's corrected.tsv",
        None,
        "Only logged changes are released: make them in `morphaudit review`, and audit again",
    ),
    "open_errors": Condition(
        "open format or schema errors",
        "max_open_errors",
        "Fix, drop or reject them in `morphaudit review`",
    ),
    "rows_lost": Condition("share of the input's rows lost", "max_rows_lost", _DROPS),
    "lemmas_lost": Condition("share of the input's lemmas lost", "max_lemmas_lost", _DROPS),
    "cells_lost": Condition("share of the input's cells lost", "max_cells_lost", _DROPS),
    **{
        f"{name}_shrinkage": Condition(
            f"share of the previous release's {name} missing", "max_shrinkage", _SHRUNK
        )
        for name in ("rows", "lemmas", "cells")
    },
    "new_errors": Condition(
        "format or schema errors beyond the previous release's",
        "max_new_errors",
        "Fix, drop or reject them in `morphaudit review`",
    ),
    "flagged_rise": Condition(
        "rise in the share of rows with open findings",
        "max_flagged_rise",
        "Decide the new findings in `morphaudit review`",
    ),
}
# The figures of a data set that the previous release had and this one lacks.
WITHDRAWN = dict.fromkeys(CONDITIONS, 0.0) | {"rows_shrinkage": 1.0}


@dataclass(frozen=True)
class Breach:
    dataset: str | None  # None where there is no data set at all
    figure: str
    value: float  # NaN where it could not be measured
    limit: float


def run_gate(
    figures: Mapping[str, Mapping[str, float]], settings: ReleaseSettings, site: Path
) -> list[Breach]:
    """Runs the checkpoint on each data set's figures, and builds its Data Docs in `site`."""
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    import great_expectations as gx
    import pandas as pd
    from great_expectations.checkpoint.actions import UpdateDataDocsAction
    from great_expectations.core import RunIdentifier

    # It would log a traceback before it raises an error, such as that of a full disk.
    logging.getLogger("great_expectations.render.renderer.site_builder").disabled = True
    context = _context(site)
    asset = context.data_sources.add_pandas("release").add_dataframe_asset("figures")
    validation = gx.ValidationDefinition(
        name=NAME,
        data=asset.add_batch_definition_whole_dataframe("datasets"),
        suite=context.suites.add(gx.ExpectationSuite(NAME, _expectations(settings))),
    )
    checkpoint = gx.Checkpoint(
        name=NAME,
        validation_definitions=[context.validation_definitions.add(validation)],
        actions=[UpdateDataDocsAction(name="docs")],
        result_format={"result_format": "COMPLETE"},
    )
    table = pd.DataFrame(list(figures.values()), list(figures), list(CONDITIONS), dtype=float)
    outcome = context.checkpoints.add(checkpoint).run(
        batch_parameters={"dataframe": table},
        run_id=RunIdentifier(NAME, datetime.fromtimestamp(0, UTC)),
    )
    (validated,) = outcome.run_results.values()
    breaches = []
    for result in (result for result in validated.results if not result.success):
        figure = result.expectation_config.kwargs.get("column")
        for name in result.result.get("unexpected_index_list") or [None]:
            value = float(table[figure][name]) if name else math.nan
            limit = CONDITIONS[figure].limit(settings) if figure else 0
            breaches.append(Breach(name, figure or "datasets", value, limit))
    return breaches


def _expectations(settings: ReleaseSettings) -> list[Any]:
    expect = import_module("great_expectations.expectations")

    # A range check passes on NaN and on an empty table, so each is ruled out by itself.
    suite: list[Any] = [expect.ExpectTableRowCountToBeBetween(min_value=1)]
    for figure, condition in CONDITIONS.items():
        limit = condition.limit(settings)
        suite += [
            expect.ExpectColumnValuesToNotBeNull(column=figure),
            expect.ExpectColumnValuesToBeBetween(column=figure, min_value=0, max_value=limit),
        ]
    return suite


def _context(site: Path) -> Any:
    import great_expectations as gx
    from great_expectations.data_context.types import base

    docs = {
        "class_name": "SiteBuilder",
        "show_how_to_buttons": False,
        "store_backend": {
            "class_name": "TupleFilesystemStoreBackend",
            "base_directory": str(site.absolute()).replace("$", "\\$"),
        },
        "site_index_builder": {"class_name": "DefaultSiteIndexBuilder"},
    }
    config = base.DataContextConfig(
        store_backend_defaults=base.InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
        analytics_enabled=False,
        progress_bars=base.ProgressBarsConfig(globally=False),
        data_docs_sites={NAME: docs},
    )
    return gx.get_context(project_config=config, mode="ephemeral")
