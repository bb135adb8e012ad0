"""The commands' CPU time beside the last release's, on the Reddit posts, with compiled code."""

from tests.benchmarks.posts import all_posts, some_posts
from tests.benchmarks.release import RELEASE, TMK, cost, fresh_copies
from tests.benchmarks.timing import Row

COMMANDS = {
    "tmk topics, 2,000 posts": ("topics 2000.csv --out topics", 3),
    "tmk train, 100 labelled and 5,000 unlabelled posts": (
        "train few.csv --unlabelled 5000.csv --out few.tmk",
        3,
    ),
    "tmk train, 6,800 labelled posts": ("train 6800.csv --out all.tmk", 2),
    "tmk predict, 5,000 posts": ("predict all.tmk 5000.csv", 1),
    "tmk compare, 1,200 posts of 20 classes": ("compare 1200.csv --out study", 1.3),
}


def measure():
    posts = all_posts().drop(columns="id").sample(frac=1, random_state=0)
    tables = {str(size): posts.head(size) for size in (2000, 5000, 6800)}
    tables |= {"few": posts.tail(2000).groupby("category").head(10), "1200": some_posts(60)}
    with fresh_copies() as copies:
        for copy in copies:
            for name, table in tables.items():
                table.to_csv(copy / f"{name}.csv", index=False)
            cost(copy, *TMK, "train", "few.csv", "--out", "compiled.tmk")
        for task, (command, target) in COMMANDS.items():
            seconds = [cost(copy, *TMK, *command.split()).cpu for copy in copies]
            yield Row(f"{task} (CPU)", RELEASE, *seconds, target)
