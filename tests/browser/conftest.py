import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tools.browser import jupyterlab
from tools.chapters import CHAPTERS
from tools.site import build_site

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with jupyterlab(tmp_path_factory.mktemp("lab") / "my course 課程") as lab:
        yield lab


@pytest.fixture
def lab(page, server):
    """One server for each process. Each test leaves it with no kernels, and the notebooks as they were."""
    notebooks = {path: path.read_bytes() for path in server.folder.glob("*.ipynb")}
    yield server
    page.close()
    server.stop_kernels()
    for path, content in notebooks.items():
        path.write_bytes(content)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The web edition, built once. MLNOTES_SITE names a folder that is built already, to save the wait."""
    if built := os.environ.get("MLNOTES_SITE"):
        return Path(built).resolve()
    if not shutil.which("npm"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("npm is not on PATH, and the site needs it")
    folder = tmp_path_factory.mktemp("site")
    build_site(folder, CHAPTERS)
    return folder
