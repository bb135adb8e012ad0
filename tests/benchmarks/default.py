"""The default classifier's accuracy against the usual TF-IDF script, on many small tasks.

TMK_MIRROR=DIR python -m tests.benchmarks.default

With every document labelled, it fails if the default leads by under a point on average, or is
once half a point behind.
"""

import sys
import time

import numpy as np

from tests.benchmarks.script import usual_script
from tests.benchmarks.tasks import FEW_LABELS, LABELLED
from topic_kernels import TopicClassifier
from topic_kernels.kernels.sums import shares_of

FURTHEST_BEHIND = 0.5


def leads(heading, tasks):
    print(f"\n| {heading} | Labels | Script (%) | Default (%) | Lead | Topics' share | CPU (s) |")
    print("|---" + "|--:" * 6 + "|")
    for name, make in tasks.items():
        task = make()
        script = usual_script()
        script.fit(task.texts, task.labels)
        began = time.process_time()
        default = TopicClassifier().fit(task.texts, task.labels, unlabelled=task.unlabelled)
        seconds = time.process_time() - began
        theirs, ours = (100 * m.score(task.test_texts, task.test_labels) for m in (script, default))
        share = shares_of(default.method_.report.params)[0]
        print(
            f"| {name} | {len(task.labels):,} | {theirs:.1f} | {ours:.1f} | {ours - theirs:+.1f} "
            f"| {share:g} | {seconds:.0f} |",
            flush=True,
        )
        yield ours - theirs


if __name__ == "__main__":
    labelled = list(leads("Every document labelled", LABELLED))
    list(leads("Ten labels per class among 5,000 documents", FEW_LABELS))
    sys.exit(int(np.mean(labelled) < 1 or min(labelled) < -FURTHEST_BEHIND))
