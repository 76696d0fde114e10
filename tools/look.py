"""Screenshots of a built chapter in JupyterLab: `python -m tools.look CHAPTER [pages] [explorers] [slides]`.

They go to build/look/CHAPTER: the run notebook page by page, each explorer at both ends of each
control, and the deck, six slides to a sheet.
"""

import io
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageOps
from playwright.sync_api import Page

from .browser import chromium, jupyterlab, run_all, slides
from .chapters import ROOT, select


def save_sheets(shots: list[bytes], stem: Path, columns: int, rows: int, scale: float = 1) -> None:
    """Tile screenshots, to be seen several at a time."""
    images = [ImageOps.expand(ImageOps.scale(Image.open(io.BytesIO(shot)), scale), 3, "grey") for shot in shots]
    for number, first in enumerate(range(0, len(images), columns * rows), 1):
        group = images[first : first + columns * rows]
        width, height = group[0].size
        sheet = Image.new("RGB", (width * columns, height * -(-len(group) // columns)), "white")
        for i, image in enumerate(group):
            sheet.paste(image, (i % columns * width, i // columns * height))
        sheet.save(f"{stem}-{number}.png")


def pages(page: Page, folder: Path) -> None:
    """The notebook from top to bottom, with everything but the questions unfolded."""
    folds = page.locator("details:not(.mlnotes-option)")
    folds.evaluate_all("all => all.forEach(fold => fold.open = true)")
    scroller, shots = page.locator(".jp-WindowedPanel-outer"), []
    top = 0
    while top < scroller.evaluate("e => e.scrollHeight - e.clientHeight + 100"):  # it grows as cells are drawn
        scroller.evaluate("(e, top) => e.scrollTop = top", top)
        page.wait_for_timeout(400)
        shots.append(scroller.screenshot())
        top += scroller.evaluate("e => e.clientHeight") - 40
    folds.evaluate_all("all => all.forEach(fold => fold.open = false)")
    save_sheets(shots, folder / "pages", 2, 1, 0.9)


def explorers(page: Page, folder: Path) -> None:
    """Each explorer at its start, at both ends of each slider, and with each button pressed."""
    for number, explorer in enumerate(page.locator(".mlnotes-explorer").all(), 1):
        explorer.scroll_into_view_if_needed()
        page.wait_for_timeout(700)  # cells nearby are drawn late, and shift the page
        shots = [explorer.screenshot()]
        moves = [(handle, key) for handle in explorer.locator(".noUi-handle").all() for key in ("Home", "End")]
        moves += [(button, "Space") for button in explorer.locator(".widget-toggle-button:not(.mod-active)").all()]
        for control, key in moves:
            control.press(key)
            page.wait_for_timeout(700)
            shots.append(explorer.screenshot())
            explorer.get_by_role("button", name="Reset").click()
            page.wait_for_timeout(400)
        save_sheets(shots, folder / f"explorer{number}", 2, 3)


def deck(page: Page, folder: Path) -> None:
    """Every slide at 1280 × 720."""
    page.set_viewport_size({"width": 1280, "height": 720})
    shots = []
    for number, overflow in slides(page):
        shots.append(page.screenshot())
        if overflow:
            print(f"slide {number} is {overflow} px too tall, or has a line that much too wide")
    save_sheets(shots, folder / "slides", 2, 3, 0.5)


if __name__ == "__main__":
    views = {"pages": pages, "explorers": explorers, "slides": deck}
    wanted = [view for name, view in views.items() if name in sys.argv] or list(views.values())
    for chapter in select([word for word in sys.argv[1:] if word not in views]):
        out = ROOT / "build" / "look" / chapter
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir(parents=True)
        with (
            tempfile.TemporaryDirectory() as copy,
            jupyterlab(Path(copy)) as lab,
            chromium(1120, 1800) as tab,
        ):
            lab.open(tab, chapter)
            run_all(tab)
            for view in wanted:
                view(tab, out)
        print(*sorted(out.iterdir()), sep="\n")
