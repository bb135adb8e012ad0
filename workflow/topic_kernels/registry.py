"""What the registries of kernels, features and classifiers have in common."""

import re
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Generic, Self, TypedDict, TypeVar

from topic_kernels.errors import InputError, unknown

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")


@dataclass(frozen=True)
class Entry:
    """What every kernel, kind of features and classifier says of itself.

    Attributes:
        name: as in configs, on the command line and in scores.csv.
        title: as in tables and figures. Without one, the name is shown.
        colour: as "#RRGGBB". Without one, figures choose it from the name.
        marker: in matplotlib's notation, so that no figure rests on colour alone.
    """

    name: str
    _: KW_ONLY
    title: str = ""
    colour: str = ""
    marker: str = ""

    def __deepcopy__(self, _memo: object) -> Self:
        """An entry never changes, and must still be the registered one after a `clone`."""
        return self

    def stands_for(self, value: object) -> bool:
        """Whether a file may hold this entry's name in place of `value`."""
        return self == value


class Look(TypedDict):
    title: str
    colour: str
    marker: str


def look(title: str, colour: str, marker: str) -> Look:
    """An entry's looks in one argument: `Kernel(..., **look("RBF", "#0072B2", "s"))`."""
    return Look(title=title, colour=colour, marker=marker)


_Entry = TypeVar("_Entry", bound=Entry)


class Registry(Generic[_Entry]):
    """Entries by name. `what` is the word for one of them in messages."""

    every: ClassVar[list["Registry[Any]"]] = []

    def __init__(self, what: str, *entries: _Entry) -> None:
        self.what = what
        self._entries = {entry.name: entry for entry in entries}
        self.built_in = frozenset(self._entries)
        Registry.every.append(self)

    def add(self, entry: _Entry) -> _Entry:
        """Register an entry. It replaces an earlier one of that name, but never a built-in one."""
        if not _NAME.fullmatch(entry.name):
            raise InputError(
                f"The {self.what} {entry.name!r} needs a name of letters, digits, _ and - only."
            )
        if entry.name in self.built_in and entry is not self[entry.name]:
            raise InputError(f"The {self.what} {entry.name!r} is built in. Choose another name.")
        self._entries[entry.name] = entry
        return entry

    def __getitem__(self, name: object) -> _Entry:
        if not isinstance(name, str) or name not in self._entries:
            problem = unknown(self.what, name, self._entries)
            raise InputError(f"{problem} If it is your own, register it first.")
        return self._entries[name]

    def __contains__(self, name: object) -> bool:
        return name in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def entries(self) -> list[_Entry]:
        return list(self._entries.values())


def name_for_storage(value: object) -> str:
    """A file holds no code, so it holds a registered entry's name in place of the entry."""
    for registry in Registry.every:
        for entry in registry.entries():
            if entry.stands_for(value):
                return entry.name
    name = getattr(value, "name", getattr(value, "__name__", type(value).__name__))
    raise InputError(
        f"{name!r} is code, which a file cannot hold. If it is a kernel, give a Kernel to "
        "register_kernel, and use its name."
    )
