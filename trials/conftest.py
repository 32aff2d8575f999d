from contextlib import ExitStack

import pytest


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack
