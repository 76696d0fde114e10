"""The kernel's end of view.js: it draws the frames that the page asks for."""

import time
from base64 import b64encode
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypedDict

import anywidget
import ipywidgets as widgets
import traitlets

from .controls import Control
from .show import RUN_ALL, STOPPED

SCRIPT, STYLE_SHEET = Path(__file__).with_name("view.js"), Path(__file__).with_name("view.css")
WAITING = f"Waiting for the kernel to draw this. If no cell is running, choose {RUN_ALL}."
BATCH_SECONDS = 0.06  # spent on frames sent ahead, before the page can ask for a more urgent one

# A setting has one entry for each control: a position in its values, or the points as they were dragged.
Setting = list[int | list[list[float]]]


class Frame(TypedDict):
    """The moving layer and the sentence under it."""

    svg: str
    readout: str


class LiveView(anywidget.AnyWidget):
    """One showing of an explorer. Frames travel as messages, so they are never part of the widget's state."""

    _esm = SCRIPT.read_text(encoding="utf-8")
    _css = STYLE_SHEET.read_text(encoding="utf-8")
    spec = traitlets.Dict().tag(sync=True)
    # anywidget drops every message to a widget that took over 2 s to load, as on a busy laptop. A plain one does not.
    channel = traitlets.Instance(widgets.Widget).tag(sync=True, **widgets.widget_serialization)

    def __init__(
        self, controls: Mapping[str, Control], draw: Callable[..., Frame], background: bytes, alt: str
    ) -> None:
        self.controls, self.draw = controls, draw
        spec = {
            "alt": alt,
            "controls": [control.describe(control.values) for control in controls.values()],
            "background": f"data:image/png;base64,{b64encode(background).decode()}",
            "frame": draw(),
            "stopped": STOPPED,
            "waiting": WAITING,
        }
        super().__init__(spec=spec, channel=widgets.Widget())
        self.channel.on_msg(self._answer)

    def _answer(self, channel: widgets.Widget, asked: dict[str, Any], _: object) -> None:
        start = time.monotonic()
        drawn = self.frames(asked["settings"])
        channel.send({"frames": drawn, "ms_each": 1000 * (time.monotonic() - start) / len(drawn)})

    def frames(self, settings: list[Setting]) -> list[tuple[Setting, Frame]]:
        """The first setting's frame, and those of as many more as there is time for."""
        drawn, deadline = [], time.monotonic() + BATCH_SECONDS
        for setting in settings:
            drawn.append((setting, self._frame(setting)))
            if time.monotonic() > deadline:
                break
        return drawn

    def _frame(self, setting: Setting) -> Frame:
        values: dict[str, Any] = {}
        try:
            for (name, control), entry in zip(self.controls.items(), setting, strict=True):
                values[name] = control.values[entry] if isinstance(entry, int) else entry
            return self.draw(**values)
        except Exception as error:  # otherwise it would reach only JupyterLab's log console
            return {"svg": "", "readout": f"This setting could not be drawn.\n{type(error).__name__}: {error}"}

    def close(self) -> None:
        """Release the widgets, and with them the figure."""
        if self.comm:
            self.channel.close()
            self.layout.close()
        super().close()
