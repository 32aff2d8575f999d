import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from browser import SHARE_THE_GAME
from program import Machine


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def machine(cleanup):
    return Machine(cleanup)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[SHARE_THE_GAME])
