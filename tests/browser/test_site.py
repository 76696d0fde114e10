"""The web edition, opened from disk with no kernel."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from mlnotes.course.copies import Folder
from tools.chapters import CHAPTERS

pytestmark = pytest.mark.slow

CUT_OFF = """selector => [...document.querySelectorAll(selector)]
    .filter(each => each.checkVisibility() && each.getBoundingClientRect().right > innerWidth)
    .map(each => each.parentElement.textContent)"""


def test_the_site_is_small_and_has_the_reference(site):
    files = set(site.rglob("*")) - set(site.glob("_static/python/**/*"))  # Python loads only for an exercise
    assert sum(file.stat().st_size for file in files if file.is_file()) < 60e6
    assert 'id="mlnotes.elastic_net"' in (site / "api.html").read_text(encoding="utf-8")


def test_every_page_renders_on_a_phone_from_its_own_files(page, site):
    requests, failures = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("requestfailed", lambda request: failures.append(request.url))
    page.on("pageerror", lambda error: failures.append(error))
    page.set_viewport_size({"width": 390, "height": 740})
    for chapter in CHAPTERS:
        page.goto((site / f"notebooks/{chapter}.html").as_uri(), wait_until="networkidle")
        page.evaluate("async () => { await window.MathJax?.startup?.promise }")
        assert page.locator(".math:not(:has(mjx-container)), mjx-merror").count() == 0, chapter
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, chapter
        assert page.locator("article [tabindex]:not([role=slider], [tabindex='-1'])").count() == 0, chapter
        assert page.evaluate(CUT_OFF, "article span.math:not(table *) mjx-math, .mlnotes-rows *") == [], chapter
        assert page.locator("article a[download]").first.get_attribute("href") == f"{chapter}.ipynb"
        assert page.evaluate(CUT_OFF, "mjx-container[display] > mjx-math > *") == [], chapter
        prose = page.locator("article p:not(:has(code))").all_inner_texts()
        assert not [text for text in prose if re.search(r"\$.*\$|\*\*", text)], chapter
        assert page.locator("details[open]").count() == page.get_by_text("Speaker notes").count() == 0
    assert not failures
    assert all(url.startswith((site.as_uri(), "data:")) for url in requests)
    assert not [url for url in requests if re.search(r"/figures/.*\.js", url)]  # frames wait to be asked for


def test_play_reset_and_presets_work(page, site):
    page.goto((site / "notebooks/01_scalar_descent.html").as_uri())
    explorers = page.locator(".wide .mlnotes-explorer")
    for name in ("steep", "Play|Pause"):
        explorer = explorers.filter(has=page.get_by_role("button", name=re.compile(name))).first
        readout = explorer.get_by_role("status")
        start = readout.text_content()
        explorer.get_by_role("button", name=re.compile(name)).click()
        expect(readout).not_to_have_text(start)
        explorer.get_by_role("button", name="Reset").click()
        expect(readout).to_have_text(start)


def test_sliders_and_questions_work(page, site):
    page.goto((site / "notebooks/07_lasso.html").as_uri())
    page.locator(".mlnotes-explorer").first.wait_for()
    figures = page.locator(".wide[data-frames]:has(input)").all()
    assert len(figures) >= 2
    for figure in figures:
        slider, caption, ends = figure.locator("input").first, figure.get_by_role("status"), []
        for key in ("End", "Home"):
            sentence = caption.text_content()
            slider.press(key)
            expect(caption).not_to_have_text(sentence)
            ends.append(figure.get_by_role("img").screenshot())
        assert ends[0] != ends[1]
    option = page.locator(".mlnotes-option").first
    expect(option.locator("div").first).to_be_hidden()
    option.locator("summary").click()
    expect(option.get_by_text(re.compile("^(Right|Not this one)"))).to_be_visible()


def test_on_a_wide_screen_tab_stops_only_at_links_and_controls(page, site):
    page.goto((site / "notebooks/04_least_squares.html").as_uri(), wait_until="networkidle")
    page.locator("article a[download]").first.focus()
    stops = set()
    while stop := page.evaluate("document.querySelector('article :focus')?.tagName"):
        stops.add(stop)
        page.keyboard.press("Tab")
    assert {"A", "INPUT", "SUMMARY"} <= stops <= {"A", "INPUT", "SUMMARY", "BUTTON", "TEXTAREA", "PRE"}  # code scrolls


def test_each_download_is_the_students_copy(site, tmp_path):
    for copy in Folder(tmp_path).add([chapter[:2] for chapter in CHAPTERS]):
        assert (site / "notebooks" / copy.name).read_bytes() == copy.read_bytes()


def test_the_front_pages_line_can_be_dragged_on_a_phone(page, site):
    page.set_viewport_size({"width": 390, "height": 740})
    page.goto((site / "index.html").as_uri())
    end, readout = page.get_by_role("slider", name="right end"), page.locator(".narrow").get_by_role("status")
    seen = [readout.text_content()]
    end.hover()
    page.mouse.down()
    page.mouse.move(360, end.bounding_box()["y"] - 40)
    page.mouse.up()
    for key in ("ArrowDown", "ArrowDown", "Tab"):
        expect(readout).not_to_have_text(seen[-1])
        seen.append(readout.text_content())
        end.press(key)
    slopes = [float(re.search(r"m = ([\d.]+)", text)[1]) for text in seen]
    assert slopes[1] > slopes[2] > slopes[3] > slopes[0]


def test_a_finger_can_step_to_a_quoted_value(page, site):
    with page.context.browser.new_context(viewport={"width": 390, "height": 740}, has_touch=True) as context:
        phone = context.new_page()
        phone.route("**/mathjax/**", lambda route: route.fulfill(body=""))
        phone.goto((site / "notebooks/09_logistic_regression.html").as_uri())
        explorer = phone.locator(".narrow .mlnotes-explorer", has=phone.get_by_role("button", name="Lower epoch"))
        for button, epoch in (("Lower", 199), ("Raise", 200), ("Raise", 200)):
            explorer.get_by_role("button", name=f"{button} epoch").tap()
            expect(explorer.get_by_role("status")).to_contain_text(f"Epoch {epoch}:")


def test_sliders_stay_above_a_tall_picture_as_it_scrolls(page, site):
    page.set_viewport_size({"width": 390, "height": 600})
    page.goto((site / "notebooks/03_weights_and_bias.html").as_uri(), wait_until="networkidle")
    explorer = page.locator(".narrow .mlnotes-explorer").first
    explorer.evaluate("each => each.scrollIntoView({block: 'end', behavior: 'instant'})")
    header, controls = (page.locator(".mobile-header").bounding_box(), explorer.locator("> *").first.bounding_box())
    assert explorer.bounding_box()["y"] < 0
    assert controls["y"] == pytest.approx(header["height"], abs=1) and controls["height"] < 100


def test_a_printed_chapter_has_its_derivations_and_no_controls_or_answers(page, site):
    page.set_viewport_size({"width": 670, "height": 1000})  # A4, less its margins
    page.goto((site / "notebooks/07_lasso.html").as_uri(), wait_until="networkidle")
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("details.aside[open]").count() == page.locator("details.aside").count() > 0
    assert page.locator(":is([type=range], button:not([aria-pressed=true]), .skip-to-content):visible").count() == 0
    assert page.get_by_text("Solution", exact=True).locator("visible=true").count() == 0
    assert page.locator("pre").evaluate_all("all => all.every(pre => pre.scrollWidth <= pre.clientWidth)")
    page.goto((site / "notebooks/19_review.html").as_uri(), wait_until="networkidle")
    assert page.locator("#the-formulas").bounding_box()["height"] < 930  # US Letter, less its margins


def test_search_excerpts_are_sentences_with_typeset_formulas(page, site):
    # Only a served site has excerpts: a page opened from disk may not read the others.
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            page.goto(f"http://127.0.0.1:{server.server_port}/search.html?q=eigenvalue", wait_until="networkidle")
            results = page.locator("#search-results")
            expect(results.get_by_role("link", name="04 · Least squares").first).to_be_visible()
            expect(results.locator("mjx-container").first).to_be_visible()
            assert "\\" not in results.inner_text()
            # A character is drawn by a rule of MathJax's style sheet, and is blank without it.
            drawn = "all => all.every(each => getComputedStyle(each, '::before').content !== 'none')"
            assert results.locator("mjx-mi mjx-c").evaluate_all(drawn)
        finally:
            server.shutdown()
