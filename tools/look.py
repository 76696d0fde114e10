"""Pictures of a chapter, in build/look/CHAPTER: `python -m tools.look CHAPTER [KIND ...]`.

figures    a sheet for each figure, with explorers at both ends of each slider and at each button. It runs the source,
           and needs no browser and no built notebook.
pages      the built notebook in JupyterLab, page by page. Alone, it shows the stored outputs and runs nothing.
slides     the deck, six slides to a sheet.
explorers  each explorer with its controls, in JupyterLab.

With no kind, it makes the first three.
"""

import io
import sys
import tempfile
from pathlib import Path
from typing import Any

from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont, ImageOps
from playwright.sync_api import Page

from mlnotes.display.style import DENSITY, INK
from mlnotes.explore import Explorer, Picture, Slider

from .browser import chromium, jupyterlab, run_all, settle, slides
from .chapters import ROOT, run, select


def save_sheets(shots: list[bytes], stem: Path, columns: int, rows: int, scale: float = 1) -> None:
    """Tile screenshots, to be seen several at a time."""
    opened = [Image.open(io.BytesIO(shot)).convert("RGB") for shot in shots]
    images = [ImageOps.expand(ImageOps.scale(image, scale), 3, "grey") for image in opened]
    for number, first in enumerate(range(0, len(images), columns * rows), 1):
        group = images[first : first + columns * rows]
        width, height = (max(image.size[side] for image in group) for side in (0, 1))
        sheet = Image.new("RGB", (width * min(columns, len(group)), height * -(-len(group) // columns)), "white")
        for i, image in enumerate(group):
            sheet.paste(image, (i % columns * width, i // columns * height))
        sheet.save(f"{stem}-{number}.png", compress_level=1)


def extremes(explorer: Explorer) -> list[dict[str, Any]]:
    """The start, then each control in turn at both its ends, or at each of its buttons."""
    return [{}] + [
        {name: value}
        for name, control in explorer.controls.items()
        for value in ([control.values[0], control.values[-1]] if isinstance(control, Slider) else control.values)
        if value != control.start
    ]


def with_readout(explorer: Explorer, values: dict[str, Any]) -> bytes:
    """An explorer's still picture, over its sentence."""
    image = Image.open(io.BytesIO(explorer.picture(**values))).convert("RGB")
    top, file = image.height, io.BytesIO()
    image = ImageOps.expand(image, (0, 0, 0, 60 * DENSITY), "white")
    font = ImageFont.truetype(findfont("DejaVu Sans"), 14 * DENSITY)
    ImageDraw.Draw(image).text((8 * DENSITY, top), explorer.readout, fill=INK, font=font)
    image.save(file, "bmp")
    return file.getvalue()


def figures(chapter: str, folder: Path) -> None:
    """A contact sheet for each figure, straight from matplotlib."""
    shown = [value for value in run(chapter).values.values() if isinstance(value, Explorer | Picture)]
    for number, figure in enumerate(shown, 1):
        if isinstance(figure, Explorer):
            shots = [with_readout(figure, values) for values in extremes(figure)]
        else:
            shots = [figure.picture()]
        save_sheets(shots, folder / f"figures{number:02}", 2, len(shots), 1 / DENSITY)


def pages(page: Page, folder: Path) -> None:
    """The notebook from top to bottom, with everything but the questions unfolded."""
    folds = page.locator("details:not(.mlnotes-option)")
    scroller, shots = page.locator(".jp-WindowedPanel-outer"), []
    top = 0
    while top < scroller.evaluate("e => e.scrollHeight - e.clientHeight + 100"):  # it grows as cells are drawn
        scroller.evaluate("(e, top) => e.scrollTop = top", top)
        settle(page)  # a fold exists only once its cell is drawn
        folds.evaluate_all("all => all.forEach(fold => fold.open = true)")
        settle(page)
        shots.append(scroller.screenshot())
        top += scroller.evaluate("e => e.clientHeight") - 40
    folds.evaluate_all("all => all.forEach(fold => fold.open = false)")
    save_sheets(shots, folder / "pages", 2, 1, 0.9)


def explorers(page: Page, folder: Path) -> None:
    """Each explorer as the reader meets it."""
    shots = []
    for explorer in page.locator(".mlnotes-explorer").all():
        explorer.scroll_into_view_if_needed()
        settle(page)
        shots.append(explorer.screenshot())
    save_sheets(shots, folder / "explorers", 2, 3)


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
    kinds = ["figures", *views]
    wanted = [kind for kind in kinds if kind in sys.argv] or ["figures", "pages", "slides"]
    for chapter in select([word for word in sys.argv[1:] if word not in kinds]):
        out = ROOT / "build" / "look" / chapter
        out.mkdir(parents=True, exist_ok=True)
        for old in [file for kind in wanted for file in out.glob(f"{kind}*")]:
            old.unlink()
        if "figures" in wanted:
            figures(chapter, out)
        if in_browser := [views[kind] for kind in wanted if kind in views]:
            with tempfile.TemporaryDirectory() as copy, jupyterlab(Path(copy)) as lab, chromium(1120, 1800) as tab:
                lab.open(tab, chapter)
                if in_browser != [pages]:
                    run_all(tab)
                for view in in_browser:
                    view(tab, out)
        print(*sorted(file for kind in wanted for file in out.glob(f"{kind}*")), sep="\n")
