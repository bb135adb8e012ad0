"""`tmk predict` on one row, from start to exit, against the release's. The code is compiled."""

import shutil

from tests.benchmarks.posts import some_posts
from tests.benchmarks.release import RELEASE, TMK, cost, fresh_copies
from tests.benchmarks.timing import Row

ROUNDS = 4


def measure():
    posts = some_posts(per_class=20)
    with fresh_copies() as (ours, theirs):
        for copy in ours, theirs:
            posts.to_csv(copy / "posts.csv", index=False)
            posts[["text"]].head(1).to_csv(copy / "new.csv", index=False)
            cost(copy, *TMK, "train", "posts.csv", "--out", "default.tmk")
        shutil.copy(theirs / "default.tmk", ours / "release.tmk")
        runs = (theirs, "default.tmk"), (ours, "release.tmk"), (ours, "default.tmk")
        costs = [
            [cost(copy, *TMK, "predict", model, "new.csv") for copy, model in runs]
            for _ in range(ROUNDS)
        ]
    for clock, name in ("wall", "wall"), ("cpu", "CPU"):
        release, same, default = (
            min(getattr(spent, clock) for spent in column) for column in zip(*costs, strict=True)
        )
        task = "tmk predict on one row"
        yield Row(f"{task}, the release's LDA and TMK model ({name})", RELEASE, same, release, 2)
        yield Row(f"{task}, each version's default model ({name})", RELEASE, default, release, 2)
