"""Releases that are not made, and leave nothing behind."""

import pytest

from tests.steps.release.small_audits import UNTIDY
from tests.support.project import contents


def test_a_version_is_never_written_over(released):
    before = contents(released.out)
    for version in ("1.0", "v1.0"):
        run = released.release(version)
        assert (run.status, "never written over" in run.err) == (2, True)
    released.out /= "1.0"
    assert "is a release" in released.release("1.1").err
    assert contents(released.out.parent) == before


def test_an_interrupted_release_leaves_nothing(project, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    project.audit()
    monkeypatch.setattr("morphaudit.reports.release.description.citation", interrupt)
    assert project.release().status == 130
    assert not project.out.exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["../1"], "is no version"),
        (["1", "--max-rows-lost", "nan"], "--max-rows-lost"),
        (["1", "--max-rows-lost", "30"], "less than or equal to 1"),
        (["1", "--license", "lat=MIT"], "no data set or language called lat"),
        (["1", "--decisions", "absent.jsonl"], "no such file"),
        (["1", "--previous", "absent"], "holds no release"),
    ],
)
def test_bad_usage_is_named(project, options, message):
    project.audit()
    run = project.release(*options)
    assert (run.status, message in run.err) == (2, True)
    assert not project.out.exists()


def test_lost_decisions_are_not_passed_over(released):
    released.audit(UNTIDY)
    (released.audits / "decisions.jsonl").unlink()
    assert "are gone" in released.release("1.1").err
