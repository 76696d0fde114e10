"""The explorer's view in real JupyterLab: dragging, frames sent ahead, and what happens when the kernel is away."""

import io
import re

import nbformat
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from mlnotes.display.show import STOPPED
from tests.display.test_manual import EXAMPLES
from tools.browser import NOTEBOOK, command, drawn, press, settle
from tools.chapters import METADATA

FIRST, OUTLIER, CLASSES, REDRAWN = EXAMPLES


def run_cells(lab, page, name, *sources):
    """Run a new notebook, and return its explorers."""
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=METADATA), lab.folder / f"{name}.ipynb")
    lab.open(page, name)
    command(page, "notebook:run-all-cells")
    return page.locator(".mlnotes-explorer")


def in_view(explorer):
    for _ in range(2):  # cells are drawn as they come into view, which moves the page
        explorer.evaluate("element => element.scrollIntoView({block: 'center'})")
        settle(explorer.page)
    return explorer


def centre(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def colour_at(page, x, y):
    return Image.open(io.BytesIO(page.screenshot(clip={"x": x, "y": y, "width": 1, "height": 1}))).getpixel((0, 0))[:3]


def test_points_follow_the_mouse_the_keyboard_and_a_finger(lab, page):
    explorers = run_cells(lab, page, "points", FIRST, OUTLIER, CLASSES, REDRAWN)
    expect(explorers).to_have_count(4)
    explorer = in_view(explorers.nth(1))
    readout, handles = explorer.get_by_role("status"), explorer.get_by_role("slider")
    start = readout.text_content()

    def slope():
        drawn(explorer)
        return float(re.search(r"slope (.*)\.", readout.text_content())[1])

    before, (x, y) = slope(), centre(handles.last)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y + 100, steps=10)
    assert slope() < before - 0.3  # the button is still held
    page.mouse.up()
    assert centre(handles.last) == pytest.approx((x, y + 100), abs=1)
    red, _, blue = colour_at(page, x, y + 100)
    assert blue > red + 100  # Python drew the dot where the pointer is

    before, cell = slope(), page.evaluate(f"{NOTEBOOK}.content.activeCellIndex")
    press(page, explorer, "Shift+ArrowUp", slider=11)
    assert slope() > before and page.evaluate(f"{NOTEBOOK}.content.activeCellIndex") == cell

    before, (x, y), touch = slope(), centre(handles.first), page.context.new_cdp_session(page)
    for kind, places in [("touchStart", [y]), ("touchMove", [y - 40]), ("touchMove", [y - 80]), ("touchEnd", [])]:
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": up} for up in places]})
    expect(handles).to_have_count(12)
    assert slope() < before and centre(handles.first) == pytest.approx((x, y - 80), abs=1)

    page.mouse.click(x + 100, y - 150)
    expect(readout).to_contain_text("13 points")
    page.mouse.click(x + 100, y - 150)
    expect(readout).to_contain_text("12 points")
    explorer.get_by_role("button", name="Add a point").press("Enter")
    expect(readout).to_contain_text("13 points")
    for _ in range(12):
        page.keyboard.press("Delete")
    expect(readout).to_have_text(re.compile("^3 points"))  # the fewest allowed
    explorer.get_by_role("button", name="with an outlier").click()
    expect(readout).to_contain_text("13 points")
    explorer.get_by_role("button", name="Reset").click()
    expect(readout).to_have_text(start)

    classes = in_view(explorers.nth(2))
    classes.get_by_role("button", name="passed").click()
    classes.get_by_role("button", name="Add a point").click()
    expect(classes).to_contain_text("2 of 4 passed")
    expect(classes.get_by_role("slider", name="students, point 4, passed")).to_be_focused()

    press(page, in_view(explorers.nth(3)), "End")  # nothing in it is animated
    expect(explorers.nth(3)).to_contain_text("100,000")


def test_a_drag_asks_for_a_few_frames_while_it_waits_and_ends_on_the_last(lab, page):
    counting = """import pathlib, time
explorer, calls = outlier(x, y), []
def update(points, inner=explorer.update):
    while pathlib.Path("wait").exists():
        time.sleep(0.01)
    calls.append(inner(points))
    return f"{len(calls)} calls. {calls[-1]}"
explorer.update = update
explorer"""
    explorers = run_cells(lab, page, "held", FIRST, OUTLIER, counting)
    expect(explorers).to_have_count(3)
    explorer = in_view(explorers.last)
    readout, (x, y) = explorer.get_by_role("status"), centre(explorer.get_by_role("slider").last)
    before = int(readout.text_content().split()[0])
    (lab.folder / "wait").touch()
    page.mouse.move(x, y)
    page.mouse.down()
    for step in range(1, 21):
        page.mouse.move(x, y + 5 * step)
        page.wait_for_timeout(30)
    (lab.folder / "wait").unlink()
    drawn(explorer)
    assert 5 < int(readout.text_content().split()[0]) - before <= 12  # one at a time would be 2, and a queue 20
    page.mouse.up()
    page.mouse.move(0, 0)
    red, _, blue = colour_at(page, x, y + 100)
    assert blue > red + 100


def test_a_slider_needs_no_kernel_and_says_when_it_has_gone(lab, page):
    # JupyterLab answers widgets in a second thread, so this sleep also holds the lock that drawing needs.
    sleep = "import time\nstyled(lambda: (print('asleep', flush=True), time.sleep(600)))()"
    shown = "display(tilt(x, y), tilt(x, 2 * y))"
    picker = (
        "import ipywidgets\nfrom mlnotes.display.show import show\nshow(ipywidgets.Button(), 'button', 'A button.')"
    )
    explorers = run_cells(lab, page, "asleep", FIRST.removesuffix("tilt(x, y)\n"), shown, picker)
    expect(explorers).to_have_count(2)  # two of one kind, from one cell
    used, untouched = in_view(explorers.first), explorers.last
    for key in ("End", "Home", "ArrowRight"):
        press(page, used, key)
    expect(used.get_by_role("slider", name="slope")).to_have_attribute("aria-valuetext", "0.1")
    expect(used).to_have_attribute("data-ahead", "all")

    page.evaluate(
        f"""code => new Promise(asleep => {{
            {NOTEBOOK}.sessionContext.session.kernel.requestExecute({{code}}).onIOPub =
                message => message.content.text && asleep()
        }})""",
        sleep,
    )
    sentences = set()
    for _ in range(29):
        press(page, used, "ArrowRight")
        sentences.add(used.get_by_role("status").text_content())
    assert len(sentences) > 25
    untouched.get_by_role("slider").press("End")
    expect(untouched.get_by_role("alert")).to_contain_text("Waiting for the kernel")

    page.evaluate(f"async () => {{ await {NOTEBOOK}.sessionContext.restartKernel() }}")
    expect(untouched.get_by_role("alert")).to_have_text(STOPPED)
    press(page, used, "Home")  # a frame that it has is still right
    expect(used.get_by_role("alert")).to_be_empty()
    assert len({str(image.bounding_box()) for image in used.locator("img").all()}) == 1
    assert STOPPED in page.locator(".mlnotes-live").evaluate("box => getComputedStyle(box, '::before').content")
    command(page, "notebook:run-all-cells")
    expect(explorers.get_by_text(STOPPED)).to_have_count(0)
    press(page, untouched, "End")


def test_a_long_read_out_and_an_idle_handle_can_be_seen(lab, page):
    page.set_viewport_size({"width": 960, "height": 720})
    explorer = in_view(run_cells(lab, page, "narrow", FIRST.replace('f"The MSE', '"A long story. " * 60 + f"The MSE')))
    readout, slider = explorer.get_by_role("status"), explorer.get_by_role("slider")
    assert readout.evaluate("text => text.scrollHeight <= text.clientHeight && text.clientHeight > 100")
    pixels = np.asarray(Image.open(io.BytesIO(slider.screenshot())).convert("L"))
    assert (pixels < 128).sum(axis=0).max() >= 12  # the handle is dark, and taller than its track
