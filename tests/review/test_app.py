import random
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from itertools import repeat
from unittest.mock import MagicMock

import polars as pl
import pytest
import requests

from morphaudit.review.web.server import listen

SWAPPED = {"dataset": "ron", "pattern": "swapped"}
SUGGESTED = {"pattern": "systems", "title": "Systems agree.", "new_form": "lupuri"}
TYPO = ("lup", "lpui", "N;PL;INDF")


@pytest.fixture
def app(project, serve):
    project.claim(TYPO, "typo", action="replace", new_form="lupi", severity="warning")
    project.claim(None, "line-ends", field="file", category="format", severity="info")
    project.audit(name="ita").audit()
    return serve()


def decide_all(app, verdict, filters=(), **target):
    page = app.get("pattern", **SWAPPED | target, **dict(filters))
    seen = {"count": page["count"], "stamp": page["overview"]["stamp"], "filters": dict(filters)}
    return app.post("decide", **SWAPPED | target, verdict=verdict, **seen)


def test_other_hosts_and_origins_are_refused(app):
    for headers, path, status in [
        ({"Host": "example.org"}, "/", 403),
        ({"Host": "localhost.example.org"}, "/api/queue", 403),
        ({"Origin": "https://example.org"}, "/api/queue", 403),
        ({"Origin": "null"}, "/api/queue", 403),
        ({"Origin": "http://127.0.0.1:1"}, "/api/queue", 403),
        ({"Sec-Fetch-Site": "same-site"}, "/api/queue", 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, "/api/queue.xlsx", 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, "/history", 200),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, "/api/queue", 200),
    ]:
        assert app.session.get(app.url + path, headers=headers).status_code == status


def test_another_origin_decides_nothing(app, project):
    app.session.headers["Origin"] = "https://example.org"
    assert app.post("undo").status_code == 403
    assert not project.decisions.exists()


def test_filters(app):
    for filters, count in [
        ({}, 12),
        ({"language": "ita"}, 6),
        ({"severity": ["warning", "info"]}, 4),
        ({"rule": "typo", "category": "extraction"}, 0),
        ({"cell": "def;N;PL", "status": "open"}, 8),
        ({"q": " ŞCOALĂ"}, 2),
        ({"q": "scoal"}, 2),
        ({"q": "lupi"}, 2),
        ({"q": ".*("}, 0),
    ]:
        assert app.get("queue", **filters)["count"] == count


def test_a_facet_is_counted_under_the_other_facets_only(app):
    facets = app.get("queue", language="ita", rule="typo")["facets"]
    assert [(f["label"], f["count"]) for f in facets["language"]] == [
        ("Italian", 1),
        ("Romanian", 1),
    ]
    assert [f["count"] for f in facets["rule"]] == [4, 1, 1]


def test_a_bad_address_gets_a_message(app):
    for path in [
        "pattern?dataset=ron&pattern=x",
        "pattern?dataset=x",
        "lemma?dataset=ron",
        "queue?page=x",
        "pattern?dataset=ron&pattern=swapped&order=x",
        "patch?dataset=ron",
    ]:
        answer = app.session.get(f"{app.url}/api/{path}")
        assert (answer.status_code, bool(answer.json()["error"])) == (400, True)


def test_a_bad_decision_is_refused_and_not_written(app, project):
    key = app.get("pattern", **SWAPPED)["rows"][0]["key"]
    for values, start in [
        ({"verdict": "maybe"}, "verdict: Input should be 'accept', 'reject' or 'defer'"),
        ({"category": "other"}, "category: Input should be 'format'"),
        ({"verdict": "accept", "reviewer": " "}, "a decision needs the reviewer's name"),
        ({"edit": {"action": "swap"}}, "edit.action: Input should be 'replace'"),
        ({"edit": {"form": "x"}, "verdict": "reject"}, "an edited fix is accepted"),
        ({"edit": {"from": "x"}}, "edit.from: Unexpected"),
        ({"note": "\ud800"}, "note: Input should be a valid string"),
        ({"edit": {"form": "\ud800"}}, "edit.form: Input should be a valid string"),
        ({"filters": {"rule": ["\ud800"]}}, "filters.rule: Input should be a valid string"),
        ({}, "a decision needs a verdict"),
    ]:
        answer = app.post("decide", **SWAPPED, key=key, **values)
        assert (answer.status_code, answer.json()["error"][: len(start)]) == (400, start)
    for body in (b"", b"{", b"[]", b"\xff"):
        headers = {"Content-Type": "application/json"}
        answer = app.session.post(f"{app.url}/api/decide", body, headers=headers)
        assert (answer.status_code, list(answer.json())) == (400, ["error"])
    assert not project.decisions.exists()


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_large_request_is_refused_in_words(app, is_chunked):
    for path, size, status, words in [
        ("decide", 2, 413, "the request is larger than 1 MiB"),
        ("import", 2, 400, "no sheet has a decision column"),
        ("import", 101, 413, "the request is larger than 100 MiB"),
    ]:
        chunks = repeat((b"x" * 1023 + b"\n") * 1024, size)
        answer = app.session.post(
            f"{app.url}/api/{path}", chunks if is_chunked else b"".join(chunks)
        )
        assert (answer.status_code, words in answer.json()["error"]) == (status, True)
        assert answer.headers["Cache-Control"] == "no-store"


def test_an_unfinished_upload_keeps_no_one_waiting(app):
    with closing(HTTPConnection(*app.listener.getsockname(), timeout=30)) as upload:
        upload.putrequest("POST", "/api/import")
        upload.putheader("Content-Length", "2")
        upload.endheaders(b"x")
        assert app.session.get(f"{app.url}/api/queue", timeout=30).ok
        upload.send(b"x")
        assert upload.getresponse().status == 400


def test_requests_that_come_together_are_taken_one_at_a_time(app):
    rows = app.get("pattern", **SWAPPED)["rows"]

    def accept(number):
        key = rows[number % len(rows)]["key"]
        return app.post("decide", **SWAPPED, key=key, verdict="accept", reviewer=str(number)).ok

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(accept, range(16)))
    assert [len(row["remarks"]) for row in app.get("pattern", **SWAPPED)["rows"]] == [4] * 4


def test_there_is_no_telemetry_and_no_page_that_loads_from_elsewhere(project, serve, monkeypatch):
    provider = MagicMock()
    for name in ("trace.get_tracer", "metrics.get_meter"):
        monkeypatch.setattr(f"opentelemetry.{name}_provider", lambda: provider)
    project.audit()
    app = serve()
    app.get("queue")
    for path in ("docs", "redoc", "openapi.json"):
        assert app.session.get(f"{app.url}/{path}").status_code == 404
    assert provider.mock_calls == []


def test_check_imports_nothing_of_the_app(write_rows):
    command = [sys.executable, "-X", "importtime", "-m", "morphaudit", "check", write_rows([TYPO])]
    imported = subprocess.run(command, capture_output=True, text=True).stderr
    assert "polars" in imported
    assert not re.findall(r"fastapi|starlette|uvicorn|morphaudit\.review", imported)


def test_a_finding_about_the_whole_file_is_shown_and_decided(app, project):
    assert decide_all(app, "reject", pattern="line-ends").ok
    assert app.get("pattern", dataset="ron", pattern="line-ends")["rows"][0]["status"] == "rejected"
    assert "line-ends" not in project.audit().findings["pattern"]


def test_a_source_that_marks_the_lemma_does_not_count_against_marking_it(
    project, serve, write_rows
):
    for lemma, fixed in [("ludus", "lūdus"), ("rosa", "rōsa")]:
        row = (lemma, lemma, "N;NOM;SG")
        project.claim(row, "marks", field="lemma", action="replace", new_lemma=fixed)
    source = write_rows([("lūdus", "ludus", "N;NOM;SG"), ("rosa", "rosa", "N;NOM;SG")], "ref.tsv")
    project.audit("--reference", source, name="lat")
    attested = serve().get("pattern", dataset="lat", pattern="marks")["attested"]
    assert attested == {"count": 1, "examples": [{"lemma": "rosa", "form": "rosa"}]}


def test_rows_picked_by_their_verdict_are_overruled(app, project):
    project.decide("defer", lemma="casă")
    decide_all(app, "accept")
    assert len(project.audit().relabelled) == 3
    decide_all(app, "accept", {"status": ["deferred"]})
    assert len(project.audit().relabelled) == 4


def test_a_second_reviewer_accepts_the_fix_as_edited(app, project):
    row = {"dataset": "ron", "pattern": "typo"}
    row["key"] = app.get("pattern", **row)["rows"][0]["key"]
    app.post("decide", **row, edit={"form": "lupii"})
    app.post("decide", **row, verdict="accept", reviewer="Bo")
    assert ("lup", "lupii", "N;PL;INDF") in project.audit().corrected


def test_suggestions_join_the_queue_and_apply_once_accepted(app, project):
    suggestion = project.findings.filter(pattern="typo").with_columns(
        line=99, **{name: pl.lit(text) for name, text in SUGGESTED.items()}
    )
    suggestion.write_ndjson(project.folder / "suggestions.jsonl")
    assert app.get("pattern", dataset="ron", pattern="systems")["rows"][0]["line"] == 17
    assert TYPO in project.audit("--apply", "none").corrected
    decide_all(app, "accept", pattern="systems")
    assert ("lup", "lupuri", "N;PL;INDF") in project.audit().corrected


def test_the_running_app_agrees_with_a_fresh_audit_after_any_steps(app, project):
    draw = random.Random(7)
    findings = [
        {name: row[name] for name in ("dataset", "pattern", "key")}
        for pattern in ("swapped", "typo")
        for row in app.get("pattern", dataset="ron", pattern=pattern)["rows"]
    ]
    own = app.get("lemma", dataset="ron", lemma="lup")["before"]["rows"][0]["cells"][0][0]["row"]
    for step in range(45):
        who = {"reviewer": draw.choice(["Ana", "Bo"])}
        verdict, edit = draw.choice(["accept", "reject", "defer"]), {"form": draw.choice("xy")}
        action, body = draw.choice(
            [
                ("decide", draw.choice(findings) | {"verdict": verdict}),
                ("decide", draw.choice(findings) | {"edit": edit}),
                ("correct", {"dataset": "ron", "row": own, "edit": edit}),
                ("undo", {"direction": draw.choice(["undo", "undo", "redo"])}),
            ]
        )
        assert app.post(action, **body, **who).ok or action == "undo"
        if step % 15 == 14:
            shown = app.get("queue", language="ron")["facets"]["status"]
            groups = app.get("agreement")["groups"]
            review = project.audit().review
            assert all(review[each["value"]] == each["count"] for each in shown)
            assert [group["verdict"] for group in groups] == [
                *filter(None, [review["agreement"]["verdict"]])
            ]


def test_a_killed_server_has_lost_nothing_and_ctrl_c_stops_one_quietly(project):
    command = [sys.executable, "-m", "morphaudit", "review", project.audit().out, "--no-browser"]
    session = requests.Session()
    session.trust_env = False
    for stop, accepted in [(signal.SIGKILL, 0), (signal.SIGINT, 4)]:
        with subprocess.Popen(
            [*command, "--port", "0"], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        ) as server:
            try:
                url = server.stdout.readline().split()[-1]
                assert url.startswith("http://127.0.0.1:")
                overview = session.get(f"{url}api/queue").json()["overview"]
                assert overview["progress"]["accepted"] == accepted
                seen = {"count": 4, "stamp": overview["stamp"], "reviewer": overview["reviewer"]}
                assert session.post(
                    f"{url}api/decide", json=SWAPPED | seen | {"verdict": "accept"}
                ).ok
            finally:
                server.send_signal(stop)
            assert server.stderr.read() == ""
    assert server.returncode == 0


def test_a_busy_port_and_a_folder_without_an_audit_are_named(project, cli, tmp_path):
    with listen(0) as taken:
        run = project.audit().command("--port", taken.getsockname()[1], "--no-browser")
    assert (run.status, "can't be used" in run.err) == (2, True)
    run = cli("review", project.folder / "state")
    assert (run.status, "holds no audit" in run.err) == (2, True)


def test_decisions_that_were_fixed_upstream_do_not_hide_a_lost_one(project, tmp_path):
    for number in range(21):
        project.add_noun(f"{'b' * number}ură")
    project.audit().decide("accept")
    project.rows, project.claims = project.audit().corrected, []
    release = ("release", project.out, "--out", tmp_path / "releases", "--version")
    project.audit()
    assert "not settled" not in project.cli(*release, "1").out

    project.rows = [row for row in project.rows if row[0] != "b" * 20 + "ură"]
    listed = project.audit().command("--status").out.splitlines()
    assert (listed[1], len(listed)) == ("Stale decisions: 25", 24)
    assert listed[2].endswith("row gone") and listed[-1] == "  and 4 more that were fixed upstream"
    assert project.review["stale_examples"][0]["reason"] == "row gone"
    said = project.cli(*release, "2", "--max-shrinkage", "1").out
    assert "not settled: 1 stale, 24 stale because fixed upstream." in said


def test_status_lists_progress_agreement_and_stale_decisions(project):
    project.audit().decide("accept")
    project.decide("reject", lemma="masă", by="Bo")
    project.rows = [row for row in project.rows if row[0] != "casă"]
    assert project.audit().command("--status").out.splitlines() == [
        "3 findings: 0 open, 0 new, 1 disputed, 0 deferred, 2 accepted, 0 rejected",
        "Agreement, Romanian, on 1 finding",
        "  verdicts: raw 0%, alpha 0.000",
        "  categories: raw 0%, alpha 0.000",
        "Stale decisions: 1",
        "  ron\tcasă\tcasa\tN;PL;DEF\taccepted\tAna\trow gone",
    ]
