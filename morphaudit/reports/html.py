"""Renders self-contained pages. Whatever comes from data is escaped."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from morphaudit import __version__
from morphaudit.reports.paradigm import mark_changes
from morphaudit.reports.wording import counted, percent

_GENERATOR = b'<meta name="generator" content="morphaudit'


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("morphaudit.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"thousands": "{:,}".format, "counted": counted, "percent": percent}
    environment.globals |= {"version": __version__, "mark_changes": mark_changes}
    return environment


def render(template: str, **values: Any) -> str:
    """Renders a template of `templates/`, which extends `page.html`."""
    return _environment().get_template(template).render(values)


def is_our_page(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as page:
        return _GENERATOR in page.read(1024)
