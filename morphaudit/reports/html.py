"""Renders self-contained pages. Whatever comes from data is escaped."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from morphaudit import __version__
from morphaudit.reports.paradigm_table import mark_changes
from morphaudit.reports.review_state import review_state
from morphaudit.reports.wording import counted, percent

_GENERATOR = b'<meta name="generator" content="morphaudit'
_RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_RIGHT_TO_LEFT_RUN = re.compile(f"({_RIGHT_TO_LEFT}+(?:[ \u200c-]+{_RIGHT_TO_LEFT}+)*)")


def isolated(sentence: str) -> Markup:
    """A sentence whose right-to-left words can't reorder the numbers and commas around them."""
    pieces = enumerate(_RIGHT_TO_LEFT_RUN.split(sentence))
    return Markup().join(Markup("<bdi>%s</bdi>") % text if at % 2 else text for at, text in pieces)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("morphaudit", "reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"thousands": "{:,}".format, "counted": counted, "percent": percent}
    environment.filters |= {"isolated": isolated, "review_state": review_state}
    environment.globals |= {"version": __version__, "mark_changes": mark_changes}
    return environment


def render(template: str, **values: Any) -> str:
    """Renders a template, such as `diff/report.html`, which extends `page/base.html`."""
    return _environment().get_template(template).render(values)


def is_our_page(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as page:
        return _GENERATOR in page.read(1024)
