"""The built-in loaders by their names in a config."""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import Any, NamedTuple

from topic_kernels.data.benchmarks import BENCHMARKS


class Loader(NamedTuple):
    """Where a loader is, which data set of the manifest it reads, and whether it takes a seed."""

    function: str  # as "module:function", within this package
    source: str | None = None
    seeded: bool = False
    several_labels: bool = False
    arguments: tuple[str, ...] = ()

    @property
    def module(self) -> str:
        return f"{__package__}.{self.function.partition(':')[0]}"

    def imported(self) -> Callable[..., Any]:
        """It goes by name, so that editing one loader reruns no other data set."""
        return partial(resolve_name(f"{__package__}.{self.function}"), *self.arguments)


LOADERS = {
    "livejournal": Loader("posts:load_livejournal", "livejournal"),
    "reddit": Loader("posts:load_reddit", "reddit"),
    "reuters": Loader("reuters:load", "reuters"),
    "reuters-first": Loader("reuters:load_first", "reuters"),
    "reuters-modapte": Loader("reuters:load_modapte", "reuters", several_labels=True),
    "labelme": Loader("images:load_labelme", "labelme"),
    "nuswide": Loader("images:load_nuswide", "nuswide", seeded=True),
    "mnist": Loader("images:load_mnist", "mnist"),
    "planted": Loader("builtin:planted", seeded=True),
    "planted-sets": Loader("builtin:planted_sets", seeded=True, several_labels=True),
    "digits": Loader("builtin:digits"),
} | {
    name: Loader("benchmarks:load", name, several_labels=one.several_labels, arguments=(name,))
    for name, one in BENCHMARKS.items()
}
