"""Lay a figure out again for a phone: its panels one above another, over a legend that fits."""

import textwrap
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import pairwise
from typing import Any

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from mlnotes.display.picture import fix_layout
from mlnotes.display.style import STYLE

WIDTH = 4.7  # inches, so that on a screen 390 px wide the smallest type is over 10 px
MARGIN = 0.8  # inches, roughly, that a panel's labels take from its width or add to its height


def swap(undo: ExitStack, artist: Artist, **properties: Any) -> None:
    """Set an artist's properties until `undo` closes."""
    for name, value in properties.items():
        undo.callback(getattr(artist, f"set_{name}"), getattr(artist, f"get_{name}")())
        getattr(artist, f"set_{name}")(value)


def extent(artist: Artist) -> Bbox:
    """An artist's box, in inches."""
    figure = artist.get_figure(root=True)
    assert figure
    return artist.get_window_extent(RendererAgg(1, 1, figure.dpi)).transformed(figure.dpi_scale_trans.inverted())


def wrap(undo: ExitStack, text: Text, room: float) -> None:
    """Break a text's lines if they are longer than `room` inches."""
    if (length := extent(text).width) > room:
        lines = text.get_text().splitlines()
        letters = int(max(map(len, lines)) * room / length)
        swap(undo, text, text="\n".join(textwrap.fill(line, letters) for line in lines))


def label_alone(undo: ExitStack, ax: Axes) -> None:
    """Give a panel the labels that it shared with its neighbour, and titles that fit."""
    if names := [other.get_ylabel() for other in ax.get_shared_y_axes().get_siblings(ax) if other.get_ylabel()]:
        swap(undo, ax, ylabel=ax.get_ylabel() or names[0])
    if len(ax.get_shared_y_axes().get_siblings(ax)) > 1:
        undo.callback(ax.tick_params, labelleft=ax.yaxis.get_tick_params()["labelleft"])
        ax.tick_params(labelleft=True)
    for text in (ax.title, ax.xaxis.label):
        wrap(undo, text, WIDTH - MARGIN)


def legend_that_fits(undo: ExitStack, figure: Figure) -> None:
    """Replace all of a figure's legends by one below it, in as many columns as there is room for."""
    entries: dict[str, Any] = {}
    for old in figure.findobj(Legend):
        entries |= {text.get_text(): handle for text, handle in zip(old.get_texts(), old.legend_handles, strict=True)}
        swap(undo, old, visible=False, in_layout=False)
    for columns in range(len(entries), 0, -1):
        options: dict[str, Any] = {"loc": "outside lower center", "ncols": columns}
        legend = figure.legend(list(entries.values()), list(entries), **options)
        if columns == 1 or extent(legend).width < WIDTH - 0.1:
            undo.callback(legend.remove)
            for text in legend.get_texts():
                wrap(undo, text, WIDTH - MARGIN)
            return
        legend.remove()


def turn_crowded_ticks(undo: ExitStack, ax: Axes) -> None:
    """Stand the x axis's labels on end if they touch."""
    boxes = [extent(label).padded(0.015) for label in ax.get_xticklabels() if label.get_text()]
    if ax.axison and any(a.overlaps(b) for a, b in pairwise(boxes)):
        undo.callback(ax.tick_params, "x", labelrotation=ax.get_xticklabels()[0].get_rotation())
        ax.tick_params("x", labelrotation=90)


def lay_out(figure: Figure) -> None:
    """Fit the panels round their labels."""
    overhang = any(ax.child_axes for ax in figure.axes)  # a 3-D scene reaches beyond its panel
    figure.set_layout_engine("constrained", h_pad=0.16 if overhang else 0.08)
    fix_layout(figure)


def stack(undo: ExitStack, figure: Figure) -> None:
    """Put the panels in one column, left ones first, each as tall as it was."""
    specs = {ax: spec for ax in figure.axes if (spec := ax.get_subplotspec())}
    panels = sorted(specs, key=lambda ax: (specs[ax].colspan.start, specs[ax].rowspan.start))
    heights = []
    for ax in panels:
        width, height = extent(ax).size
        heights.append(height if ax.get_aspect() == "auto" else height * min(1, (WIDTH - MARGIN / 2) / width))
    for ax in figure.findobj(Axes):
        undo.callback(ax.set_in_layout, ax.get_in_layout())
        undo.callback(ax.set_position, ax.get_position(), "active")
        undo.callback(ax.set_position, ax.get_position(original=True), "original")
    column = GridSpec(len(panels), 1, figure, height_ratios=heights)
    for row, ax in enumerate(panels):
        swap(undo, ax, subplotspec=column[row])
        ax.set_in_layout(True)
        label_alone(undo, ax)
    swap(undo, figure, size_inches=(WIDTH, sum(heights) + MARGIN * (len(panels) + 1)))
    legend_that_fits(undo, figure)

    lay_out(figure)
    for ax in panels:
        turn_crowded_ticks(undo, ax)
    lay_out(figure)
    # Now that the labels' share of the height is known, give the panels theirs.
    got = sum(ax.get_position(original=True).height for ax in panels) * figure.get_figheight()
    figure.set_figheight(round(figure.get_figheight() + sum(heights) - got, 2))
    lay_out(figure)


def is_diagram(figure: Figure) -> bool:
    """Whether it is a drawing with no axes. Its text is placed for its size, so a phone scrolls it sideways."""
    return not any(ax.axison for ax in figure.axes) and len(figure.axes) == 1


@contextmanager
def on_a_phone(figure: Figure) -> Iterator[None]:
    """Within the block, the figure has its narrow layout."""
    with mpl.rc_context(STYLE), ExitStack() as undo:
        stack(undo, figure)
        yield
