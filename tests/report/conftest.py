import pytest

from tests.report.pages import OWN, reported
from topic_kernels.study.config import PROJECT, merged, read_yaml


@pytest.fixture(scope="session")
def papers(tmp_path_factory):
    """With one choice changed at a time, since all the combinations take a minute to judge."""
    rereads = [{"where": {"experiment": ["table1", "fisher"]}, "under": "one-change"}]
    changes = {"extras": True, "experiments": {"specification": {"rereads": rereads}}}
    config = merged(read_yaml(PROJECT / "config/config.yaml"), changes)
    return reported(config, tmp_path_factory.mktemp("papers"))


@pytest.fixture(scope="session")
def own(tmp_path_factory):
    return reported(OWN, tmp_path_factory.mktemp("own"))
