"""A figure that follows its controls.

It has two layers. What never moves is drawn once, as a PNG. What moves is drawn for each setting
as a small SVG, which the browser lays on top. If `update` changes anything else, the SVG holds the whole figure.
"""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont, ImageOps

from .controls import Control
from .live import Frame, LiveView
from .numbers import unescaped
from .picture import fix_layout, image_output, png, rasterise
from .show import RUN_ALL, close_on_rerun, display_widget, forget_result
from .style import DENSITY, GREY, styled

NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


class Explorer:
    """A live figure.

    :param figure: from `panels`. It is quickest with fixed limits, and `animated=True` on every artist that changes.
    :param update: takes one value per control, changes those artists, and returns a sentence to show.
    :param alt: what the figure shows, for a reader who cannot see it.
    :param controls: a `Slider`, `Choice` or `Points` for each argument of `update`. The first is the main one.
    """

    @styled
    def __init__(self, figure: Figure, update: Callable[..., str], alt: str, **controls: Control) -> None:
        for name, control in controls.items():
            if not isinstance(control, Control):
                raise TypeError(f"{name} must be a Slider, a Choice or Points, not {type(control).__name__}.")
        self.figure, self.update, self.alt, self.controls = figure, update, unescaped(alt), controls
        self.start = {name: control.start for name, control in controls.items()}
        figure.set_dpi(72)  # SVG measures in points
        self.move()
        fix_layout(figure)
        self.layered = True  # until `update` is seen to change the layer that is drawn once
        self.moving = self._animated()
        for control in controls.values():
            control.describe(control.values)  # so that a faulty control fails here, and not when it is shown

    def _animated(self) -> list[Artist]:
        return sorted(self.figure.findobj(Artist.get_animated), key=Artist.get_zorder)

    def move(self, **values: Any) -> None:
        """Call `update`, and keep its sentence in `readout`. Controls left out are at their start."""
        if unknown := values.keys() - self.controls.keys():
            raise TypeError(f"This explorer has no control called {min(unknown)}. It has: {', '.join(self.controls)}.")
        before = [ax.get_children() for ax in self.figure.axes]
        self.figure.stale = False  # matplotlib sets it again when an artist that is not animated changes
        arguments = {name: self.controls[name].argument(value) for name, value in (self.start | values).items()}
        self.readout = unescaped(self.update(**arguments) or "")
        if self.figure.stale or before != [ax.get_children() for ax in self.figure.axes]:
            self.layered, self.moving = False, self._animated()

    def _draw_still(self, renderer: RendererBase) -> None:
        with self._moving_artists(visible=False):
            self.figure.draw(renderer)

    def _draw_moving(self, renderer: RendererBase) -> None:
        if self.layered:
            for artist in self.moving:
                artist.draw(renderer)
        else:
            with self._moving_artists(animated=False):
                self.figure.draw(renderer)

    @styled
    def render(self, **values: Any) -> bytes:
        """The moving layer as SVG, and its sentence in `readout`. Controls left out are at their start."""
        self.move(**values)
        text = io.StringIO()
        width, height = self.figure.bbox.size
        renderer = RendererSVG(width, height, text, metadata=NO_METADATA)
        self._draw_moving(renderer)
        renderer.finalize()
        return text.getvalue().encode()

    @styled
    def frame(self, **values: Any) -> Frame:
        """What view.js shows for one setting."""
        return {"svg": self.render(**values).decode(), "readout": self.readout}

    def background(self) -> bytes:
        """The layer that never moves, as PNG."""
        return png(*rasterise(self.figure, self._draw_still))

    def picture(self, **values: Any) -> bytes:
        """Both layers as one PNG, over a line that gives the settings: what shows without a kernel."""
        return png(self._images(self.start | values)[1])

    @styled
    def _images(self, values: dict[str, Any]) -> tuple[Image.Image, Image.Image]:
        """The background and the picture, from one drawing."""
        self.move(**values)
        background, both = rasterise(self.figure, self._draw_still, self._draw_moving)
        image = ImageOps.expand(both, (0, 0, 0, 24 * DENSITY), "white")
        settings = ", ".join(f"{c.label} = {c.text(values[name])}" for name, c in self.controls.items())
        ImageDraw.Draw(image).text(
            (8 * DENSITY, image.height - 20 * DENSITY),
            f"For the controls, choose {RUN_ALL}. Shown: {settings}",
            fill=GREY,
            font=ImageFont.truetype(findfont("DejaVu Sans"), 13 * DENSITY),
        )
        return background, image

    @contextmanager
    def _moving_artists(self, **properties: bool) -> Iterator[None]:
        """Set properties on all that moves, for the length of a `with` block."""
        before = [{name: getattr(artist, f"get_{name}")() for name in properties} for artist in self.moving]
        for artist in self.moving:
            artist.set(**properties)
        try:
            yield
        finally:
            for artist, old in zip(self.moving, before, strict=True):
                artist.set(**old)

    def _ipython_display_(self) -> None:
        background, picture = map(png, self._images(self.start))
        data, metadata = image_output(picture, self.alt)
        view = LiveView(self.controls, self.frame, background, self.alt)
        close_on_rerun("explorer", view.close, partial(forget_result, self))
        display_widget(view, "explorer", data, metadata)
