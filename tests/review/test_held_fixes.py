"""The app shows what the next audit will do with the fixes that the safeguards watch."""

import pytest

CELLS = ("NOM", "ACC", "DAT")


@pytest.fixture(params=[0, 20_000], ids=["many fixes", "few fixes"])
def chain(project, monkeypatch, request):
    """Each form of `lup` safely moves on by one cell, and a fourth form may stand in the way."""
    monkeypatch.setattr("morphaudit.review.reviewed_dataset._QUICKLY_SAFEGUARDED", request.param)
    for old, new in zip(CELLS, (*CELLS[1:], "GEN"), strict=True):
        fix = {"action": "replace", "field": "features", "new_features": f"N;{new}", "safe": True}
        project.claim(("lup", f"lup{old.lower()}", f"N;{old}"), "shift", **fix)
    return project


def shown(app):
    view = app.get("pattern", dataset="ron", pattern="shift", order="file")
    return view, [row for row in view["rows"] if row["status"] != "rejected"]


def applied(app, project):
    """Which fixes are made, where the app and a new audit agree on all that they say."""
    view, rows = shown(app)
    said = ("applied", "severity", "evidence")
    audited = project.audit().findings.filter(pattern="shift")
    assert [tuple(row[name] for name in said) for row in rows] == audited.select(said).rows()
    assert view["automatic"] == audited.filter("applied", status="open").height
    severities = {each["value"] for each in view["facets"]["severity"]}
    assert severities >= set(audited["severity"])
    return audited["applied"].to_list()


@pytest.mark.parametrize(("verdict", "left"), [("reject", 2), ("defer", 3)])
def test_a_verdict_on_one_move_holds_back_those_behind_it(chain, serve, verdict, left):
    chain.audit()
    app = serve()
    last = shown(app)[1][-1]
    assert app.post("decide", dataset="ron", pattern="shift", key=last["key"], verdict=verdict).ok
    assert applied(app, chain) == [False] * left
    assert applied(app, chain) == [False] * left  # the app has now opened the new audit
    assert app.post("undo").ok
    assert applied(app, chain) == [True] * 3


def test_removing_the_form_in_the_way_frees_the_moves(chain, serve):
    chain.claim(("lup", "genitive", "N;GEN"), "header", action="drop")
    chain.audit()
    app = serve()
    assert applied(app, chain) == [False] * 3
    (row,) = app.get("pattern", dataset="ron", pattern="header")["rows"]
    assert app.post("decide", dataset="ron", pattern="header", key=row["key"], verdict="accept").ok
    assert applied(app, chain) == [True] * 3
