"""docs/new-kernel.md, followed as it is written."""

import re
import subprocess
import sys

import pandas as pd
import pytest
import yaml

from topic_kernels.study.config import PROJECT


def block(language):
    page = (PROJECT / "docs" / "new-kernel.md").read_text(encoding="utf-8")
    return re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1]


@pytest.mark.slow
def test_only_the_new_kernel_is_fitted_and_it_gets_a_verdict_and_a_table(tmp_path):
    def run(config):
        (tmp_path / "mine.yaml").write_text(config)
        command = [sys.executable, "-m", "topic_kernels", *block("sh").split()[1:]]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr[-3000:]
        log = (results / "logs/evaluate/table2/tagged/hdp.log").read_text()
        return {line.split()[3] for line in log.splitlines() if line.startswith("table2")}

    results, whole = tmp_path / "results" / "mine", yaml.safe_load(block("yaml"))
    (tmp_path / "mine.py").write_text(block("python"))
    assert (
        len(run(yaml.safe_dump({key: whole[key] for key in ("include", "results", "only")}))) == 5
    )
    before = pd.read_csv(results / "scores.csv")
    assert run(block("yaml")) == {"roots"}
    after = pd.read_csv(results / "scores.csv").query("kernel != 'roots'")
    pd.testing.assert_frame_equal(after.reset_index(drop=True), before)
    verdict = pd.read_csv(results / "claims.csv", index_col="claim").loc["roots-beat-tmk"]
    assert verdict["low"] < verdict["effect"] < verdict["high"]
    assert r"\sum_i \sqrt{p_i q_i}" in (results / "tables" / "mine.tex").read_text()
    assert "Root products" in (results / "tables" / "mine.tabular.tex").read_text()
