"""How the tests and the notebooks are shared out between tiers and processes."""

import os

import pytest

# The processes already fill the cores. More threads would only fight over them.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        chapter = getattr(item, "callspec", None) and item.callspec.params.get("chapter")
        # The quick tier starts no browser and runs no lesson. test_chapters.py only reads them.
        runs_a_lesson = item.path.suffix == ".ipynb" or (chapter and item.path.name != "test_chapters.py")
        if runs_a_lesson or "page" in getattr(item, "fixturenames", ()):
            item.add_marker("slow")
        # One process takes all that share the site's build, or a run of a chapter, or else a whole file.
        site = "site" in getattr(item, "fixturenames", ()) and "site"
        item.add_marker(pytest.mark.xdist_group(site or chapter or item.path.stem))
