"""Great Expectations' Data Docs, as pages that stand alone and in which data stays text."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import Any

from markupsafe import Markup, escape
from selectolax.lexbor import LexborHTMLParser

from morphaudit.curation.expectations.suite_file import parse_suite
from morphaudit.curation.expectations.validate import SuiteResult
from morphaudit.reports.html import render
from morphaudit.reports.release.suite_result import in_words

# Great Expectations takes some of a result's texts as HTML or as templates. So the characters that
# matter there pass through it as noncharacters, which Unicode keeps for such uses.
_STAND_INS = {character: chr(0xFDD0 + number) for number, character in enumerate("<>&\"'$")}
_HIDE = str.maketrans(_STAND_INS)
_SHOW = str.maketrans({hidden: str(escape(shown)) for shown, hidden in _STAND_INS.items()})
_RENDERERS = "great_expectations.render.renderer"
_ICONS = {"i.text-success": "✓", "i.text-danger": "✗"}


def validation_page(
    title: str, links: Mapping[str, str], validation: Any, result: SuiteResult | None = None
) -> str:
    """`validation` is None for a suite that could not be run. `links` has addresses by text."""
    return _page(title, links, validation and _validation_document(validation), result)


def suite_page(title: str, links: Mapping[str, str], suite: Any) -> str:
    renderer = import_module(_RENDERERS).ExpectationSuitePageRenderer()
    return _page(title, links, renderer.render(suite), None)


def _validation_document(validation: Any) -> Any:
    from great_expectations.core import RunIdentifier
    from great_expectations.core.expectation_validation_result import (
        ExpectationSuiteValidationResult,
        ExpectationValidationResult,
    )
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

    results = [
        ExpectationValidationResult(
            each["success"], ExpectationConfiguration(**each["expectation_config"]), each["result"]
        )
        for each in (_hidden(each.to_json_dict()) for each in validation.results)
    ]
    hidden = ExpectationSuiteValidationResult(
        validation.success,
        results,
        validation.suite_name,
        statistics=validation.statistics,
        meta={**validation.meta, "run_id": RunIdentifier()},
    )
    return import_module(_RENDERERS).ValidationResultsPageRenderer().render(hidden)


def _hidden(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _hidden(each, name) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_hidden(each) for each in value]
    if isinstance(value, float):
        return float(value)  # the renderer fails on NumPy's floats
    return value.translate(_HIDE) if isinstance(value, str) and key != "operator" else value


@cache
def _view() -> Any:
    return import_module("great_expectations.render.view").DefaultJinjaPageView()


def _page(title: str, links: Mapping[str, str], document: Any, result: SuiteResult | None) -> str:
    if document and result:
        del document.sections[0]  # the overview would count a warning as a failure
    content = _sections(_view().render(document)) if document else ""
    values = {"title": title, "links": links, "content": content, "result": result}
    expected = parse_suite(result.suite) if result and not result.error else []
    return render("release/data_docs.html", **values, expected=expected, in_words=in_words)


def _sections(page: str) -> Markup:
    """A page's content, without the scripts and styles that it loads from the web.

    Its ids and folded details hold random numbers and the time of day.
    """
    tree = LexborHTMLParser(page.encode(errors="backslashreplace"))
    tree.strip_tags(["script", "style", "img", "button"])
    for selector in ('a[data-toggle="collapse"]', "div.collapse"):
        while folded := tree.css_first(selector):
            folded.decompose()
    for link in tree.css(".ge-section a"):
        link.unwrap()
    for selector, sign in _ICONS.items():
        for icon in tree.css(selector):
            icon.insert_child(sign)
    for node in tree.css(".ge-section, .ge-section *"):
        for name in node.attributes.keys() - {"class", "hidden"}:
            del node.attrs[name]
    content = " ".join(section.html or "" for section in tree.css(".ge-section"))
    return Markup(" ".join(content.split()).translate(_SHOW))
