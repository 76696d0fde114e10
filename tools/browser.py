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
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.sync_api import Locator, Page, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
NOTEBOOK = "window.jupyterapp.shell.currentWidget"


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


@contextmanager
def jupyterlab(folder: Path, port: int | None = None) -> Iterator[Lab]:
    """Run the `mlnotes` command on a folder, with Jupyter settings of its own."""
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        (home / "jupyter_lab_config.json").write_text(json.dumps({"LabApp": {"expose_app_in_browser": True}}))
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


def press(page: Page, explorer: Locator, key: str, slider: int = 0) -> None:
    """Press a key on one of an explorer's sliders, and wait for the new picture."""
    layer = explorer.locator("img.widget-image")
    before = layer.get_attribute("src")
    explorer.locator(".noUi-handle").nth(slider).press(key)
    page.wait_for_function("([img, old]) => img.src !== old && img.complete", arg=[layer.element_handle(), before])


def slides(page: Page) -> Iterator[tuple[int, int]]:
    """Enter the deck and step through it. Yields each slide's number, and the pixels by which it overflows."""
    kinds = page.evaluate(f"[...{NOTEBOOK}.model.cells].map(cell => cell.getMetadata('slideshow').slide_type)")
    places = [i for i, kind in enumerate(kinds) if kind in ("slide", "fragment")]
    shown = [kinds[i] for i in places]
    page.locator(".jp-Cell h1").first.click()
    page.get_by_title("Toggle Deck").first.click()
    page.wait_for_timeout(1200)
    for step, following in enumerate([*shown[1:], "slide"], 1):
        if following == "fragment":  # the rest of this slide is still to appear
            page.keyboard.press("Space")
            continue
        page.wait_for_timeout(400)
        number = shown[:step].count("slide")
        assert page.evaluate(f"{NOTEBOOK}.content.activeCellIndex") == places[step - 1], "the deck is stuck"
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
