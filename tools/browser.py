"""Drive real JupyterLab in Chromium, for the browser tests, the screenshots and the benchmark."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.sync_api import Locator, Page, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
NOTEBOOK = "window.jupyterapp.shell.currentWidget"
SLIDERS = ":is(input[type=range], [role=slider])"  # whatever in an explorer takes the arrow keys
# nbgrader is among the developer tools, and brings Notebook. Their extensions are off, since a student has neither.
NBGRADER = ("formgrader", "validate_assignment", "assignment_list", "course_list")
NOT_A_STUDENTS = {"notebook": False} | {f"nbgrader.server_extensions.{name}": False for name in NBGRADER}


def free_port() -> int:
    """A loopback port that nothing listens on."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@dataclass
class Lab:
    """A running `mlnotes` command."""

    folder: Path
    port: int
    token: str

    def open(self, page: Page, chapter: str) -> None:
        """Open a chapter, with the sidebar closed, and wait for its kernel."""
        page.goto(f"http://127.0.0.1:{self.port}/lab/tree/{chapter}.ipynb?token={self.token}&reset")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        page.evaluate("window.jupyterapp.restored.then(() => window.jupyterapp.shell.collapseLeft())")

    def stop_kernels(self) -> None:
        """End every notebook's kernel, so that the next to open one starts afresh."""
        url, headers = f"http://127.0.0.1:{self.port}/api/sessions", {"Authorization": f"token {self.token}"}
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(urllib.request.Request(url, headers=headers)) as answer:
            sessions = json.load(answer)
        for session in sessions:
            direct.open(urllib.request.Request(f"{url}/{session['id']}", headers=headers, method="DELETE")).close()


@contextmanager
def jupyterlab(folder: Path, port: int | None = None) -> Iterator[Lab]:
    """Run the `mlnotes` command on a folder, with Jupyter settings of its own."""
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        config = {"LabApp": {"expose_app_in_browser": True}, "ServerApp": {"jpserver_extensions": NOT_A_STUDENTS}}
        (home / "jupyter_lab_config.json").write_text(json.dumps(config))
        (home / "labconfig").mkdir()
        disabled = {"@jupyter/nbgrader": True, "@jupyter-notebook/lab-extension": True}
        (home / "labconfig/page_config.json").write_text(json.dumps({"disabledExtensions": disabled}))
        settings = home / "lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings"
        settings.parent.mkdir(parents=True)
        settings.write_text(json.dumps({"fetchNews": "false", "checkForUpdates": False}))
        environment = os.environ | {"JUPYTER_CONFIG_DIR": scratch, "JUPYTER_DATA_DIR": scratch}
        command = [
            sys.executable,
            "-m",
            "mlnotes",
            str(folder),
            "--no-browser",
            f"--port={port or free_port()}",
        ]
        log = home / "log"
        with log.open("wb") as output:
            server = subprocess.Popen(command, stdout=output, stderr=output, stdin=subprocess.DEVNULL, env=environment)
        try:
            deadline = time.monotonic() + 120
            while not (found := re.search(rb"127\.0\.0\.1:(\d+)/lab\S*\?token=(\w+)", log.read_bytes())):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text(errors='replace')}")
                time.sleep(0.1)
            yield Lab(folder, int(found[1]), found[2].decode())
        finally:
            server.terminate()
            server.wait(60)


@contextmanager
def chromium(width: int = 1280, height: int = 720, **options: Any) -> Iterator[Page]:
    """A page in headless Chromium. Options go to Playwright's `new_page`."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])
        page = browser.new_page(viewport={"width": width, "height": height}, **options)
        page.set_default_timeout(120_000)
        yield page
        browser.close()


def command(page: Page, name: str, **arguments: Any) -> None:
    """Run a JupyterLab command to its end."""
    page.evaluate("async ([name, args]) => { await window.jupyterapp.commands.execute(name, args) }", [name, arguments])


def run_all(page: Page) -> None:
    """Run All, and wait until every explorer is live."""
    command(page, "notebook:run-all-cells")
    page.wait_for_function(
        f"""document.querySelectorAll('.mlnotes-readout').length >=
            [...{NOTEBOOK}.model.cells].filter(cell => cell.getMetadata('tags')?.includes('explorer')).length
            || document.querySelector('[data-mime-type="application/vnd.jupyter.stderr"]')"""
    )


def settle(page: Page) -> None:
    """Wait until the cells in view are drawn, with their fonts and images, and have stopped moving."""
    page.evaluate(
        """async () => {
        const cells = () => [...document.querySelectorAll('.jp-Cell')].filter(cell => {
            const box = cell.getBoundingClientRect();
            return box.height && box.bottom > 0 && box.top < innerHeight;
        });
        for (let before, still = 0; still < 4; ) {
            await document.fonts.ready;
            await new Promise(requestAnimationFrame);
            const now = JSON.stringify(cells().map(cell => [cell.getBoundingClientRect(), cell.textContent.length]));
            const loaded = cells().every(cell => [...cell.querySelectorAll('img')].every(image => image.complete));
            [before, still] = [now, now === before && loaded ? still + 1 : 0];
        }
    }"""
    )


def drawn(explorer: Locator) -> None:
    """Wait until an explorer's picture is the one for its controls."""
    explorer.page.wait_for_function(
        "root => root.ariaBusy === 'false' && root.querySelector('.mlnotes-layer').complete",
        arg=explorer.element_handle(),
    )


def press(page: Page, explorer: Locator, key: str, slider: int = 0) -> None:
    """Press a key on one of an explorer's sliders or points, and wait for the new picture."""
    layer = explorer.locator(".mlnotes-layer").first
    before = layer.get_attribute("src")
    explorer.locator(SLIDERS).nth(slider).press(key)
    page.wait_for_function("([img, old]) => img.src !== old && img.complete", arg=[layer.element_handle(), before])


def move_main_control(page: Page, explorer: Locator) -> None:
    """Move an explorer's first slider or point by key, or else press a button, and wait for the picture."""
    first = explorer.locator(SLIDERS).first
    if not first.count():
        explorer.locator("[aria-pressed=false]").first.click()
        drawn(explorer)
    elif share := first.get_attribute("aria-valuenow"):
        press(page, explorer, "Shift+ArrowLeft" if float(share) > 50 else "Shift+ArrowRight")
    else:
        press(page, explorer, "Home" if int(first.input_value()) else "End")


def slides(page: Page) -> Iterator[tuple[int, int]]:
    """Enter the deck and step through it. Yields each slide's number, and the pixels by which it overflows."""
    kinds = page.evaluate(f"[...{NOTEBOOK}.model.cells].map(cell => cell.getMetadata('slideshow').slide_type)")
    places = [i for i, kind in enumerate(kinds) if kind in ("slide", "fragment")]
    shown = [kinds[i] for i in places]
    page.locator(".jp-Cell h1").first.click()
    page.get_by_title("Toggle Deck").first.click()
    page.locator(".jp-deck-mod-visible").first.wait_for()
    for step, following in enumerate([*shown[1:], "slide"], 1):
        page.wait_for_function(  # it times out if the deck is stuck
            f"i => {NOTEBOOK}.content.activeCellIndex === i"
            f" && {NOTEBOOK}.content.activeCell.node.matches('.jp-deck-mod-visible')",
            arg=places[step - 1],
        )
        settle(page)
        if following == "fragment":  # the rest of this slide is still to appear
            page.keyboard.press("Space")
            continue
        number = shown[:step].count("slide")
        yield (
            number,
            page.evaluate(
                """() => {
                const cells = [...document.querySelectorAll('.jp-Cell.jp-deck-mod-visible')];
                const boxes = cells.map(cell => cell.getBoundingClientRect());
                const tall = Math.max(...boxes.map(b => Math.max(b.bottom - innerHeight, -b.top)));
                const parts = cells.flatMap(cell => [...cell.querySelectorAll('.jp-RenderedHTMLCommon, .cm-scroller')]);
                return Math.round(Math.max(0, tall, ...parts.map(part => part.scrollWidth - part.clientWidth - 2)));
            }"""
            ),
        )
        page.keyboard.press("Space")
