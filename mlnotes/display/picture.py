"""Figures as PNG images."""

import io
from collections.abc import Callable
from html import escape
from typing import Any

from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image

from .numbers import unescaped
from .style import DENSITY, GREY, WIDTH, styled


@styled
def fix_layout(figure: Figure) -> None:
    """Lay the figure out once; doing so again at every draw would double the cost."""
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        for ax in figure.axes:  # the solver's last digits vary from run to run, and would change the SVG's ids
            place = ax.get_position(original=True).get_points().round(9)
            ax.set(position=Bbox(place), in_layout=ax.get_in_layout())
    figure.set_layout_engine("none")
    # Panels of a fixed shape, and then their insets, would otherwise settle only when they are drawn.
    for ax in reversed(figure.findobj(Axes)):
        locate: Any = ax.get_axes_locator()
        ax.apply_aspect(locate(ax, None) if locate else None)
    if any(ax.name == "3d" for ax in figure.axes):  # only a draw works out its projection
        figure.draw_without_rendering()


@styled
def rasterise(figure: Figure, *layers: Callable[[RendererBase], None]) -> list[Image.Image]:
    """Draw the layers of a figure one over another, and keep the pixels after each."""
    dpi, places = figure.dpi, {ax: ax.get_position() for ax in figure.findobj(Axes)}
    figure.set_dpi(100 * DENSITY)
    try:
        width, height = (round(side) for side in figure.bbox.size)
        renderer, images = RendererAgg(width, height, figure.dpi), []
        for draw in layers:
            draw(renderer)
            images.append(Image.frombytes("RGB", (width, height), renderer.buffer_rgba(), "raw", "RGBX"))
    finally:
        figure.set_dpi(dpi)
        for ax, place in places.items():  # a fixed aspect rounds differently at each dpi, which would change the SVG
            ax.set_position(place, which="active")
    return images


def png(image: Image.Image) -> bytes:
    """The image as a PNG. A reader is waiting, so it is packed quickly and not tightly."""
    file = io.BytesIO()
    image.save(file, "png", compress_level=2)
    return file.getvalue()


def image_output(image: bytes, alt: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The data and metadata with which Jupyter shows a PNG."""
    return {"image/png": image, "text/plain": alt}, {"image/png": {"width": WIDTH, "alt": alt}}


class Picture:
    """A still figure. `alt` describes it; JupyterLab ignores alt text, so it is also the caption."""

    def __init__(self, figure: Figure, alt: str) -> None:
        fix_layout(figure)
        self.figure, self.alt = figure, unescaped(alt)

    def picture(self) -> bytes:
        """The figure as a PNG."""
        return png(*rasterise(self.figure, self.figure.draw))

    def _ipython_display_(self) -> None:
        data, metadata = image_output(self.picture(), self.alt)
        display(data, metadata=metadata, raw=True)
        style = f"max-width: {WIDTH}px; color: var(--jp-content-font-color2, {GREY})"
        display({"text/html": f'<p style="{style}">{escape(self.alt)}</p>'}, raw=True)
