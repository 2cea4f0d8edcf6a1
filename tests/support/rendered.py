"""Writes small pages in the markup that Wiktionary renders."""

import json
import re

from morphaudit.schema.profile import load_profile
from morphaudit.sources.wiktionary.page import Page, PageReader
from morphaudit.sources.wiktionary.reading import ReadingBuilder


def table(text, code="la", attributes='class="inflection-table"'):
    """A row a line, `|` between cells; `#` begins a header, `c2` and `r2` span, `{form}`."""
    rows = []
    for line in text.strip().splitlines():
        cells = []
        for cell in line.split("|"):
            header, across, down, body = re.match(
                r"\s*(#?)(?:c(\d+))?(?:r(\d+))?(.*)", cell
            ).groups()
            tag = "th" if header else "td"
            spans = f' colspan="{across}"' * bool(across) + f' rowspan="{down}"' * bool(down)
            body = re.sub(r"\{([^{}]*)\}", rf'<span lang="{code}">\1</span>', body)
            cells.append(f"<{tag}{spans}>{body}\n</{tag}>")
        rows.append(f"<tr>{''.join(cells)}</tr>")
    return f"<table {attributes}>{''.join(rows)}</table>"


def entry(pos, headword, body="", code="la", line=""):
    head = f'<p><strong class="Latn headword" lang="{code}">{headword}</strong> {line}</p>'
    return f"<h3>{pos}</h3>{head}<ol><li>a sense</li></ol><h4>Inflection</h4>{body}"


def latin_noun(stem):
    forms = f"""
        # | #singular | #plural
        #nominative | {{{stem}a}} | {{{stem}ae}}
        #ablative | {{{stem}ā}} | {{{stem}īs}}"""
    return "<h2>Latin</h2>" + entry("Noun", f"{stem}a", table(forms))


def record(title, html, **more):
    return json.dumps({"name": title, **more, "article_body": {"html": html}}) + "\n"


def read_page(html, iso="lat", title="page"):
    builder = ReadingBuilder()
    PageReader(load_profile(iso)).read(Page(title, html), builder)
    return builder.finish()


def reading(text, iso="lat", pos="Noun", lemma="lemma", after=""):
    profile = load_profile(iso)
    body = text if text.startswith("<") else table(text, profile.code)
    return read_page(
        f"<h2>{profile.name}</h2>{entry(pos, lemma, body + after, profile.code)}", iso, lemma
    )


def cells(*args, **kwargs):
    rows = reading(*args, **kwargs).attestations.select("form", "features", "qualifier").rows()
    return {f"{form} {tags}" + (f" [{note}]" if note else "") for form, tags, note in rows}


def listed(text):
    return {" ".join(item.split()) for item in text.split("|")}
