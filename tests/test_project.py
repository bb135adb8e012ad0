"""The files that describe the project agree with it."""

import ast
import graphlib
import inspect
import re
import subprocess
import sys
import tomllib
from functools import cache
from importlib.metadata import packages_distributions

import pytest
import yaml

import topic_kernels
from topic_kernels.report.reference import quoting_pages, with_current_quotations
from topic_kernels.study.config import PROJECT, merged, resolve
from topic_kernels.study.plan import make_plan

REFERENCE = PROJECT / "results" / "reference"
PAGES = [*quoting_pages(PROJECT), PROJECT / "config" / "README.md"]


def canonical(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


@pytest.fixture(scope="module")
def declared():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    return set(map(canonical, project["dependencies"]))


def test_every_import_is_a_declared_dependency(declared):
    imported = set()
    for path in (PROJECT / "workflow").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if hasattr(node, "module") else [n.name for n in node.names]
                imported |= {name.partition(".")[0] for name in names}
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    declared = declared | set(map(canonical, project["optional-dependencies"]["embeddings"]))
    owners = packages_distributions()
    outside = imported - {"topic_kernels", *sys.stdlib_module_names}
    assert not [
        name for name in outside if not declared & set(map(canonical, owners.get(name, [name])))
    ]


@pytest.mark.slow
def test_the_public_names_load_neither_snakemake_nor_matplotlib():
    probe = "from topic_kernels import *; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", probe], text=True).split()
    assert "sklearn" in loaded
    assert not {"snakemake", "matplotlib"} & set(loaded)


def test_the_numbers_in_the_docs_are_the_references():
    assert "<!-- quote benchmark -->" in (PROJECT / "README.md").read_text()
    for page in quoting_pages(PROJECT):
        text = page.read_text()
        assert text == with_current_quotations(text, REFERENCE), "run `make reference`"


def test_an_altered_number_would_be_noticed():
    altered = re.sub(r"(?<=\| )(\**)\d", r"\g<1>0", (PROJECT / "README.md").read_text())
    assert altered != with_current_quotations(altered, REFERENCE)


def test_the_reference_is_small_and_holds_no_sample_images():
    files = [path for path in REFERENCE.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 30e6
    assert '"samples"' not in (REFERENCE / "datasets" / "mnist.json").read_text()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(PROJECT)))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert not [target for target in targets if not (page.parent / target).exists()]


@pytest.mark.slow
def test_the_api_example_runs():
    page = (PROJECT / "docs/api.md").read_text()
    example = re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0]  # the tutorial runs the other
    names = {}
    exec(example, names)
    assert min(names["search"].best_score_, names["scores"].mean()) > 0.8


def test_the_example_config_is_valid():
    example, *changes = re.findall(r"```yaml\n(.*?)```", PAGES[-1].read_text(), re.DOTALL)
    config = yaml.safe_load(example)
    assert len(make_plan(resolve(config)).evaluations) == 2
    readings, diagnoses, findings = map(yaml.safe_load, changes)
    assert len(make_plan(resolve(merged(config, readings))).evaluations) == 4
    assert resolve(merged(config, diagnoses)).diagnoses
    assert resolve(findings).report.findings


@cache
def library_imports():
    """What each module of the library imports from the library, inside its functions too."""
    package = PROJECT / "workflow" / "topic_kernels"
    names = {
        ".".join(path.relative_to(package.parent).with_suffix("").parts): path
        for path in package.rglob("*.py")
        if path != package / "__init__.py"  # it imports each public name only on first use
    }
    names = {name.removesuffix(".__init__"): path for name, path in names.items()}
    imports = {name: set() for name in names}
    for name, path in names.items():
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                parts = [f"{node.module}.{alias.name}" for alias in node.names]
                imports[name] |= {part if part in names else node.module for part in parts}
            elif isinstance(node, ast.Import):
                imports[name] |= {alias.name for alias in node.names}
    return {name: found & names.keys() for name, found in imports.items()}


def test_no_module_imports_itself_by_way_of_others():
    imports = library_imports()
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(imports)


# A package, or a loose module, imports only from those before it, as docs/architecture.md says.
ORDER = [
    *("errors", "utils", "labels", "label_sets", "registry", "storage", "scores", "corpus"),
    *("readers", "data", "kernels", "topics", "features", "svm", "classifiers", "plugins"),
    *("model", "study", "analysis", "report", "runner", "cli", "__main__"),
]


def test_imports_follow_the_order_of_the_packages():
    def place(module):
        return ORDER.index(module.split(".")[1])

    upwards = [
        (module, imported)
        for module, imports in library_imports().items()
        for imported in imports
        if place(imported) > place(module)
    ]
    assert not upwards


def test_the_report_computes_no_statistic_and_fits_nothing():
    for path in (PROJECT / "workflow" / "topic_kernels" / "report").rglob("*.py"):
        imported = re.findall(r"(?m)^\s*(?:from|import) ([\w.]+)", path.read_text(encoding="utf-8"))
        fitting = r"scipy|sklearn|topic_kernels\.(topics|svm|classifiers|features|kernels)\b"
        assert not [name for name in imported if re.match(fitting, name)], path


def test_every_public_name_has_a_docstring():
    public = [getattr(topic_kernels, name) for name in topic_kernels.__all__]
    methods = [
        method
        for cls in filter(inspect.isclass, public)
        for name, method in inspect.getmembers(cls, inspect.isfunction)
        if method.__name__[0] != "_" and method.__module__.startswith("topic_kernels")
    ]
    assert not [item.__qualname__ for item in (*public, *methods) if not item.__doc__]
