from pathlib import Path

import pytest

from morphaudit.curation.diff.new_rows import new_lines
from morphaudit.sources.unimorph.read import parse_dataset

A, B = "lup\tlupi\tN;PL", "pom\tpomi\tN;PL"


def rows(*lines):
    return parse_dataset("\n".join(lines).encode(), Path("ron"), "ron", "ron").rows


@pytest.mark.parametrize(
    ("lines", "new"),
    [
        ([B, "", A], []),
        ([A, B, A], [3]),
        ([A, "pom\tpomi\tN;SG"], [2]),
        ([A, f"{B}\ta remark"], [2]),
        ([A, B, "pom"], [3]),
        (["lup\tlupi\tPL;N", A, B], [1, 2]),
    ],
)
def test_a_row_is_new_by_its_content_and_not_by_its_place(lines, new):
    now = rows(*lines)
    assert sorted(new_lines(now["line"], now, rows(A, B))) == new
