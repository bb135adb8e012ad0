"""Draw a figure as PDF and PNG."""

from topic_kernels.analysis.results import Results
from topic_kernels.report.figures.draw import draw_figure
from topic_kernels.study.folder import RunFolder
from topic_kernels.study.schema.figures import FigureEntry


def run(folder: RunFolder, name: str, entry: FigureEntry, results: Results) -> None:
    draw_figure(entry, results, [f"{folder.path}/figures/{name}.{end}" for end in ("pdf", "png")])
