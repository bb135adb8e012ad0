"""What the benchmarks share: a row of the table, and a fair clock."""

import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """Seconds for us and for a peer on one task, and the least peer/ours ratio that we promise."""

    task: str
    peer: str
    ours: float
    theirs: float
    target: float | None = None
    sound: bool = True  # false if it missed a promise other than speed


def best_of(work, repeats=3):
    """The shortest wall time of `work()`. Warm it up first."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def cpu_seconds(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def in_turn(*works, rounds):
    """The shortest time of each. They take turns, so that a slow minute does not fall on one."""
    times = [[best_of(work, 1) for work in works] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]
