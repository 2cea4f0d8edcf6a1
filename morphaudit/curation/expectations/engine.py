"""Great Expectations, set up so that it sends nothing, draws nothing and stores nothing."""

import logging
import os
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

NAME = "morphaudit"


class Engine:
    """One context for any number of validations. Making one imports Great Expectations."""

    def __init__(self) -> None:
        os.environ["GX_ANALYTICS_ENABLED"] = "false"
        import great_expectations as gx
        from great_expectations.data_context.types import base
        from great_expectations.execution_engine import pandas_execution_engine

        # It logs a traceback beside each error that it returns, and we report those in words.
        logging.getLogger("great_expectations").setLevel(logging.CRITICAL + 1)
        # Below this size it would hash each table twice, for a fingerprint that nothing reads.
        pandas_execution_engine.HASH_THRESHOLD = 0
        config = base.DataContextConfig(
            store_backend_defaults=base.InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
            analytics_enabled=False,
            progress_bars=base.ProgressBarsConfig(globally=False),
        )
        self._context: Any = gx.get_context(project_config=config, mode="ephemeral")

    def validate(self, table: pl.DataFrame, suite: Any, every_row: bool = False) -> Any:
        """Great Expectations' result. A row's index in it is the row's number in `table`.

        It lists the first few rows that fail an expectation, or else `every_row`.
        """
        import pandas as pd

        columns = {column.name: _for_pandas(column) for column in table}
        # A data source keeps the last table and all that it measured there, so each gets its own.
        source = self._context.data_sources.add_pandas(NAME)
        try:
            whole = source.add_dataframe_asset(NAME).add_batch_definition_whole_dataframe(NAME)
            batch = whole.get_batch({"dataframe": pd.DataFrame(columns, copy=False)})
            with warnings.catch_warnings(action="ignore"):  # pandas' advice is for programmers
                return batch.validate(suite, result_format="COMPLETE" if every_row else "SUMMARY")
        finally:
            self._context.data_sources.delete(NAME)

    def suite(self, name: str, expectations: Sequence[Any]) -> Any:
        import great_expectations as gx

        return gx.ExpectationSuite(name, expectations)


def _for_pandas(column: pl.Series) -> Any:
    """Where a few texts recur, as cells do, they share their Python strings, to save memory."""
    if column.dtype != pl.String or 2 * column.n_unique() > len(column):
        return column.to_numpy()
    distinct = column.unique()
    places = column.cast(pl.Enum(distinct)).to_physical().to_numpy()
    return np.array(distinct.to_list(), dtype=object)[places]
