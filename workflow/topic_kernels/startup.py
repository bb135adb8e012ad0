"""What shortens a command or a job whose time goes mostly to importing libraries."""

import atexit
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any

# Importing any part of scikit-learn imports these, which takes a second. Many jobs use neither.
_POSTPONED = ("scipy.stats", "pandas")
_ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000  # Python's default is 700


def collect_garbage_rarely() -> None:
    """Imports make many objects that live until the end, and Python would search them often."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # spares the last search, as the process ends


@contextmanager
def no_garbage_collection() -> Iterator[None]:
    """For work that ends the process, and is too short to make much garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # or all that was put off would be searched now
        gc.enable()


def import_scikit_learn() -> None:
    """Import its base classes, and leave the postponed libraries until something uses them."""
    stand_ins = {name: _StandIn(name) for name in _POSTPONED if name not in sys.modules}
    sys.modules.update(stand_ins)
    try:
        import_module("sklearn.base")
    finally:
        for stand_in in stand_ins.values():
            stand_in.withdraw()


class _StandIn(ModuleType):
    """`importlib.util.LazyLoader` cannot do this: on Python 3.11, `import` itself wakes it."""

    def withdraw(self) -> None:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]

    def __getattr__(self, attribute: str) -> Any:
        self.withdraw()
        return getattr(import_module(self.__name__), attribute)
