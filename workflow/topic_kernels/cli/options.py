"""The options that several commands share, and the data set entry that they add up to."""

import shlex
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

import click

from topic_kernels.readers.options import ReadOptions
from topic_kernels.utils.threads import limit_threads

_READING = {field.name: field for field in fields(ReadOptions)}
_FILES = ("labels", "vocabulary", "stop_words")
_SWITCHES = [name for name, field in _READING.items() if field.default is False]
_MORE_DATA = ("unlabelled", "test")
_TEXT = ("stop_words", "character_ngrams")
_FLAGS = (*_READING, *_MORE_DATA, *_TEXT, "min_class_size")
PATH = click.Path(path_type=Path)

Callback = Callable[..., None]
Flags = Mapping[str, object]  # a command's options, by name, as click passes them


class Command(click.Command):
    """A command that refuses an option given twice, where click would keep only the last."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            if times > 1 and isinstance(option, click.Option) and not option.multiple:
                names = " or ".join([*option.opts, *option.secondary_opts])
                raise click.UsageError(f"{names} is given {times} times. Give it once.", ctx)
        return super().parse_args(ctx, args)


class Request(NamedTuple):
    """The shared options, as typed: `embeddings` is "" for the default model."""

    data: Path
    flags: Flags
    seed: int | None
    cores: int | None
    embeddings: str | None

    def inputs(self, *others: Path | None) -> list[Path]:
        """All that the command reads: the data, the files that its flags name, and `others`."""
        more = [Path(str(self.flags[key])) for key in _MORE_DATA if self.flags.get(key)]
        return [self.data, *filter(None, others), *more, *_named_files(self.flags).values()]

    def fitting(self) -> dict[str, Any]:
        """The `seed`, `n_jobs` and `embeddings`, as the library takes them."""
        from topic_kernels.features.embeddings import DEFAULT_MODEL

        model = DEFAULT_MODEL if self.embeddings == "" else self.embeddings
        return {"seed": self.seed or 0, "n_jobs": self.cores or -1, "embeddings": model}


def data(command: Callback) -> Callback:
    """Add the argument DATA. The command gets a `Request`, and then the options of its own."""

    @wraps(command)
    def with_request(data: Path, **given: Any) -> None:
        flags = {name: given.pop(name) for name in list(given) if name in _FLAGS}
        fitting = (given.pop(name, None) for name in ("seed", "cores", "embeddings"))
        command(Request(data, flags, *fitting), **given)

    return click.argument("data", type=PATH)(with_request)


unlabelled = click.option(
    "--unlabelled",
    metavar="DATA",
    type=click.Path(exists=True),
    help="More documents, for the topics to learn from. They need no labels.",
)


def _limit(_context: click.Context, _option: click.Parameter, count: int | None) -> int | None:
    if count:
        limit_threads(count)
    return count


cores = click.option(
    "--cores",
    type=click.IntRange(1),
    callback=_limit,
    is_eager=True,  # Numba reads its limit once, and --register loads it
    help="Cores to use.  [default: all]",
)


def registered() -> str:
    """The --register flags of this command, which the next one needs too."""
    addresses = dict.fromkeys(click.get_current_context().meta.get("register", []))
    return "".join(f" --register {address}" for address in addresses)


def register_code(address: str) -> str:
    """Import `module:name`, and give the name of the entry that it registers."""
    from topic_kernels import plugins

    click.get_current_context().meta.setdefault("register", []).append(address)
    return plugins.register(address).name


register = click.option(
    "--register",
    metavar="MODULE:NAME",
    multiple=True,
    expose_value=False,
    callback=lambda _context, _option, addresses: list(map(register_code, addresses)),
    help="Import a kernel, features or a classifier of your own. Repeat it for several.",
)


def reading(command: Callback) -> Callback:
    """Add a flag for each field of `ReadOptions`."""
    for name, field in reversed(_READING.items()):
        settings = {"multiple": field.default == (), **field.metadata}
        if choices := settings.pop("choices", None):
            settings["type"] = click.Choice(choices, case_sensitive=False)
        flag = "--header/--no-header" if name == "header" else _flag(name)
        is_flag = name in (*_SWITCHES, "header")
        command = click.option(flag, default=None, is_flag=is_flag or None, **settings)(command)
    return command


def preparing(command: Callback) -> Callback:
    """Add the flags of `reading`, and those that say how rows are prepared for training."""
    stop_words = 'A language, a file of words, or "none".  [default: the corpus\'s language]'
    ngrams = "Cut words into character n-grams.  [default: in scripts without spaces]"
    for option in (
        click.option("--character-ngrams/--no-character-ngrams", default=None, help=ngrams),
        click.option("--stop-words", metavar="NAME", help=stop_words),
        click.option("--min-class-size", type=click.IntRange(1), help="Set smaller classes aside."),
    ):
        command = option(command)
    return reading(command)


def learning(command: Callback) -> Callback:
    """Add the options of every command that fits something to a corpus."""
    seed = click.option("--seed", type=int, help="Seeds every random choice.  [default: 0]")
    return seed(cores(preparing(command)))


def read_options(flags: Flags) -> dict[str, Any]:
    return {name: value for name, value in _given(flags).items() if name in _READING}


def dataset_entry(path: Path, flags: Flags) -> dict[str, Any]:
    """The config's entry for a corpus. Paths are absolute, since the run has its own folder."""
    given = _given(flags)
    given |= {key: str(path.resolve()) for key, path in _named_files(flags).items()}
    return {
        "path": str(path.absolute()),
        **{key: str(Path(str(given[key])).absolute()) for key in _MORE_DATA if key in given},
        "title": path.absolute().name,
        "options": read_options(given),
        "text": {name: given[name] for name in _TEXT if name in given},
        "min_class_size": given.get("min_class_size", 1),
    }


def _named_files(flags: Flags) -> dict[str, Path]:
    named = {key: Path(name) for key in _FILES if isinstance(name := flags.get(key), str)}
    return {key: path for key, path in named.items() if path.is_file()}


def as_argument(path: Path) -> str:
    """A path, quoted for a shell, that no command would take for a flag."""
    return shlex.quote(f"./{path}" if str(path).startswith("-") else str(path))


def as_typed(flags: Flags) -> str:
    """The flags that were given, quoted for a shell."""
    words = []
    for name, value in _given(flags).items():
        if isinstance(value, bool):
            words.append(_flag(name if value else f"no_{name}"))
        else:
            values = value if isinstance(value, list) else [value]
            words += [f"{_flag(name)} {shlex.quote(str(one))}" for one in values]
    return " ".join(words)


def _given(flags: Flags) -> dict[str, object]:
    given = {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in flags.items()
        if value not in (None, ()) and (value is not False or name not in _SWITCHES)
    }
    if isinstance(columns := given.get("label_column"), list) and len(columns) == 1:
        given["label_column"] = columns[0]  # as a config spells it
    return given


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
