"""Progress bars on standard error, silent when that is not a terminal."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

QUIET_SECONDS = 1.0

_showing: ContextVar[Progress | None] = ContextVar("showing", default=None)


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Yield a function that advances a bar. Work that ends within a second shows none.

    With no `total` the bar only shows that time passes. Bars within a bar appear under it.
    """
    if sys.stderr is None or not sys.stderr.isatty():
        yield lambda amount: None
        return
    with _display() as bars:
        task = bars.add_task(description, total=total)
        try:
            yield partial(bars.advance, task)
        finally:
            bars.remove_task(task)


@contextmanager
def _display() -> Iterator[Progress]:
    if (bars := _showing.get()) is not None:
        yield bars
        return
    bars = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True, markup=False, soft_wrap=True),
        transient=True,
        redirect_stdout=False,
    )
    timer = threading.Timer(QUIET_SECONDS, bars.start)
    timer.start()
    outermost = _showing.set(bars)
    try:
        yield bars
    finally:
        _showing.reset(outermost)
        timer.cancel()
        timer.join()
        if bars.live.is_started:
            bars.stop()
