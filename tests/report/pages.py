"""Whole reports on invented scores: one of the papers' config, and one of a user's."""

from pathlib import Path

from PIL import Image

from tests.report.invented import stored_run
from topic_kernels.report.page.build import write_report
from topic_kernels.report.robustness import write_verdicts
from topic_kernels.report.tables.write import write_table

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
    judged = layout.jobs["page"][2]
    for name, entry in plan.tables.items():
        write_table(name, entry, judged, run)
    (run / "figures").mkdir()
    for name in plan.figures:
        Image.new("RGB", (700, 20)).save(run / "figures" / f"{name}.png", dpi=(100, 100))
    write_report(*layout.jobs["page"], run / "report.html")
    return layout
