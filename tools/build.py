"""Build the notebooks from their sources: `python -m tools.build [CHAPTER ...]`."""

import re
import sys
from base64 import b64decode, b64encode

import nbformat
from nbclient import NotebookClient

from mlnotes.course.cells import Notebook
from mlnotes.course.editions import Stamp, parse, publish, read_stamp, serialise
from mlnotes.course.server import keep_pictures_only

from .chapters import METADATA, NOTEBOOKS, read_source, select
from .palette import in_256_colours

STORED_PNG = re.compile(r"iVBORw0KGgo[\w+/=]+")  # in base64: an output of its own, or inside a question


def build(name: str) -> str:
    """The chapter, run, as the text of its .ipynb file. Nothing in it depends on when it was run."""
    notebook = read_source(name)
    NotebookClient(notebook, record_timing=False, store_widget_state=False, coalesce_streams=True).execute()
    notebook.metadata = nbformat.from_dict(METADATA)
    keep_pictures_only(notebook)
    for data in (output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])):
        for kind in data.keys() & {"image/png", "text/markdown"}:
            data[kind] = STORED_PNG.sub(lambda png: b64encode(in_256_colours(b64decode(png[0]))).decode(), data[kind])
    return stamped(name, parse(nbformat.writes(notebook).encode())).decode()


def stamped(name: str, notebook: Notebook) -> bytes:
    """The file to ship. Its edition is counted on from that of the file that it replaces."""
    path = NOTEBOOKS / f"{name}.ipynb"
    previous = read_stamp(parse(path.read_bytes())) if path.exists() else None
    return serialise(publish(notebook, name[:2], previous or Stamp(name[:2])))


if __name__ == "__main__":
    for chapter in select(sys.argv[1:]):
        text = build(chapter).encode()
        (NOTEBOOKS / f"{chapter}.ipynb").write_bytes(text)
        print(f"{chapter}: {len(text) // 1000} kB")
