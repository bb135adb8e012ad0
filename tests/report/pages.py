"""Whole reports on invented scores: one of the papers' config, and one of a user's."""

import html
import re
from pathlib import Path
from pkgutil import resolve_name

import pandas as pd
import pytest
from PIL import Image

from tests.report.invented import stored_run
from topic_kernels.analysis.robustness import write_verdicts
from topic_kernels.report.page.build import write_report
from topic_kernels.report.tables.write import write_table
from topic_kernels.runner.layout import REPRODUCTIONS
from topic_kernels.utils.spreadsheet import write_csv

MARKUP = "</script><b id=leak>{{ 7 * 7 }} & co</b>"
OWN = {
    "title": MARKUP,
    "notice": MARKUP,
    "datasets": {"d": {"loader": "planted", "title": MARKUP, "note": MARKUP + "w" * 200}},
    "features": {"lda": {"model": "lda"}},
    "experiments": {"e": {"runs": [{"dataset": "d", "features": "lda"}]}},
    "tables": {
        "ranks": {"kind": "leaderboard", "experiments": ["e"], "caption": MARKUP},
        "words": {"kind": "top-words", "topics": ["d/lda"]},
    },
}


def reported(config, folder):
    layout = stored_run(config, folder)
    plan, run, results = layout.plan, Path(layout.run), layout.results()
    write_verdicts(plan.claims, results, run)
    judged = layout.report_job().results
    for name, function in REPRODUCTIONS.items():
        write_csv(run / f"{name}.csv", resolve_name(function)(results))
    for name, entry in plan.tables.items():
        write_table(name, entry, judged, run)
    (run / "figures").mkdir()
    for name in plan.figures:
        for ending in ("png", "pdf"):
            Image.new("RGB", (700, 20)).save(run / "figures" / f"{name}.{ending}", dpi=(100, 100))
    write_report(*layout.report_job(), run / "report.html")
    return layout


def assert_each_claim_links_to_its_own_number(run):
    page = Path(run, "report.html").read_text(encoding="utf-8")
    for claim in pd.read_csv(Path(run, "claims.csv")).itertuples():
        shown = re.search(f'id="claim-{claim.claim}">(.*?)</details>', page, re.DOTALL)[1]
        effect, interval = re.search("<b>(.*?)</b><small>(.*?)</small>", shown).groups()
        name, *in_table = re.findall(r'strong">(.*?)<', shown)[:3]
        assert (html.unescape(name), in_table) == (claim.deciding, [effect, interval])
        number = float(effect.split()[0].rstrip("†").replace("−", "-").replace(",", ""))
        if "points" in effect:
            assert number == pytest.approx(100 * claim.effect, abs=0.051)
        else:
            assert number == pytest.approx(claim.effect, rel=0.05)
