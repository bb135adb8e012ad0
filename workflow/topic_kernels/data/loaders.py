"""The built-in loaders by their names in a config."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple

from topic_kernels.data.benchmarks import BENCHMARKS


class Loader(NamedTuple):
    """Where a loader is, which data set of the manifest it reads, and whether it takes a seed."""

    module: str
    function: str = "load"
    source: str | None = None
    seeded: bool = False
    several_labels: bool = False
    arguments: tuple[str, ...] = ()

    def imported(self) -> Callable[..., Any]:
        """It goes by name, so that editing one loader reruns no other data set."""
        return partial(getattr(import_module(self.module), self.function), *self.arguments)


LOADERS = {
    "livejournal": Loader("topic_kernels.data.posts", "load_livejournal", source="livejournal"),
    "reddit": Loader("topic_kernels.data.posts", "load_reddit", source="reddit"),
    "reuters": Loader("topic_kernels.data.reuters", source="reuters"),
    "reuters-first": Loader("topic_kernels.data.reuters", "load_first", source="reuters"),
    "reuters-modapte": Loader(
        "topic_kernels.data.reuters", "load_modapte", "reuters", several_labels=True
    ),
    "labelme": Loader("topic_kernels.data.images", "load_labelme", source="labelme"),
    "nuswide": Loader("topic_kernels.data.images", "load_nuswide", source="nuswide", seeded=True),
    "mnist": Loader("topic_kernels.data.images", "load_mnist", source="mnist"),
    "planted": Loader("topic_kernels.data.builtin", "planted", seeded=True),
    "planted-sets": Loader(
        "topic_kernels.data.builtin", "planted_sets", seeded=True, several_labels=True
    ),
    "digits": Loader("topic_kernels.data.builtin", "digits"),
} | {
    name: Loader(
        "topic_kernels.data.benchmarks",
        source=name,
        several_labels=one.several_labels,
        arguments=(name,),
    )
    for name, one in BENCHMARKS.items()
}
