"""Values that a page or a help text lists by hand agree with their declaration."""

import re
from importlib.resources import files

from morphaudit.curation.release.settings import ReleaseSettings
from morphaudit.schema.enums import Category


def test_the_help_gives_each_limits_default(cli):
    shown = " ".join(cli("release", "--help").out.partition("options:")[2].split())
    defaults = re.findall(r"--(max-[a-z-]+) [A-Z]+ [^(]*\(default: ([\d.]+)\)", shown)
    limits = {k: v for k, v in ReleaseSettings().model_dump().items() if k.startswith("max_")}
    assert {name.replace("-", "_"): float(value) for name, value in defaults} == limits


def test_the_report_has_a_row_for_each_category(cli, tmp_path):
    cli("audit", files("morphaudit") / "example/eng.tsv", "--out", tmp_path)
    page = (tmp_path / "eng/report.html").read_text("utf-8")
    table = page.partition("Rows by category")[2].partition("</table>")[0]
    assert table.count("<tr>") == len(Category)
