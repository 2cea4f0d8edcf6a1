"""The gate's verdict in sentences, and its Data Docs as pages that stand alone."""

import math
from collections.abc import Mapping
from pathlib import Path

from markupsafe import Markup
from selectolax.lexbor import LexborHTMLParser

from morphaudit.curation.release.gate import CONDITIONS, WITHDRAWN, Breach
from morphaudit.curation.release.settings import ReleaseSettings
from morphaudit.reports.html import render
from morphaudit.reports.wording import percent

_PAGES = {
    "validations": ("validation.html", "Validation result"),
    "expectations": ("suite.html", "Expectation suite"),
}


def amount(figure: str, value: float) -> str:
    return percent(value) if "share" in CONDITIONS[figure].meaning else f"{value:,.0f}"


def explain(breach: Breach, figures: Mapping[str, Mapping[str, float]], detail: str = "") -> str:
    """What is wrong and what to do about it."""
    if breach.dataset is None:
        return f"The gate found no figures to judge ({breach.figure}). Run the audit again."
    condition = CONDITIONS[breach.figure]
    if math.isnan(breach.value):
        return f"{breach.dataset}: the {condition.meaning} could not be measured. Audit it again."
    value, limit = (amount(breach.figure, each) for each in (breach.value, breach.limit))
    fault = f"{condition.meaning}: {value}{detail and f' ({detail})'}, and the limit is {limit}"
    remedy = condition.remedy
    if figures[breach.dataset] == WITHDRAWN:
        fault, remedy = "it is in the previous release and not in this one", "Audit it too"
    elif breach.figure == "is_empty":
        fault = "no row is left"
    if condition.setting:
        remedy += f", or raise --{condition.setting.replace('_', '-')}"
    return f"{breach.dataset}: {fault}. {remedy}."


def write_data_docs(
    site: Path, folder: Path, figures: Mapping[str, Mapping[str, float]], settings: ReleaseSettings
) -> None:
    """Great Expectations' pages, without the scripts and styles that they load from the web."""
    folder.mkdir()
    pages = {}
    for part, (name, title) in _PAGES.items():
        (built,) = (site / part).rglob("*.html")
        content = _sections(built.read_text("utf-8"))
        pages[name] = render("release/data_docs.html", title=title, content=content)
    pages["index.html"] = render(
        "release/gate.html",
        figures=figures,
        conditions=CONDITIONS,
        settings=settings,
        amount=amount,
    )
    for name, page in pages.items():
        (folder / name).write_bytes(page.encode())


def _sections(page: str) -> Markup:
    """A page's content. Its ids and folded details hold random numbers and the time of day."""
    tree = LexborHTMLParser(page)
    tree.strip_tags(["script", "style", "img", "button"])
    for selector in ('a[data-toggle="collapse"]', "div.collapse"):
        while folded := tree.css_first(selector):
            folded.decompose()
    for link in tree.css(".ge-section a"):
        link.unwrap()
    for icon in tree.css("i.text-success"):
        icon.replace_with("✓")
    for node in tree.css(".ge-section, .ge-section *"):
        for name in node.attributes.keys() - {"class", "hidden"}:
            del node.attrs[name]
    content = " ".join(section.html or "" for section in tree.css(".ge-section"))
    return Markup(" ".join(content.split()))
