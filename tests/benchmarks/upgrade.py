"""The commands' CPU time beside the last release's, on the Reddit posts, with compiled code."""

from tests.benchmarks.posts import all_posts
from tests.benchmarks.release import RELEASE, TMK, cost, fresh_copies
from tests.benchmarks.timing import Row

COMMANDS = {
    "tmk train, 5,000 posts": ("train 5000.csv --out all.tmk --cores 1", 1.5),
    "tmk predict, 6,000 posts": ("predict all.tmk 6000.csv", 2),
}


def measure():
    posts = all_posts().drop(columns="id").sample(frac=1, random_state=0)
    # Training on the first compiles the code. It has enough labels for the hinge.
    tables = {"short": posts.head(1600).assign(text=lambda table: table["text"].str[:100])}
    tables |= {"5000": posts.head(5000), "6000": posts.tail(6000)}
    with fresh_copies() as copies:
        for copy in copies:
            for name, table in tables.items():
                table.to_csv(copy / f"{name}.csv", index=False)
            cost(copy, *TMK, "train", "short.csv", "--out", "compiled.tmk")
        for task, (command, target) in COMMANDS.items():
            seconds = [cost(copy, *TMK, *command.split()).cpu for copy in copies]
            yield Row(f"{task} (CPU)", RELEASE, *seconds, target)
