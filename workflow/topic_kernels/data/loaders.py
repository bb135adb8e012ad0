"""The built-in loaders by their names in a config."""

from typing import NamedTuple


class Loader(NamedTuple):
    """Where a loader is, which data set of the manifest it reads, and whether it takes a seed."""

    module: str
    function: str = "load"
    source: str | None = None
    seeded: bool = False


LOADERS = {
    "livejournal": Loader("topic_kernels.data.livejournal", source="livejournal"),
    "reddit": Loader("topic_kernels.data.reddit", source="reddit"),
    "reuters": Loader("topic_kernels.data.reuters", source="reuters"),
    "reuters-first": Loader("topic_kernels.data.reuters", "load_first", source="reuters"),
    "labelme": Loader("topic_kernels.data.labelme", source="labelme"),
    "nuswide": Loader("topic_kernels.data.nuswide", source="nuswide", seeded=True),
    "mnist": Loader("topic_kernels.data.mnist", source="mnist"),
    "planted": Loader("topic_kernels.data.builtin", "planted", seeded=True),
    "digits": Loader("topic_kernels.data.builtin", "digits"),
}
