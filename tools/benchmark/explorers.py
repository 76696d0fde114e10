"""Explorers against `interact`: kernel time for each move, and time from key press to picture."""

import asyncio
import io
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

import ipywidgets
import nbformat
import numpy as np
from IPython.display import Image, display
from playwright.sync_api import Locator

from mlnotes.display.style import DENSITY, WIDTH
from mlnotes.explore import Explorer, Slider

from ..browser import Lab, chromium, command, free_port, jupyterlab, settle
from ..chapters import CHAPTERS, METADATA, ROOT, run, run_cell, tags
from .common import table

TYPICAL = ["01_scalar_descent", "07_lasso", "09_logistic_regression"]  # the last explorer of each
KEY_TO_PICTURE = """async output => {
    const picture = () => [...output.querySelectorAll('img')].at(-1);
    const old = picture().src;
    const key = await new Promise(done => addEventListener('keydown', done, {capture: true, once: true}));
    while (!picture()?.complete || picture().src === old) await new Promise(done => setTimeout(done, 1));
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - key.timeStamp;
}"""
# A mouse gives a move for each frame of the screen, and Playwright's gives fewer. No place comes twice.
MOVE_UP = """async (ring, ms) => {
    const [{x, y}, start] = [ring.getBoundingClientRect(), performance.now()];
    for (let now; (now = await new Promise(requestAnimationFrame)) < start + ms; )
        ring.dispatchEvent(new PointerEvent('pointermove', {clientX: x, clientY: y - 100 * (now - start) / ms}));
}"""
DRAG = "figures.fit_by_hand(x, y)"  # in chapter 01


def redraw(explorer: Explorer, layout: Literal["constrained", "none"] = "constrained", **values: Any) -> bytes:
    """The whole figure laid out, drawn and encoded."""
    explorer.move(**values)
    explorer.figure.set_layout_engine(layout)
    file = io.BytesIO()
    explorer.figure.savefig(file, format="png", dpi=100 * DENSITY)
    explorer.figure.set_layout_engine("none")
    return file.getvalue()


def kernel(rng: np.random.Generator) -> None:
    """Kernel time per move of the main slider, each value visited once. The rival is spared making a new figure."""
    rows = []
    for chapter in CHAPTERS:
        for title, explorer in run(chapter).explorers().items():
            name, control = next(iter(explorer.controls.items()))
            ours, theirs, sizes = [], [], []
            for index in rng.permutation(len(control.values))[:9].tolist():
                start = time.perf_counter()
                frame = explorer.frame(**{name: control.values[index]})
                middle = time.perf_counter()
                redraw(explorer, **{name: control.values[index]})
                ours.append(middle - start)
                theirs.append(time.perf_counter() - middle)
                sizes.append(len(frame["svg"]))
            ratio = np.median(theirs) / np.median(ours)
            rows.append((ratio, f"{chapter[:2]} `{title}`", 1000 * np.median(ours), max(sizes) / 1000))
    rows.sort()
    ratios, _, times, largest = zip(*rows, strict=True)
    table(
        ["Explorer", "Times less", "ms a move", "Largest frame, kB"],
        [
            [
                f"median of {len(rows)}",
                f"{np.median(ratios):.0f}",
                f"{np.median(times):.1f}",
                f"{np.median(largest):.0f}",
            ],
            *([f"lowest: {title}", f"{ratio:.0f}", f"{ms:.1f}", f"{kB:.0f}"] for ratio, title, ms, kB in rows[:3]),
        ],
    )


def last_explorer(chapter: str) -> Explorer:
    """Run again the cell of the chapter's last explorer whose main control is a slider."""
    lesson = run(chapter)
    cells = [cell for cell in lesson.cells if "explorer" in tags(cell)]
    sliding = [cell for cell in cells if isinstance([*lesson.values[cell.id].controls.values()][0], Slider)]
    return run_cell(sliding[-1].source, lesson.names)


def to_drag() -> Explorer:
    """An explorer with points to drag."""
    return run_cell(DRAG, run(TYPICAL[0]).names)


def with_interact(chapter: str) -> None:
    """Show that explorer the usual way: a new figure for each value of its main slider."""
    name, control = next(iter(last_explorer(chapter).controls.items()))

    def draw(value: Any) -> None:
        display(Image(redraw(last_explorer(chapter), layout="none", **{name: value}), width=WIDTH))  # laid out already

    ipywidgets.interact(draw, value=ipywidgets.SelectionSlider(options=control.values, value=control.start))


@contextmanager
def delayed(port: int, round_trip: float) -> Iterator[int]:
    """A loopback port that relays to another, holding everything back for half the round trip each way."""

    async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(ConnectionError):
            while data := await reader.read(1 << 20):
                loop.call_later(round_trip / 2, writer.write, data)
        loop.call_later(round_trip, writer.close)

    async def connect(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        server_reader, server_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(relay(reader, server_writer), relay(server_reader, writer))

    loop, own_port = asyncio.new_event_loop(), free_port()
    server = loop.run_until_complete(asyncio.start_server(connect, "127.0.0.1", own_port))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    try:
        yield own_port
    finally:
        loop.call_soon_threadsafe(server.close)


def key_to_picture(output: Locator) -> float:
    """The median milliseconds over ten key presses, away from whichever end is nearer."""
    output.locator("img").last.scroll_into_view_if_needed()
    handle, times = output.get_by_role("slider").first, []
    share = handle.evaluate("slider => (slider.value ?? slider.ariaValueNow) / (slider.max ?? slider.ariaValueMax)")
    handle.focus()
    for _ in range(10):
        output.page.wait_for_timeout(400)
        output.evaluate(f"output => {{ window.timing = ({KEY_TO_PICTURE})(output) }}")
        output.page.keyboard.press("ArrowLeft" if share > 0.5 else "ArrowRight")
        times.append(output.page.evaluate("window.timing"))
    return float(np.median(times))


def drag_rate(output: Locator, seconds: float = 3) -> float:
    """New pictures a second, while a point is dragged without a pause."""
    page, handle = output.page, output.get_by_role("slider").last
    handle.scroll_into_view_if_needed()
    settle(page)
    handle.hover()
    output.locator(".mlnotes-layer").evaluate("image => { window.pictures = 0; image.onload = () => pictures++ }")
    page.mouse.down()
    handle.evaluate(MOVE_UP, 1000 * seconds)
    page.mouse.up()
    return page.evaluate("pictures") / seconds


def browser(_: np.random.Generator) -> None:
    """In JupyterLab: from a key press on the main slider to the painted picture, and a drag's pictures a second."""
    setup = f"import sys; sys.path.append({str(ROOT)!r})\nfrom {__name__} import last_explorer, to_drag, with_interact"
    cells = [setup, *(f"{show}({chapter!r})" for chapter in TYPICAL for show in ("last_explorer", "with_interact"))]
    cells.append("to_drag()")
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)], metadata=METADATA)
    rows = [[f"{chapter[:2]} `{last_explorer(chapter).update.__qualname__.split('.')[0]}`"] for chapter in TYPICAL]
    rates = []
    for delay in (0, 0.1):
        with tempfile.TemporaryDirectory() as folder, jupyterlab(Path(folder)) as lab:
            nbformat.write(notebook, Path(folder, "race.ipynb"))
            with delayed(lab.port, delay) as port, chromium(device_scale_factor=DENSITY) as page:
                Lab(lab.folder, port if delay else lab.port, lab.token).open(page, "race")
                command(page, "notebook:run-all-cells")
                for i, row in enumerate(rows):
                    ours, theirs = (key_to_picture(page.locator(".jp-CodeCell").nth(2 * i + j)) for j in (1, 2))
                    row.append(f"{theirs / ours:.1f} ({ours:.0f} against {theirs:.0f} ms)")
                rates.append(f"{drag_rate(page.locator('.jp-CodeCell').last):.0f}")
    table(["Explorer", "Times sooner, locally", "With a 100 ms round trip"], rows)
    table(["Drag", "Pictures a second, locally", "With a 100 ms round trip"], [["01 `fit_by_hand`", *rates]])
