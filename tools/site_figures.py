"""A figure on the web edition: its files and its markup, in a wide layout and a narrow one."""

import gzip
import json
from base64 import b64encode
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Any

from mlnotes.checking.question import Question
from mlnotes.course.cells import Cell, tags
from mlnotes.explore import Explorer, Picture

from .palette import in_256_colours
from .site_frames import all_frames, described, grid, marks
from .site_phone import is_diagram, on_a_phone


def prose_round(cell: Cell, cells: list[Cell]) -> str:
    """The text that speaks of a figure: the cell before it, and the two after."""
    text = [each for each in cells if each is cell or (each["cell_type"] == "markdown" and "notes" not in tags(each))]
    place = text.index(cell)
    return "\n".join(each["source"] for each in text[max(place - 1, 0) : place + 3] if each is not cell)


def layout_html(shown: Explorer | Picture, values: dict[str, list[Any]], folder: Path, name: str, layout: str) -> str:
    """Write the files of a figure as it is now laid out, and return their markup."""
    stem, url = f"{folder / name}-{layout}", f"../_static/{folder.name}/{name}-{layout}"
    width, height = (shown.figure.get_size_inches() * 100).round().astype(int)
    images, live = f'<img src="{url}.png" width="{width}" height="{height}" alt="" loading="lazy">', ""
    if isinstance(shown, Picture):
        Path(f"{stem}.png").write_bytes(in_256_colours(shown.picture()))
    else:
        packed = b64encode(gzip.compress(json.dumps(all_frames(shown, values)).encode(), mtime=0)).decode()
        # A script, because a page opened from disk may load one but may not fetch data.
        Path(f"{stem}.js").write_text(f'document.currentScript.frames = "{packed}";', encoding="utf-8")
        Path(f"{stem}.svg").write_bytes(shown.render())
        Path(f"{stem}.png").write_bytes(in_256_colours(shown.background()))
        images += f'<img class="mlnotes-layer" src="{url}.svg" alt="" loading="lazy">'
        spec = {
            "controls": [described(control, values[key], marks(shown)) for key, control in shown.controls.items()],
            "readout": shown.readout,
            "waiting": "The frames are loading.",
        }
        live = f' data-frames="{url}.js" data-spec="{escape(json.dumps(spec))}"'
    picture = f'<div class="mlnotes-layers" role="img" aria-label="{escape(shown.alt)}">{images}</div>'
    return f'<div class="{layout}"{live}>{picture}</div>'


def figure_html(shown: Explorer | Picture, folder: Path, name: str, prose: str = "", captioned: bool = True) -> str:
    """Write a figure's files to the site's static folder, and return its markup. Sliders keep the values in `prose`."""
    folder.mkdir(parents=True, exist_ok=True)
    values = grid(shown, prose) if isinstance(shown, Explorer) else {}
    if is_diagram(shown.figure):
        layouts = layout_html(shown, values, folder, name, "diagram")
    else:
        layouts = layout_html(shown, values, folder, name, "wide")
        with on_a_phone(shown.figure):
            layouts += layout_html(shown, values, folder, name, "narrow")
    caption = f"<figcaption>{escape(shown.alt)}</figcaption>" if captioned and isinstance(shown, Picture) else ""
    return f'<figure class="mlnotes">{layouts}{caption}</figure>'


def question_text(question: Question, folder: Path, name: str) -> str:
    """A question's Markdown, with its picture in both layouts. A caption could give the answer away."""
    if not isinstance(question.shows, Picture):
        return question._repr_markdown_()
    picture = figure_html(question.shows, folder, name, captioned=False)
    return f"{picture}\n\n{replace(question, shows=None)._repr_markdown_()}"
