"""Progress bars on standard error, silent when that is not a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

QUIET_SECONDS = 1.0


@contextmanager
def progress(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Yield a function that advances a bar. Work that ends within a second shows none."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield lambda amount: None
        return
    bar = Progress(console=Console(stderr=True, markup=False), transient=True)
    task = bar.add_task(description.replace("[", r"\["), total=total)
    began = time.monotonic()

    def advance(amount: float) -> None:
        bar.advance(task, amount)
        if not bar.live.is_started and time.monotonic() - began > QUIET_SECONDS:
            bar.start()

    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()
