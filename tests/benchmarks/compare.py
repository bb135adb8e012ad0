"""`tmk compare` with no options from a fresh clone, compilation included, against the release's."""

from tests.benchmarks.posts import some_posts
from tests.benchmarks.release import RELEASE, TMK, cost, fresh_copies
from tests.benchmarks.timing import Row


def measure():
    posts, seconds = some_posts(per_class=60), []
    with fresh_copies() as copies:
        for copy in copies:
            posts.to_csv(copy / "posts.csv", index=False)
            seconds.append(cost(copy, *TMK, "compare", "posts.csv", "--out", "study").cpu)
    task = f"tmk compare from a fresh clone, {len(posts):,} posts of 20 classes (CPU)"
    yield Row(task, RELEASE, *seconds, 2)
