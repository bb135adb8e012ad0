"""Refuse a protocol that a corpus is too small for, before anything is fitted to it."""

from typing import Any

from topic_kernels import storage
from topic_kernels.files import write_json
from topic_kernels.study.splits import Task, check_sizes


def run(splittings: list[dict[str, Any]], corpus_file: str, sizes_file: str) -> None:
    corpus = storage.load(corpus_file, "corpus")
    tasks: dict[str, Task] = {}
    for splitting in splittings:
        name = splitting["task"]["name"]
        if name not in tasks:
            tasks[name] = Task.of(corpus, **splitting["task"])
        check_sizes(tasks[name], splitting["sampling"])
    write_json(sizes_file, {name: task.class_sizes() for name, task in tasks.items()})
