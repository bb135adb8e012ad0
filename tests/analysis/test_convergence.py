import pandas as pd
import pytest

from tests.report.invented import splits
from topic_kernels.analysis.convergence import MARK, mark
from topic_kernels.study.records import read_records, write_records


@pytest.mark.parametrize(
    ("flags", "expected"),
    [([True, True], ""), ([True, None], ""), ([True, False], MARK), ([None, False], MARK)],
)
def test_only_a_known_failure_is_marked(flags, expected, tmp_path):
    write_records(tmp_path, scores=[splits([0.5, 0.6], converged=pd.Series(flags))])
    assert mark(read_records([tmp_path], "scores")) == expected
