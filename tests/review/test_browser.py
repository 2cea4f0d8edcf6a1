"""The app as a reviewer uses it, in Chromium."""

import io
import json
import re
import subprocess
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

pytestmark = pytest.mark.xdist_group("browser")
expect.set_options(timeout=20_000)

SWAPPED = "Singular definite forms are labelled plural."
PATTERN = "/pattern?dataset=ron&pattern=swapped&order=file"
TYPO = ("lup", "lpui", "N;PL;INDF")
ALL = ["casă", "masă", "școală", "țară"]


@pytest.fixture
def visit(project, serve, browser):
    """Audits the project, and opens a path of the app in a new tab."""
    project.claim(TYPO, "typo", action="replace", new_form="lupi", category="wiktionary")
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    apps, faults = [], []

    def open_tab(path="/"):
        if not apps:
            project.audit(*project.options)
            apps.append(serve())
        page = context.new_page()
        page.app = apps[0]
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith(apps[0].url) or faults.append(r.url))
        page.goto(apps[0].url + path)
        return idle(page)

    project.options = []
    yield open_tab
    context.close()
    assert faults == []


def idle(page):
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return idle(page)


def statuses(page):
    return page.locator(".findings .verdict > .badge:first-child").all_inner_texts()


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).first.click()
    return started.value.path().read_bytes()


def test_the_queue_is_resolved_from_the_keyboard_with_an_exception(project, visit):
    page = visit()
    expect(page.locator(".queue .cause > a")).to_have_text([SWAPPED, "A case of typo."])
    press(page, "Enter", "j", "r")
    refused = page.locator("tr", has_text="rejected").locator("th").inner_text()
    press(page, "Shift+A")
    expect(page.get_by_role("heading", level=1)).to_have_text("A case of typo.")
    expect(page.get_by_role("status")).to_contain_text(
        "3 rows, and kept 1 exception of yours. Saved"
    )
    expect(page.locator("#progress")).to_contain_text("4 of 5 resolved")
    press(page, "Shift+D")
    expect(page.locator(".queue .states")).to_have_text(["3 accepted 1 rejected", "deferred"])
    assert project.audit().relabelled == [lemma for lemma in ALL if lemma != refused]
    assert TYPO in project.corrected


def test_quick_keys_each_decide_their_own_row_and_undo_goes_back(visit):
    page = press(visit(PATTERN), "j", "a", "r", "d", "a")
    assert statuses(page) == ["accepted", "rejected", "deferred", "accepted"]
    assert statuses(press(page, "u", "u")) == ["accepted", "rejected", "open", "open"]
    assert statuses(press(page, "Shift+U")) == ["accepted", "rejected", "deferred", "open"]
    page.get_by_role("link", name="History").click()
    page.get_by_role("row").last.get_by_role("button", name="Undo").click()
    idle(page).go_back()
    expect(page.locator(".findings .verdict .badge").first).to_have_text("open")


def test_undoing_a_pattern_returns_to_it(visit):
    page = press(visit(PATTERN), "Shift+R", "u")
    expect(page.get_by_role("heading", level=1)).to_have_text(SWAPPED)
    assert statuses(page) == ["open"] * 4


def test_a_pattern_shows_evidence_paradigms_and_sources(project, visit, write_rows):
    right = [(*row[:2], "N;SG;DEF") for row, _ in project.claims[:3]] + [project.claims[3][0]]
    project.options = ["--reference", write_rows(right, "grammar.tsv")]
    page = visit(PATTERN + "&q=casa")
    expect(page.locator(".for")).to_contain_text("4 of 4 in the singular")
    expect(page.locator(".against")).to_contain_text("One lemma has no page")
    expect(page.locator(".against")).to_contain_text("4 other rows in N;PL;DEF")
    expect(page.locator(".against")).to_contain_text("1 row just as the data does: școala")
    table = page.get_by_role("table", name="The paradigm of casă")
    expect(table.locator(".version")).to_have_text(["Before", "After", "grammar.tsv"])
    expect(table.locator("tr:has(th:text-is('DEF')) td")).to_have_text(
        ["", "casa (flagged)casele", "casa (corrected)", "casele", "casa", ""]
    )
    link = page.locator(".sample").get_by_role("link", name="Wiktionary")
    expect(link).to_have_attribute("href", "https://en.wiktionary.org/wiki/cas%C4%83#Romanian")


def test_a_fix_is_edited_with_a_category_and_a_note(project, visit):
    page = press(visit("/pattern?dataset=ron&pattern=typo"), "j", "e")
    page.keyboard.type("lpui")
    press(page, "Enter")
    expect(page.get_by_role("dialog")).to_contain_text("leaves the row as it is")
    page.get_by_label("Form", exact=True).fill("lupii")
    press(page, "Enter")
    press(page, "c").keyboard.type("ex")
    press(page, "Enter")
    press(page, "n").keyboard.type("a definite plural")
    press(page, "Enter")
    expect(page.locator(".verdict")).to_contain_text("Ana accepted as lupii")
    expect(page.locator(".verdict")).to_contain_text("a definite plural")
    assert ("lup", "lupii", "N;PL;INDF") in project.audit().corrected
    assert project.findings.filter(pattern="typo")["category"].item() == "extraction"


def test_a_whole_patterns_fix_is_edited(project, visit):
    page = press(visit(PATTERN), "Shift+E")
    page.keyboard.type("N;VOC;SG")
    press(page, "Enter")
    assert [row[2] for row in project.audit().corrected].count("N;VOC;SG") == 4


def test_filters_and_search_live_in_the_url_and_narrow_a_decision(project, visit):
    page = visit()
    page.get_by_role("complementary").get_by_role("link", name="wiktionary").click()
    expect(page.locator(".queue li")).to_have_count(1)
    expect(visit(page.url.removeprefix(page.app.url)).locator(".queue")).to_contain_text("typo")
    page.go_back()
    press(page, "/").keyboard.type("ASA")
    expect(page.locator(".size b")).to_have_text(["2"])
    expect(page).to_have_url(re.compile("q=ASA"))
    page.get_by_role("link", name=SWAPPED).click()
    page.get_by_role("button", name="Accept 2 of 4 rows").click()
    expect(page.get_by_role("status")).to_contain_text("Accepted 2 rows")
    assert project.audit().relabelled == ["casă", "masă"]
    assert project.review["new"] == 0


def test_any_row_is_corrected_dropped_or_given_a_variant(project, visit):
    page = visit()
    press(page, "/").keyboard.type("tarele")
    press(press(page, "Enter"), "Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("țară")
    for form, action, new in [
        ("țare:", "replace", "țări"),
        ("țarele", "add", "țările"),
        ("țară", "drop", None),
    ]:
        page.get_by_role("button", name=re.compile(f"^{form.replace(':', ' ?:')}")).click()
        page.get_by_role("dialog").get_by_label("Fix").select_option(action)
        if new:
            page.get_by_label("Form", exact=True).fill(new)
        page.get_by_role("button", name="Save").click()
        idle(page)
    forms = [form for lemma, form, _ in project.audit().corrected if lemma == "țară"]
    assert forms == ["țări", "țara", "țarele", "țările"]
    press(page, "u")
    assert ("țară", "țară", "N;SG;INDF") in project.audit().corrected


def test_two_tabs_lose_nothing_and_show_a_dispute(project, visit):
    ana, bo = visit(PATTERN), visit(PATTERN)
    bo.get_by_label("Reviewer").fill("Bo")
    bo.get_by_role("heading", level=1).click()
    press(idle(bo), "j", "r", "a", "r")
    press(ana, "j", "a", "a", "r")
    expect(bo.locator(".verdict").first).to_contain_text("disputed")
    expect(bo.locator(".verdict").first).to_contain_text("Bo rejectedAna accepted")
    ana.get_by_role("link", name="Agreement").click()
    expect(ana.get_by_role("row", name="Romanian").locator("td")).to_have_text(
        ["3", "0.667", "0.444", "0.667", "0.444"]
    )
    assert project.audit().relabelled == ["masă"]


def test_a_new_audit_brings_new_rows_and_stale_decisions_and_nothing_is_taken_unseen(
    project, visit
):
    page = press(visit("/?rule=cell-label"), "a")
    project.rows = [row for row in project.rows if row[0] != "casă"]
    project.add_noun("vacă")
    project.audit()
    press(page, "a")
    expect(page.get_by_role("alert").first).to_contain_text("have changed")
    expect(page.locator(".queue .states")).to_have_text("3 accepted 1 new")
    page.get_by_role("link", name="Stale (1)").click()
    expect(page.get_by_role("row").last).to_contain_text(re.compile("casa.*row gone"))
    assert "vacă" not in project.audit().relabelled


def test_nothing_is_confirmed_that_the_server_did_not_save(visit):
    page = visit(PATTERN)
    page.app.stop()
    press(page, "j", "a")
    expect(page.locator("#failed")).to_contain_text("nothing is being saved")
    expect(page.get_by_role("status")).to_be_empty()
    assert statuses(page) == ["open"] * 4


def test_a_workbook_goes_out_and_comes_back(project, visit, tmp_path):
    page = visit("/share?rule=cell-label")
    book = load_workbook(io.BytesIO(download(page, "Download 4 findings")))
    book["Patterns"]["E2"] = "accept"
    book.save(tmp_path / "filled.xlsx")
    page.get_by_label("Filled-in workbook").set_input_files(tmp_path / "filled.xlsx")
    page.get_by_label("Filled in by").fill("Bo")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("status")).to_contain_text("Imported decisions on 4 findings")
    assert project.audit().relabelled == ALL
    assert project.review["reviewers"] == ["Bo"]


def test_accepted_patterns_go_upstream(project, visit):
    page = press(visit(), "a", "a")
    page.get_by_role("link", name="take the patches").click()
    subprocess.run(
        ["git", "apply"], input=download(page, "Patch"), cwd=project.input.parent, check=True
    )
    assert project.input.read_text("utf-8").count("N;SG;DEF") == 4
    page.get_by_role("button", name="Copy issue text").first.click()
    assert (
        idle(page).evaluate("navigator.clipboard.readText()").startswith(f"# Romanian: {SWAPPED}")
    )
    assert b"wiki/lup#Romanian" in download(page, "pages to correct")
    assert "ron/all.patch" in ZipFile(io.BytesIO(download(page, "Download all"))).namelist()


def test_data_is_shown_as_text_in_every_view(project, visit):
    markup = '<img src=x onerror="alert(1)">&amp;/#?'
    said = dict.fromkeys(("title", "evidence", "support", "new_form"), f"<b>{markup}")
    project.claim((markup, markup, markup), "markup", action="replace", **said)
    page = visit("/pattern?dataset=ron&pattern=markup")
    press(page, "j", "n").keyboard.type(markup)
    press(press(page, "Enter"), "a", "Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(markup)
    for view in ("Queue", "History", "Export"):
        page.get_by_role("navigation", name="Views").get_by_role("link", name=view).click()
        expect(idle(page).locator("main")).to_contain_text(markup)
        expect(page.locator("img")).to_have_count(0)
    assert json.loads(project.decisions.read_text("utf-8").splitlines()[0])["note"] == markup


def test_right_to_left_forms_keep_old_before_new_and_dark_mode_is_dark(project, visit):
    project.claim(("ספר", "ספרימ", "N;PL"), "final", action="replace", new_form="ספרים")
    page = visit("/pattern?dataset=ron&pattern=final")
    old, new = page.locator("td.form bdi").all()
    assert old.evaluate("word => getComputedStyle(word).direction") == "rtl"
    assert old.bounding_box()["x"] < new.bounding_box()["x"]
    assert "ספרימ becomes ספרים" in page.locator("td.form").aria_snapshot()
    paper = "getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]"
    assert int(page.evaluate(paper)) > 200
    page.emulate_media(color_scheme="dark")
    assert int(page.evaluate(paper)) < 50


@pytest.mark.parametrize("path", [PATTERN, "/lemma?dataset=ron&lemma=lup"])
def test_a_screen_reader_finds_a_name_for_every_control(visit, path):
    page = visit(path)
    tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    roles = {"button", "link", "textbox", "searchbox", "table", "image", "heading", "navigation"}
    named = [node["name"]["value"] for node in tree if node.get("role", {}).get("value") in roles]
    assert len(named) > 10
    assert all(name.strip() for name in named)
    expect(page.get_by_role("heading", level=1)).to_have_count(1)
