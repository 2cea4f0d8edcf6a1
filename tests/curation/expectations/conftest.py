import pytest

from morphaudit.curation.expectations.engine import Engine


@pytest.fixture(scope="package")
def engine():
    return Engine()
