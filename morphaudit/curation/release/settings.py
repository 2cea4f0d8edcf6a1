"""What a release is called, and the limits that its gate holds it to."""

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from morphaudit.curation.corrections.selection import Apply

Share = Annotated[float, Field(ge=0, le=1, strict=True)]
Count = Annotated[int, Field(ge=0, strict=True)]


class ReleaseSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_min_length=1)

    title: str = "UniMorph, audited and corrected"
    authors: tuple[str, ...] = ()
    apply: Apply | None = None  # None: as in the audit
    # By data set or language, for a file whose repository is elsewhere or says nothing.
    upstream: dict[str, Path] = {}
    licenses: dict[str, str] = {}

    max_open_errors: Count = 0
    max_rows_lost: Share = 0.1
    max_lemmas_lost: Share = 0.05
    max_cells_lost: Share = 0.05
    max_shrinkage: Share = 0
    max_new_errors: Count = 0
    max_flagged_rise: Share = 0
