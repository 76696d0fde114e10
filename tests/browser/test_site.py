"""The web edition, opened from disk with no kernel."""

import re

import pytest
from playwright.sync_api import expect

from tools.chapters import CHAPTERS

pytestmark = pytest.mark.slow


def test_the_site_is_small_and_has_the_reference(site):
    assert sum(file.stat().st_size for file in site.rglob("*") if file.is_file()) < 60e6
    assert 'id="mlnotes.elastic_net"' in (site / "api.html").read_text(encoding="utf-8")


def test_every_page_renders_on_a_phone_from_its_own_files(page, site):
    requests, failures = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("requestfailed", lambda request: failures.append(request.url))
    page.on("pageerror", lambda error: failures.append(error))
    page.set_viewport_size({"width": 375, "height": 740})
    for chapter in CHAPTERS:
        page.goto((site / f"notebooks/{chapter}.html").as_uri(), wait_until="networkidle")
        page.evaluate("async () => { await window.MathJax?.startup?.promise }")
        assert page.locator(".math:not(:has(mjx-container)), mjx-merror").count() == 0, chapter
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, chapter
        prose = page.locator("article p:not(:has(code))").all_inner_texts()
        assert not [text for text in prose if re.search(r"\$.*\$|\*\*", text)], chapter
        assert page.locator("details[open]").count() == page.get_by_text("Speaker notes").count() == 0
    assert not failures
    assert all(url.startswith((site.as_uri(), "data:")) for url in requests)
    assert not [url for url in requests if re.search(r"/figures/.*\.js", url)]  # frames wait to be asked for


def test_play_reset_and_presets_work(page, site):
    page.goto((site / "notebooks/01_scalar_descent.html").as_uri())
    explorers = page.locator(".mlnotes-explorer")
    for name in ("best", "Play|Pause"):
        explorer = explorers.filter(has=page.get_by_role("button", name=re.compile(name))).first
        readout = explorer.get_by_role("status")
        start = readout.text_content()
        explorer.get_by_role("button", name=re.compile(name)).click()
        expect(readout).not_to_have_text(start)
        explorer.get_by_role("button", name="Reset").click()
        expect(readout).to_have_text(start)


def test_sliders_questions_and_search_work(page, site):
    page.goto((site / "notebooks/07_lasso.html").as_uri())
    page.locator(".mlnotes-explorer").first.wait_for()
    figures = page.locator("figure[data-frames]:has(input)").all()
    assert len(figures) >= 2
    for figure in figures:
        slider, caption, ends = figure.locator("input").first, figure.get_by_role("status"), []
        for key in ("End", "Home"):
            sentence = caption.text_content()
            slider.press(key)
            expect(caption).not_to_have_text(sentence)
            ends.append(figure.locator(".whole").screenshot())
        assert ends[0] != ends[1]
    option = page.locator(".mlnotes-option").first
    expect(option.locator("div").first).to_be_hidden()
    option.locator("summary").click()
    expect(option.get_by_text(re.compile("^(Right|Not this one)"))).to_be_visible()
    page.goto((site / "search.html").as_uri() + "?q=subgradient")
    expect(page.locator("#search-results").get_by_role("link", name="07 · Lasso").first).to_be_visible()
