import os
import re
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

# Real data, a browser, a report of the papers' size, and a wheel that is built and installed.
SLOW_FIXTURES = {"mirror", "browser", "papers", "shell"}
NEEDED_IN_CI = re.compile("chromium|playwright|pdftotext")


@pytest.fixture(scope="session")
def mirror():
    """The folder of real data sets."""
    if not os.environ.get("TMK_MIRROR"):
        pytest.skip("needs the real data: set TMK_MIRROR to a folder that holds it")
    return Path(os.environ["TMK_MIRROR"]).resolve()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark what is slow, and share the files among the workers so that they finish together."""
    with_papers = {item.path for item in items if "papers" in item.fixturenames}
    for item in items:
        if SLOW_FIXTURES & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)
        # Each worker makes its own fixtures, so the tests that share one stay together.
        group = (
            "papers" if item.path in with_papers else f"{item.path.parent.name}-{item.path.stem}"
        )
        item.add_marker(pytest.mark.xdist_group(group))
    # The long files go first, and the short ones fill the gaps at the end.
    slow_files = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: (item.path.parent.name != "runner", item.path not in slow_files))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI, a test that lacks the browser or the PDF reader fails, and is not skipped."""
    report = yield
    if os.environ.get("CI") == "true" and report.skipped and isinstance(report.longrepr, tuple):
        _file, _line, reason = report.longrepr
        if NEEDED_IN_CI.search(reason):
            report.outcome, report.longrepr = "failed", f"CI must run this test. {reason}"
    return report
