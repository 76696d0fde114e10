import os

import pytest
from hypothesis import settings

from tools.browser import CHROMIUM, chromium, jupyterlab
from tools.chapters import CHAPTERS

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")


@pytest.fixture(params=CHAPTERS)
def chapter(request):
    return request.param


@pytest.fixture
def page():
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    with chromium() as page:
        yield page


@pytest.fixture
def lab(page, tmp_path):
    with jupyterlab(tmp_path / "my course 課程") as lab:
        yield lab
