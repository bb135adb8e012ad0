import subprocess
import sys

import pandas as pd

from topic_kernels.study.config import PROJECT

REFERENCE = PROJECT / "results" / "reference"


def test_the_reference_is_redrawn_from_its_scores_alone(tmp_path):
    command = [sys.executable, "-m", "topic_kernels", "run", "--configfile", "config/config.yaml"]
    settings = ["--config", "extras=true", f"redraw_from={REFERENCE}", "results=redrawn"]
    done = subprocess.run([*command, *settings], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    redrawn = tmp_path / "redrawn"
    assert not (redrawn / "cache" / "topics").exists()
    for table in REFERENCE.glob("tables/*.md"):
        assert (redrawn / "tables" / table.name).read_text() == table.read_text()
    figures = [{path.name for path in run.glob("figures/*.png")} for run in (redrawn, REFERENCE)]
    assert figures[0] == figures[1] >= {"figure3.png"}
    claims = [pd.read_csv(run / "claims.csv") for run in (redrawn, REFERENCE)]
    pd.testing.assert_frame_equal(*claims)
