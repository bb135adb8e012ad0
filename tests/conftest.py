import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def mirror():
    """The folder of real data sets."""
    if not os.environ.get("TMK_MIRROR"):
        pytest.skip("needs the real data: set TMK_MIRROR to a folder that holds it")
    return Path(os.environ["TMK_MIRROR"]).resolve()


def pytest_collection_modifyitems(items):
    """Whatever starts the workflow, reads real data or opens a browser is slow."""
    for item in items:
        if item.path.parent.name == "runner" or {"mirror", "browser"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)
