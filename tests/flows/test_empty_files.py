"""A scheduled audit of repositories that hold empty files."""

import pytest

pytestmark = [pytest.mark.xdist_group("prefect"), pytest.mark.usefixtures("prefect")]

ROWS = "lup\tlupi\tN;PL\nlup\tlup\tN;SG\n"


def test_empty_files_fail_no_run(upstream, cli, settings, runs):
    upstream.commit("hbs", {"hbs": ROWS, "hbs.4": "", "hbs.5": "\n"})
    upstream.commit("ces", {"ces": ""})
    upstream.commit("ron", {"ron": ROWS})
    run = cli("flow", "run", settings(datasets="all", sample=0))
    assert run.status == 0, run.err
    assert list(runs()[0]["datasets"]) == ["hbs", "ron"]
