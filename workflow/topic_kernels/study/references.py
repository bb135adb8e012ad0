"""Checks that every name in a config leads somewhere: to another entry, or into a registry."""

import inspect
from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any, get_args

from topic_kernels.classifiers.registry import CLASSIFIERS
from topic_kernels.data.loaders import LOADERS
from topic_kernels.errors import InputError, unknown
from topic_kernels.features.registry import FEATURES, standalone_features
from topic_kernels.kernels.registry import KERNELS
from topic_kernels.model.recipe import parse
from topic_kernels.readers.options import ReadOptions
from topic_kernels.study.jobs import Run
from topic_kernels.study.matching import (
    Entry,
    MethodColumns,
    Where,
    methods_of,
    selections_of,
    unmatched,
)
from topic_kernels.study.schema.base import Measure, Output, in_config, listed
from topic_kernels.study.schema.figures import LeadsFigure
from topic_kernels.study.schema.protocol import ALL_CHANGES, CLOSEST, ONE_CHANGE, Tuning
from topic_kernels.study.schema.report import Article, Formula, Paragraph, statements
from topic_kernels.study.schema.study import Config, setting
from topic_kernels.study.schema.tables import BaseTable, ReproducedTable
from topic_kernels.topics.catalog import MODELS, model_class

# What the `labels` of each kind of figure are labels of.
_LABELLED = {"curves": "method", "time": "variant", "surfaces": "experiment"}


def check(config: Config) -> None:
    _check_datasets(config)
    _check_features(config)
    _check_readings(config)
    runs = [run for name in config.experiments for run in config.runs_of(name)]
    for run in runs:
        _check_run(f"experiments.{run.experiment}", run, config)
    _require(
        "without", "features or data set", config.without, {*_features(config), *config.datasets}
    )
    _require("only", "target", config.only, {*config.experiments, *_stems(config)})
    _require("headline", "table", filter(None, [config.headline]), config.tables)
    methods = methods_of(runs)
    _check_selections_of_readings(config, methods)
    for place, entry in _entries(config):
        _check_entry(place, entry, config, methods)
    _check_diagnoses(config, methods)
    _check_report(config)
    if config.article:
        _check_article(config.article, config)


def _check_datasets(config: Config) -> None:
    for name, entry in config.datasets.items():
        place = f"datasets.{name}"
        _require(place, "data set", [entry.of or name], _corpora(config))
        known: Iterable[str] = ()
        if entry.loader:
            _require(place, "loader", [entry.loader], LOADERS)
            known = set(inspect.signature(LOADERS[entry.loader].imported()).parameters) - {"files"}
        elif entry.path:
            known = [field.name for field in fields(ReadOptions)]
        _require(f"{place}.options", "key", entry.options, known)
        if entry.path:
            with in_config(f"{place}.options"):
                ReadOptions(**entry.options)


def _check_features(config: Config) -> None:
    """Parts must come earlier, which rules out a cycle."""
    earlier = [name for name in standalone_features() if name not in config.features]
    models: list[str] = []
    for name, entry in config.features.items():
        place, spec = f"features.{name}", entry.spec
        _require(place, "kind of features", [spec.kind], FEATURES)
        kind = FEATURES[spec.kind]
        if not (spec.parts or spec.models or spec.kind in standalone_features()):
            raise InputError(f"In the config at {place}: say what it is made from, with `of`.")
        allowed = {"topics": models, "features": earlier}.get(kind.reads, [])
        _require(place, "earlier features", spec.parts, allowed)
        _require(place, "model", spec.models, MODELS)
        accepted = [set(model_class(one)().get_params()) - {"random_state"} for one in spec.models]
        for keys in accepted or [set(kind.options)]:
            _require(f"{place}.options", "key", spec.options, keys)
        earlier.append(name)
        if spec.models:
            models.append(name)


def _check_readings(config: Config) -> None:
    for name, choice in config.choices.items():
        for key, option in choice.options.items():
            place = f"choices.{name}.options.{key}"
            swapped = [*option.features, *option.features.values()]
            _require(f"{place}.features", "features", swapped, _features(config))
            for kernel in (*option.kernels, *option.kernels.values()):
                _check_kernel(f"{place}.kernels", kernel, config)
    for name, options in config.readings.items():
        place = f"readings.{name}"
        _require(place, "choice", options, config.choices)
        for key, chosen in options.items():
            _require(f"{place}.{key}", "option", [chosen], config.choices[key].options)
    own_runs = [name for name, experiment in config.experiments.items() if experiment.runs]
    for name, experiment in config.experiments.items():
        place = f"experiments.{name}.rereads"
        _require(place, "reading", experiment.readings, [*config.readings, ONE_CHANGE, ALL_CHANGES])
        for entry in experiment.rereads:
            _require(place, "experiment with runs", entry.experiments, own_runs)


def _check_selections_of_readings(config: Config, methods: list[MethodColumns]) -> None:
    selections = {
        f"choices.{name}.options.{key}.where": option.where
        for name, choice in config.choices.items()
        for key, option in choice.options.items()
    }
    for name, experiment in config.experiments.items():
        selections[f"experiments.{name}.rereads"] = [one.where for one in experiment.rereads]
        if experiment.rereads and not any(method["experiment"] == name for method in methods):
            raise InputError(
                f"In the config at experiments.{name}: no option of `choices` changes any method "
                "that it rereads. Check each `where`."
            )
    for place, some in selections.items():
        _check_values(place, some, config, methods)


def _check_diagnoses(config: Config, methods: list[MethodColumns]) -> None:
    for name, entry in config.diagnoses.items():
        _check_values(f"diagnoses.{name}", [entry.explains, entry.by], config, methods)
        _require(f"diagnoses.{name}", "reading", [entry.reading], config.specification.names)
    departing = {name for name, experiment in config.experiments.items() if experiment.diagnosis}
    departing |= {
        name
        for name, experiment in config.experiments.items()
        if any(departing.intersection(one.experiments) for one in experiment.rereads)
    }
    for name, claim in config.claims.items():
        if used := departing.intersection(claim.experiments):
            raise InputError(
                f"In the config at claims.{name}: {min(used)} is a diagnosis, which was found with "
                "the published numbers in view, and so decides no claim. Use another experiment."
            )


def _check_run(place: str, run: Run, config: Config) -> None:
    settings = run.settings
    _require(place, "data set", [run.dataset], config.datasets)
    _require(place, "features", [run.features], _features(config))
    _require(f"{place}.grid", "kernel", settings.grid, {*KERNELS, *CLASSIFIERS, *run.kernels})
    for name, grid in settings.grid.items():
        if name in KERNELS:
            _, *own = inspect.signature(KERNELS[name].function).parameters.values()
            if all(one.kind is not one.VAR_KEYWORD for one in own):
                _require(f"{place}.grid.{name}", "parameter", grid, ["C", *(p.name for p in own)])
    _require(f"{place}.spectrum", "kernel", settings.spectrum, {*KERNELS, *CLASSIFIERS})
    _require(f"{place}.options", "classifier", settings.options, CLASSIFIERS)
    for name, options in settings.options.items():
        _require(f"{place}.options.{name}", "key", options, CLASSIFIERS[name].options)
    for kernel in run.kernels:
        _check_kernel(place, kernel, config)
    specs = config.specs | run.derived
    for arm in run.arms:
        used = arm.recipe(specs).specs.values()
        if not run.topics_see_test and any(FEATURES[one.kind].fitted_rows_only for one in used):
            raise InputError(
                f"In the config at {place}: only fitted documents have a Gibbs sample. "
                "Set topics_see_test: true, or use other features."
            )


def _check_kernel(place: str, kernel: str, config: Config) -> None:
    with in_config(place):
        _, terms = parse(kernel)
    _require(place, "features", filter(None, (term.features for term in terms)), _features(config))


def _entries(config: Config) -> Iterator[tuple[str, Entry]]:
    """All that reads results, each with its place in the config."""
    report = config.report
    sections: dict[str, dict[str, Any]] = {
        **{"tables": config.tables, "figures": config.figures, "claims": config.claims},
        **{"report.leads": report.leads, "report.numbers": report.numbers},
    }
    for section, entries in sections.items():
        for name, entry in entries.items():
            yield f"{section}.{name}", entry
            for number, lead in enumerate(entry.leads if isinstance(entry, LeadsFigure) else ()):
                place = f"{section}.{name}.leads.{number}"
                yield place, lead
                _require(place, "experiment of the figure", lead.experiments, entry.experiments)


def _check_entry(place: str, entry: Entry, config: Config, methods: list[MethodColumns]) -> None:
    _require(place, "experiment", entry.experiments, config.experiments)
    selections = selections_of(entry)
    if isinstance(entry, Output):
        corpora = _corpora(config)
        models = [name for name, features in config.features.items() if features.model]
        fits = [f"{corpus}/{model}" for corpus in corpora for model in models]
        _require(place, "data set", entry.datasets, corpora)
        _require(place, "topic model", entry.topics, fits)
        _require(place, "claim", entry.claims, config.claims)
        _require(place, "diagnosis", getattr(entry, "only", ()), config.diagnoses)
        readable = config.specification.names + [CLOSEST] * isinstance(entry, ReproducedTable)
        _require(place, "reading", entry.readings, readable)
    if labels := getattr(entry, "labels", None):
        labels = (
            labels if isinstance(entry, BaseTable) else {_LABELLED[vars(entry)["kind"]]: labels}
        )
        selections["labels"] = [{column: list(named) for column, named in labels.items()}]
    for key, some in selections.items():
        _check_values(f"{place}.{key}", some, config, methods)
    is_active = {*entry.experiments} <= {*config.active_experiments}
    if is_active and (lacking := unmatched(entry, methods)):
        raise InputError(
            f"In the config at {place}: no run of {', '.join(entry.experiments)} gives {lacking}. "
            "Add such a run, or select other scores."
        )


def _check_values(
    place: str, some: Iterable[Where], config: Config, methods: list[MethodColumns]
) -> None:
    """A list may name more than its experiments run, so this asks only that each name exists."""
    known: dict[str, Iterable[str]] = {
        "experiment": config.experiments,
        "dataset": config.datasets,
        "features": _features(config),
        "variant": {"", *(method["variant"] for method in methods)},
        "tuning": get_args(Tuning),
        "multiclass": ["ovo", "ovr"],
        "measure": get_args(Measure),
    }
    for column, values in (pair for where in some for pair in where.items()):
        if column in known:
            what = "data set" if column == "dataset" else column
            _require(place, what, listed(values), known[column])
        for name in map(str, listed(values)):
            if column == "method":
                features, _, name = name.partition("/")
                _require(place, "features", [features], known["features"])
            if column in ("method", "kernel"):
                _check_kernel(place, name, config)


def _check_report(config: Config) -> None:
    report, outputs = config.report, [*config.tables, *config.figures]
    boards = [name for name, table in config.tables.items() if table.kind == "leaderboard"]
    _require("report.recommend", "leaderboard", filter(None, [report.recommend]), boards)
    _require("report", "findings_figure", filter(None, [report.findings_figure]), config.figures)
    _require("report.evidence", "claim", report.evidence, config.claims)
    for claim, shown in report.evidence.items():
        _require(f"report.evidence.{claim}", "table or figure", shown, outputs)
    prose: dict[str, list[Paragraph]] = {"report": [report.introduction, report.findings_note]}
    prose["report.terms"] = [passage.text for passage in report.terms]
    prose["report.deviations"] = [passage.text for passage in report.deviations]
    for number, section in enumerate(report.sections):
        place = f"report.sections.{number}"
        _require(f"{place}.show", "table or figure", section.show, _stems(config))
        _require(f"{place}.fold", "table or figure", section.fold, outputs)
        _require(f"{place}.surfaces", "experiment", section.surfaces, config.experiments)
        prose[place] = [section.text, *(remark.text for remark in section.remarks)]
    for number, finding in enumerate(report.findings):
        _require(f"report.findings.{number}.see", "table or figure", finding.see, outputs)
        prose[f"report.findings.{number}"] = [finding.title, finding.text]
    for place, paragraphs in prose.items():
        _check_prose(place, paragraphs, _exhibits(config), config)
    named = {"claim": [*config.claims], "diagnosis": [*config.diagnoses]}
    for name, tally in report.tallies.items():
        for column in tally.where.keys() & named.keys():
            _require(f"report.tallies.{name}", column, listed(tally.where[column]), named[column])
    for name, entry in report.numbers.items():
        if entry.setting:
            with in_config(f"report.numbers.{name}"):
                setting(config.plain(), entry.setting)


def _check_article(article: Article, config: Config) -> None:
    _check_prose("article.summary", [article.summary], article.shown, config)
    for number, section in enumerate(article.sections):
        place = f"article.sections.{number}"
        _require(f"{place}.show", "table or figure", section.show, _exhibits(config))
        paragraphs = [one for one in section.paragraphs if not isinstance(one, Formula)]
        _check_prose(place, paragraphs, article.shown, config)


def _check_prose(place: str, paragraphs: list[Paragraph], shown: list[str], config: Config) -> None:
    for statement in (one for paragraph in paragraphs for one in statements(paragraph)):
        _require(place, "number", statement.names, config.report.names)
        _require(place, "table or figure under `show`", statement.exhibits, shown)


def _exhibits(config: Config) -> list[str]:
    return [f"table-{n}" for n in config.tables] + [f"figure-{n}" for n in config.figures]


def _stems(config: Config) -> set[str]:
    """The name `fisher` also stands for `fisher-time`, whether or not there is a `fisher`."""
    names = [f"{name}-" for name in (*config.tables, *config.figures)]
    return {name[:end] for name in names for end, letter in enumerate(name) if letter == "-"}


def _corpora(config: Config) -> list[str]:
    return [name for name, entry in config.datasets.items() if not entry.of]


def _features(config: Config) -> set[str]:
    return {*config.features, *standalone_features()}


def _require(place: str, what: str, names: Iterable[Any], known: Iterable[str]) -> None:
    known = list(known)
    for name in names:
        if name not in known:
            raise unknown(f"{what} in the config at {place}:", name, known)
