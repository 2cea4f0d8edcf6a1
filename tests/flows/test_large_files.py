"""A scheduled audit, where Git LFS fails for one file."""

import pytest

pytestmark = [pytest.mark.xdist_group("prefect"), pytest.mark.usefixtures("prefect")]

ROWS = "lup\tlupi\tN;PL\nlup\tlup\tN;SG\n"


def test_the_other_files_are_audited_and_the_next_run_gets_it(upstream, cli, settings, tmp_path):
    upstream.commit("ces", {"ces": ROWS, "ces.1": upstream.large_file(ROWS.encode())})
    upstream.commit("ron", {"ron": ROWS})
    stored, upstream.store.files = upstream.store.files, {}
    config = settings(datasets="all", sample=0)

    def audited():
        return {path.parent.name for path in tmp_path.glob("out/*/corrected.tsv")}

    first = cli("flow", "run", config)
    assert "ces.1" in first.out + first.err and audited() == {"ces", "ron"}
    upstream.store.files |= stored
    assert cli("flow", "run", config).status == 0
    assert audited() == {"ces", "ces.1", "ron"}
