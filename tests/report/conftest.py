import pytest

from tests.report.pages import OWN, reported


@pytest.fixture(scope="session")
def papers(tmp_path_factory):
    return reported({"extras": True}, tmp_path_factory.mktemp("papers"))


@pytest.fixture(scope="session")
def own(tmp_path_factory):
    return reported(OWN, tmp_path_factory.mktemp("own"))
